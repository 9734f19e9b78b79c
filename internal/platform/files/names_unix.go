//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Absolute puts the working directory before a relative path. It cleans nothing, since a link may come before a "..".
func Absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	here, err := os.Getwd()
	return here + "/" + path, err
}

// SameName reports whether two clean paths are spellings of one, whether or not a file has it.
func SameName(a, b string) bool { return a == b }

// Same is [os.SameFile].
func Same(a, b fs.FileInfo) bool { return os.SameFile(a, b) }

// FromURL returns the file that the path of a file: URL names.
func FromURL(path string) string { return path }

// Mirror makes a name stand for a file or folder, with a symbolic link.
func Mirror(target, name string) error { return os.Symlink(target, name) }

// ObeysEscapes reports whether a terminal takes the sequences that colour text and move its cursor.
func ObeysEscapes(*os.File) bool { return os.Getenv("TERM") != "dumb" }
