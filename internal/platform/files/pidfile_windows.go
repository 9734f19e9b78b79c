package files

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/windows"
)

// A PIDFile is named by a process's id. Windows removes it when the process ends, however that comes.
type PIDFile struct {
	*os.File
	section windows.Handle
}

// CreatePIDFile makes the file in a folder under the user's own temporary one.
func CreatePIDFile(folder string, pid int) (*PIDFile, error) {
	_ = os.Mkdir(folder, 0o755) // if it is not there after all, making the file says so
	path := filepath.Join(folder, strconv.Itoa(pid))
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	h, err := windows.CreateFile(name, windows.GENERIC_READ|windows.GENERIC_WRITE, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil,
		windows.CREATE_ALWAYS, windows.FILE_ATTRIBUTE_TEMPORARY|windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if err != nil {
		return nil, err
	}
	return &PIDFile{File: os.NewFile(uintptr(h), path)}, nil
}

// Announce names a mapping of the file, which has its full size, FOLDER_PID. That is what the JDK's tools open.
func (f *PIDFile) Announce() (err error) {
	name := windows.StringToUTF16Ptr(filepath.Base(filepath.Dir(f.Name())) + "_" + filepath.Base(f.Name()))
	f.section, err = windows.CreateFileMapping(windows.Handle(f.Fd()), nil, windows.PAGE_READONLY, 0, 0, name)
	return err
}

// Remove removes the file and closes it.
func (f *PIDFile) Remove() {
	if f.section != 0 {
		_ = windows.CloseHandle(f.section) // it is open
	}
	f.Close()
}
