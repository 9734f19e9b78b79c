package socket

import (
	"net"

	"golang.org/x/sys/unix"
)

// IsFrom reports whether the kernel says that the user made the connection.
func IsFrom(c *net.UnixConn, user int) (same bool) {
	raw, err := c.SyscallConn()
	if err != nil {
		return false
	}
	err = raw.Control(func(fd uintptr) {
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		same = err == nil && int(peer.Uid) == user
	})
	return err == nil && same
}
