//go:build unix

package socket

import (
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

// Abandoned reports whether nothing listens on the socket at a path. One that is
// busy, or that cannot be reached, is not abandoned.
func Abandoned(path string) bool {
	c, err := net.Dial("unix", path)
	if err == nil {
		c.Close()
	}
	return errors.Is(err, unix.ECONNREFUSED)
}
