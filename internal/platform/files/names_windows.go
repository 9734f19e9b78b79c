package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// Absolute completes a path that lacks a drive or a root. Windows itself takes ".." as text.
func Absolute(path string) (string, error) { return filepath.Abs(path) }

// SameName reports whether two clean paths are spellings of one, whether or not a file has it.
func SameName(a, b string) bool { return strings.EqualFold(a, b) }

// Same is [os.SameFile], to which all pipes and devices look alike here.
func Same(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Mode()&(fs.ModeDevice|fs.ModeNamedPipe) == 0
}

// FromURL returns the file that the path of a file: URL names, which has a slash before its drive.
func FromURL(path string) string {
	if rest, ok := strings.CutPrefix(path, "/"); ok && filepath.VolumeName(rest) != "" {
		path = rest
	}
	return filepath.FromSlash(path)
}

// Mirror makes a name stand for a file or folder. A symbolic link takes a privilege that users
// do not have, so each file gets a hard link, or else a copy.
func Mirror(target, name string) error {
	info, err := os.Stat(target)
	if err != nil {
		return err
	} else if !info.IsDir() {
		if os.Link(target, name) == nil {
			return nil
		}
		return Copy(target, name)
	}
	entries, err := os.ReadDir(target)
	if err == nil {
		err = os.Mkdir(name, 0o777)
	}
	for i := 0; err == nil && i < len(entries); i++ {
		err = Mirror(filepath.Join(target, entries[i].Name()), filepath.Join(name, entries[i].Name()))
	}
	return err
}

// ObeysEscapes reports whether a terminal takes the sequences that colour text and move its
// cursor. A console does once it has been asked to.
func ObeysEscapes(terminal *os.File) bool {
	var mode uint32
	console := windows.Handle(terminal.Fd())
	return os.Getenv("TERM") != "dumb" && windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
