package perfdata

import (
	"os"
	"os/user"
	"path/filepath"
	"strconv"

	"github.com/tenure/tenure/internal/platform/files"
)

// createFile makes the file in the user's folder under temp, where the tools look.
func createFile(temp string, pid int) (*files.PIDFile, error) {
	owner, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	if err != nil {
		return nil, err
	}
	return files.CreatePIDFile(filepath.Join(temp, "hsperfdata_"+owner.Username), pid)
}
