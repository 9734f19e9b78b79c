//go:build linux

package net

import (
	"net/netip"
	"os"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

func supports(family int) bool {
	host, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		unix.Close(host)
	}
	return err == nil
}

var system = inet.System{
	Family4: unix.AF_INET, Family6: unix.AF_INET6,
	HasIPv4: func() bool { return supports(unix.AF_INET) }, HasIPv6: hasIPv6,
	Encode: posix.Encode, Decode: posix.Decode, HostName: inet.HostName, Unknown: unknown, Reach: reach,
	Links: links, Device: device,
}

// hasIPv6 reports whether some interface has an IPv6 address.
var hasIPv6 inet.Probe = func() bool {
	list, _ := os.ReadFile("/proc/net/if_inet6") // absent without IPv6
	return len(list) > 0 && supports(unix.AF_INET6)
}

func sockaddr(a inet.Address, port int32) unix.Sockaddr {
	if a.IP.Is4() {
		return &unix.SockaddrInet4{Port: int(port), Addr: a.IP.As4()}
	}
	return &unix.SockaddrInet6{Port: int(port), Addr: a.IP.As16(), ZoneId: uint32(a.Scope)}
}

func toSockaddr(t *native.Thread, object native.Handle, port int32, preferIPv6 bool) (unix.Sockaddr, error) {
	a, err := hasIPv6.Endpoint(t, object, preferIPv6)
	return sockaddr(a, port), err
}

// fromSockaddr returns an invalid address for another family.
func fromSockaddr(sa unix.Sockaddr) (a inet.Address, port int32) {
	switch sa := sa.(type) {
	case *unix.SockaddrInet4:
		return inet.Address{IP: netip.AddrFrom4(sa.Addr)}, int32(sa.Port)
	case *unix.SockaddrInet6:
		return inet.Address{IP: netip.AddrFrom16(sa.Addr), Scope: int32(sa.ZoneId)}, int32(sa.Port)
	}
	return inet.Address{}, -1
}
