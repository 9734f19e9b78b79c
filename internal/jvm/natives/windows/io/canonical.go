//go:build windows

package io

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// find returns what a file's folder says of it.
func find(path string) (found windows.Win32finddata, _ error) {
	h, err := windows.FindFirstFile(win32.Wide(path), &found)
	if err != nil {
		return found, err
	}
	return found, windows.FindClose(h)
}

// outOfSight are the errors that say only that a file cannot be seen.
var outOfSight = []error{
	windows.ERROR_FILE_NOT_FOUND, windows.ERROR_DIRECTORY, windows.ERROR_PATH_NOT_FOUND, windows.ERROR_BAD_NETPATH, windows.ERROR_BAD_NET_NAME,
	windows.ERROR_ACCESS_DENIED, windows.ERROR_NETWORK_UNREACHABLE, windows.ERROR_NETWORK_ACCESS_DENIED, windows.ERROR_NO_MORE_FILES, windows.ERROR_NOT_READY,
}

// canonical gives each name that exists its own spelling, in place of another case or a
// short form. It follows no link.
func canonical(t *native.Thread, path string) (string, error) {
	if strings.ContainsAny(strings.TrimPrefix(path, `\\?\`), "*?") {
		return "", windows.ERROR_INVALID_NAME
	}
	full, err := win32.FullPath(path)
	if err != nil || win32.Mounted(t, full) {
		return full, err
	}
	done := filepath.VolumeName(full)
	rest := full[len(done):]
	if strings.Contains(rest+`\`, `.\`) { // Windows would drop such a dot, and so reach another file
		return "", windows.ERROR_INVALID_NAME
	}
	if len(done) == 2 {
		done = strings.ToUpper(done)
	}
	for len(rest) > 1 {
		name, _, _ := strings.Cut(rest[1:], `\`)
		found, err := find(win32.Long(done + `\` + name))
		if slices.Contains(outOfSight, err) {
			break
		} else if err != nil {
			return "", err
		}
		done, rest = done+`\`+windows.UTF16ToString(found.FileName[:]), rest[1+len(name):]
	}
	return done + rest, nil
}

func convertPath(t *native.Thread, name native.Handle, convert func(string) (string, error)) (native.Handle, error) {
	path, err := win32.Name(t, name)
	if err == nil {
		path, err = win32.Get(t, func() (string, error) { return convert(path) })
	}
	if err != nil {
		return native.Null, win32.IOException(err)
	}
	return t.NewString(path)
}

func canonicalize(t *native.Thread, _, name native.Handle) (native.Handle, error) {
	return convertPath(t, name, func(path string) (string, error) { return canonical(t, path) })
}

// resolve returns the path at the end of all links, in the form for any length.
func resolve(path string) (target string, err error) {
	err = withHandle(path, windows.FILE_READ_ATTRIBUTES, func(h windows.Handle) (err error) {
		target, err = win32.FinalPath(h)
		return err
	})
	return target, err
}

func finalPath(t *native.Thread, _, name native.Handle) (native.Handle, error) {
	return convertPath(t, name, func(path string) (string, error) {
		target, err := resolve(win32.Long(path))
		if err != nil {
			return "", vm.Throwf("java/io/IOException", "Bad pathname")
		}
		if share, ok := strings.CutPrefix(target, `\\?\UNC\`); ok {
			return `\\` + share, nil
		}
		return strings.TrimPrefix(target, `\\?\`), nil
	})
}

// driveDirectory returns the current folder of a drive, counted from 1, without its letter; or null.
func driveDirectory(t *native.Thread, _ native.Handle, number int32) (native.Handle, error) {
	drive := string('A'+number-1) + ":"
	if kind := windows.GetDriveType(win32.Wide(drive + `\`)); kind == windows.DRIVE_UNKNOWN || kind == windows.DRIVE_NO_ROOT_DIR {
		return native.Null, nil
	}
	folder, err := win32.FullPath(drive + ".")
	if err != nil {
		return native.Null, nil
	}
	return t.NewString(folder[len(filepath.VolumeName(folder)):])
}
