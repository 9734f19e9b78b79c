package files

import (
	"os"

	"golang.org/x/sys/unix"
)

const librarySuffix = ".so"

// SharedTemp is Java's temporary folder, where the JDK's tools look for VMs
// whatever TMPDIR says.
func SharedTemp() string { return "/tmp" }

func pipeSize(end *os.File) (int, error) { return unix.FcntlInt(end.Fd(), unix.F_GETPIPE_SZ, 0) }
