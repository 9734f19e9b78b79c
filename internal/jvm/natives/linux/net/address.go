//go:build linux

package net

import (
	"encoding/binary"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var addresses = []native.Set{
	native.Class("java/net/InetAddress",
		native.Nothing("init()V"),
		native.Func0("isIPv4Available()Z", func(*native.Thread) (bool, error) { return supports(unix.AF_INET), nil }),
		native.Func0("isIPv6Supported()Z", hasIPv6),
	),
	native.Class("java/net/InetAddressImplFactory", native.Func0("isIPv6Supported()Z", hasIPv6)),
	native.Class("java/net/Inet4Address", native.Nothing("init()V")),
	native.Class("java/net/Inet6Address", native.Nothing("init()V")),
	native.Class("java/net/DatagramPacket", native.Nothing("init()V")),
}

var socketAddress = native.Class("sun/nio/ch/NativeSocketAddress",
	native.Constant("AFINET()I", unix.AF_INET),
	native.Constant("AFINET6()I", unix.AF_INET6),
	native.Constant("sizeofSockAddr4()I", unix.SizeofSockaddrInet4),
	native.Constant("sizeofSockAddr6()I", unix.SizeofSockaddrInet6),
	native.Constant("sizeofFamily()I", vm.Value(unsafe.Sizeof(unix.RawSockaddr{}.Family))),
	native.Constant("offsetFamily()I", vm.Value(unsafe.Offsetof(unix.RawSockaddr{}.Family))),
	native.Constant("offsetSin4Port()I", vm.Value(unsafe.Offsetof(unix.RawSockaddrInet4{}.Port))),
	native.Constant("offsetSin4Addr()I", vm.Value(unsafe.Offsetof(unix.RawSockaddrInet4{}.Addr))),
	native.Constant("offsetSin6Port()I", vm.Value(unsafe.Offsetof(unix.RawSockaddrInet6{}.Port))),
	native.Constant("offsetSin6Addr()I", vm.Value(unsafe.Offsetof(unix.RawSockaddrInet6{}.Addr))),
	native.Constant("offsetSin6ScopeId()I", vm.Value(unsafe.Offsetof(unix.RawSockaddrInet6{}.Scope_id))),
	native.Constant("offsetSin6FlowInfo()I", vm.Value(unsafe.Offsetof(unix.RawSockaddrInet6{}.Flowinfo))),
)

func supports(family int) bool {
	host, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		unix.Close(host)
	}
	return err == nil
}

// ipv6 is whether a VM uses IPv6: nil until the first question settles it.
type ipv6 struct{ atomic.Pointer[bool] }

// hasIPv6 reports whether some interface has an IPv6 address, and the program has not asked for IPv4 alone.
func hasIPv6(t *native.Thread) (bool, error) {
	known := vm.State[ipv6](t.VM())
	if known.Load() == nil {
		only4, err := native.Property(t, "java.net.preferIPv4Stack", "")
		if err != nil {
			return false, err
		}
		list, _ := posix.Get(t, func() ([]byte, error) { return os.ReadFile("/proc/net/if_inet6") }) // absent without IPv6
		known.CompareAndSwap(nil, new(!strings.EqualFold(t.GoString(only4), "true") && len(list) > 0 && supports(unix.AF_INET6)))
	}
	return *known.Load(), nil
}

// An address is an InetAddress.
type address struct {
	ip    netip.Addr // never IPv4 mapped into IPv6, and without a zone
	scope int32
}

func addressOf(t *native.Thread, object native.Handle) (address, error) {
	if object == native.Null {
		return address{}, vm.NullPointer()
	}
	if t.ClassOf(object).Name == "java/net/Inet6Address" {
		holder := t.Field(object, library.Address6Holder).Handle()
		return address{ipOf(t, t.Field(holder, library.AddressIPv6).Handle()), t.Field(holder, library.AddressScope).Int()}, nil
	}
	return address{ip: netip.AddrFrom4(octets(t.Field(t.Field(object, library.AddressHolder).Handle(), library.AddressIPv4).Int()))}, nil
}

// ipOf returns the address in a byte[], which is invalid for null.
func ipOf(t *native.Thread, array native.Handle) (ip netip.Addr) {
	if array != native.Null {
		ip, _ = netip.AddrFromSlice(vm.CopyOut[byte](t, array))
	}
	return ip
}

func octets(ip int32) (b [4]byte) {
	binary.BigEndian.PutUint32(b[:], uint32(ip))
	return b
}

// newAddress makes an InetAddress, with a host's name or Null.
func newAddress(t *native.Thread, name native.Handle, a address) (native.Handle, error) {
	raw, err := native.NewBytes(t, a.ip.AsSlice())
	switch {
	case err != nil:
		return native.Null, err
	case a.ip.Is4():
		return t.Construct("java/net/Inet4Address", "(Ljava/lang/String;[B)V", name.Value(), raw.Value())
	case a.scope == 0:
		return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[B)V", name.Value(), raw.Value())
	}
	return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", name.Value(), raw.Value(), vm.Int(a.scope))
}

// sockaddr returns the address as a socket of IPv6, or of IPv4, takes it.
func (a address) sockaddr(port int32, v6 bool) (unix.Sockaddr, error) {
	switch {
	case v6 && a.ip == netip.IPv4Unspecified():
		return &unix.SockaddrInet6{Port: int(port)}, nil
	case v6:
		return &unix.SockaddrInet6{Port: int(port), Addr: a.ip.As16(), ZoneId: uint32(a.scope)}, nil
	case a.ip.Is4():
		return &unix.SockaddrInet4{Port: int(port), Addr: a.ip.As4()}, nil
	}
	return nil, vm.Throwf(socketException, "Protocol family unavailable")
}

func toSockaddr(t *native.Thread, object native.Handle, port int32, preferIPv6 bool) (unix.Sockaddr, error) {
	a, err := addressOf(t, object)
	if err != nil {
		return nil, err
	}
	v6, err := hasIPv6(t)
	if err != nil {
		return nil, err
	}
	return a.sockaddr(port, v6 && preferIPv6)
}

// fromSockaddr returns an invalid address for another family.
func fromSockaddr(sa unix.Sockaddr) (a address, port int32) {
	switch sa := sa.(type) {
	case *unix.SockaddrInet4:
		return address{ip: netip.AddrFrom4(sa.Addr)}, int32(sa.Port)
	case *unix.SockaddrInet6:
		return address{netip.AddrFrom16(sa.Addr).Unmap(), int32(sa.ZoneId)}, int32(sa.Port)
	}
	return address{}, -1
}
