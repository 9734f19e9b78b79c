//go:build linux

package net

import (
	"errors"
	"net"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

func unknown(host string, err error) string {
	if e, ok := errors.AsType[*net.DNSError](err); ok && !e.IsNotFound {
		return host + ": Temporary failure in name resolution"
	}
	return host + ": Name or service not known"
}

// reach tries the echo port, as java does when it may not send ICMP. A refusal is an answer too.
func reach(t *native.Thread, to, from inet.Address, hops int32, timeout time.Duration) (bool, error) {
	const echoPort = 7
	v6 := to.IP.Is6()
	fd, err := newSocket(t, v6, true, false, false)
	if err != nil {
		return false, err
	}
	defer posix.Close(t, fd)
	err = posix.Use(t, fd, func(f posix.File) error {
		limit := option{unix.IPPROTO_IP, unix.IP_TTL}
		if v6 {
			limit = option{unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS}
		}
		if hops > 0 {
			if err := limit.set(f.Host, false, int(hops)); err != nil {
				return err
			}
		}
		if from.IP.IsValid() && from.IP.Is6() == v6 {
			if err := unix.Bind(f.Host, sockaddr(from, 0)); err != nil {
				return socketError(err)
			}
		}
		return connectAndWait(f, sockaddr(to, echoPort), timeout)
	})
	switch err {
	case nil, unix.ECONNREFUSED:
		return true, nil
	case unix.ETIMEDOUT, unix.ENETUNREACH, unix.EHOSTUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL:
		return false, nil
	}
	return false, socketError(err)
}
