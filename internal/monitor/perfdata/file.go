package perfdata

import (
	"path/filepath"

	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
)

// createFile makes the file in the user's folder under temp, where the tools look.
func createFile(temp string, pid int) (*files.PIDFile, error) {
	owner, err := process.UserName()
	if err != nil {
		return nil, err
	}
	return files.CreatePIDFile(filepath.Join(temp, "hsperfdata_"+owner), pid)
}
