package perfdata

import (
	"os"
	"os/user"
	"path/filepath"
	"strconv"

	"github.com/tenure/tenure/internal/platform/files"
)

// A file is a process's counter file.
type file struct{ *files.PIDFile }

// createFile makes the file in the user's folder under temp, where the tools look.
func createFile(temp string, pid int) (*file, error) {
	owner, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	if err != nil {
		return nil, err
	}
	f, err := files.CreatePIDFile(filepath.Join(temp, "hsperfdata_"+owner.Username), pid)
	if err != nil {
		return nil, err
	}
	return &file{f}, nil
}

func (f *file) remove() { f.Remove() }
