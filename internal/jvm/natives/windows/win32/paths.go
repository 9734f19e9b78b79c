//go:build windows

package win32

import (
	"strings"

	"golang.org/x/sys/windows"
)

// FullPath makes a path absolute, by the rules of Windows and without a look at any disk.
func FullPath(path string) (string, error) {
	return Fill(func(buffer *uint16, size uint32) (uint32, error) {
		return windows.GetFullPathName(Wide(path), size, buffer, nil)
	})
}

// FinalPath returns the path of an open file at the end of all links, in the form for any length.
func FinalPath(h windows.Handle) (string, error) {
	return Fill(func(buffer *uint16, size uint32) (uint32, error) {
		return windows.GetFinalPathNameByHandle(h, buffer, size, 0)
	})
}

// Long returns a form of a path that Windows takes whatever its length.
func Long(path string) string {
	const longest = 247 // for a folder, which must have room for a short name
	if strings.HasPrefix(path, `\\?\`) || strings.HasPrefix(path, `\\.\`) {
		return path
	}
	full, err := FullPath(path)
	if err != nil || len(full) <= longest {
		return path
	}
	if share, ok := strings.CutPrefix(full, `\\`); ok {
		return `\\?\UNC\` + share
	}
	return `\\?\` + full
}

// Volume returns the root of the volume on which a path lies.
func Volume(path string) (string, error) {
	root := make([]uint16, len(path)+windows.MAX_PATH)
	err := windows.GetVolumePathName(Wide(path), &root[0], uint32(len(root)))
	return windows.UTF16ToString(root), err
}
