package files

import "os"

const librarySuffix = ".dylib"

// SharedTemp is Java's temporary folder, which is the user's own.
func SharedTemp() string { return os.TempDir() }

// ListsDescriptors reports whether a folder, named without links, is that of a process's open files.
func ListsDescriptors(folder string) bool { return folder == "/dev/fd" }

// pipeSize returns the most to which the kernel grows a pipe.
func pipeSize(*os.File) (int, error) { return 64 << 10, nil }
