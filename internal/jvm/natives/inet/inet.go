// Package inet has the natives of addresses, names, network interfaces and multicast
// groups, as far as they are alike on every system. Each system's natives supply the rest.
package inet

import (
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A System answers what only the operating system can.
type System struct {
	Family4, Family6 int // its numbers for the families of addresses
	HasIPv4          func() bool
	HasIPv6          Probe

	// Encode and Decode convert between a String and a name as package net has it.
	Encode func(*native.Thread, native.Handle) (string, error)
	Decode func(*native.Thread, string) (native.Handle, error)
	// HostName returns the machine's name.
	HostName func() string
	// Unknown words the failure to look up a host.
	Unknown func(host string, err error) string
	// Reach reports whether a host answers. An invalid source or no hops leave the choice to the system.
	Reach func(t *native.Thread, to, from Address, hops int32, timeout time.Duration) (bool, error)

	// Links lists the interfaces.
	Links  func(*native.Thread) ([]*Link, error)
	Device func(t *native.Thread, index int32) (net.Interface, error)
}

// Sets returns the natives.
func (s *System) Sets() []native.Set {
	return append(s.resolvers(), s.interfaces(), s.socketAddress(),
		native.Class("java/net/InetAddress",
			native.Nothing("init()V"),
			native.Func0("isIPv4Available()Z", func(*native.Thread) (bool, error) { return s.HasIPv4(), nil }),
			native.Func0("isIPv6Supported()Z", s.HasIPv6.Usable),
		),
		native.Class("java/net/InetAddressImplFactory", native.Func0("isIPv6Supported()Z", s.HasIPv6.Usable)),
		native.Class("java/net/Inet4Address", native.Nothing("init()V")),
		native.Class("java/net/Inet6Address", native.Nothing("init()V")),
		native.Class("java/net/DatagramPacket", native.Nothing("init()V")),
		native.Class("sun/nio/ch/Net", native.Func0("isIPv6Available0()Z", s.HasIPv6.Usable)),
	)
}

// A Probe asks whether the system has IPv6.
type Probe func() bool

// ipv6 is whether a VM uses IPv6: nil until the first question settles it.
type ipv6 struct{ atomic.Pointer[bool] }

// Usable reports whether the system has IPv6, and the program has not asked for IPv4 alone.
func (has Probe) Usable(t *native.Thread) (bool, error) {
	known := vm.State[ipv6](t.VM())
	if known.Load() == nil {
		only4, err := native.Property(t, "java.net.preferIPv4Stack", "")
		if err != nil {
			return false, err
		}
		wanted := !strings.EqualFold(t.GoString(only4), "true")
		t.Blocking(func() { known.CompareAndSwap(nil, new(wanted && has())) })
	}
	return *known.Load(), nil
}

// Endpoint returns an InetAddress in the form that the program's sockets take.
func (has Probe) Endpoint(t *native.Thread, object native.Handle, preferIPv6 bool) (Address, error) {
	a, err := AddressOf(t, object)
	if err != nil {
		return a, err
	}
	v6, err := has.Usable(t)
	switch {
	case err != nil:
		return a, err
	case !v6 || !preferIPv6:
		if a.IP.Is6() {
			err = vm.Throwf("java/net/SocketException", "Protocol family unavailable")
		}
	case a.IP == netip.IPv4Unspecified():
		a.IP = netip.IPv6Unspecified()
	default:
		a.IP = netip.AddrFrom16(a.IP.As16())
	}
	return a, err
}
