package inet

import (
	"encoding/binary"
	"net/netip"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// An Address is an InetAddress.
type Address struct {
	IP    netip.Addr // without a zone
	Scope int32
}

// The layout of sockaddr_in and sockaddr_in6 (RFC 3493).
const (
	SizeofSockaddr4, SizeofSockaddr6 = 16, 28

	familySize, portOffset, ip4Offset  = 2, 2, 4
	flowOffset, ip6Offset, scopeOffset = 4, 8, 24
)

func (s *System) socketAddress() native.Set {
	return native.Class("sun/nio/ch/NativeSocketAddress",
		native.Constant("AFINET()I", vm.Int(s.Family4)),
		native.Constant("AFINET6()I", vm.Int(s.Family6)),
		native.Constant("sizeofSockAddr4()I", SizeofSockaddr4),
		native.Constant("sizeofSockAddr6()I", SizeofSockaddr6),
		native.Constant("sizeofFamily()I", familySize),
		native.Constant("offsetFamily()I", 0),
		native.Constant("offsetSin4Port()I", portOffset),
		native.Constant("offsetSin4Addr()I", ip4Offset),
		native.Constant("offsetSin6Port()I", portOffset),
		native.Constant("offsetSin6Addr()I", ip6Offset),
		native.Constant("offsetSin6ScopeId()I", scopeOffset),
		native.Constant("offsetSin6FlowInfo()I", flowOffset),
	)
}

// AddressOf reads an InetAddress.
func AddressOf(t *native.Thread, object native.Handle) (Address, error) {
	if object == native.Null {
		return Address{}, vm.NullPointer()
	}
	if t.ClassOf(object).Name == "java/net/Inet6Address" {
		holder := t.Field(object, library.Address6Holder).Handle()
		return Address{IPOf(t, t.Field(holder, library.AddressIPv6).Handle()), t.Field(holder, library.AddressScope).Int()}, nil
	}
	return Address{IP: netip.AddrFrom4(octets(t.Field(t.Field(object, library.AddressHolder).Handle(), library.AddressIPv4).Int()))}, nil
}

// IPOf returns the address in a byte[], which is invalid for null.
func IPOf(t *native.Thread, array native.Handle) (ip netip.Addr) {
	if array != native.Null {
		ip, _ = netip.AddrFromSlice(vm.CopyOut[byte](t, array))
	}
	return ip
}

func octets(ip int32) (b [4]byte) {
	binary.BigEndian.PutUint32(b[:], uint32(ip))
	return b
}

// NewAddress makes an InetAddress, with a host's name or Null.
func NewAddress(t *native.Thread, name native.Handle, a Address) (native.Handle, error) {
	raw, err := native.NewBytes(t, a.IP.Unmap().AsSlice())
	switch {
	case err != nil:
		return native.Null, err
	case a.IP.Unmap().Is4():
		return t.Construct("java/net/Inet4Address", "(Ljava/lang/String;[B)V", name.Value(), raw.Value())
	case a.Scope == 0:
		return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[B)V", name.Value(), raw.Value())
	}
	return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", name.Value(), raw.Value(), vm.Int(a.Scope))
}

// NewSocketAddress makes an InetSocketAddress.
func NewSocketAddress(t *native.Thread, a Address, port int32) (native.Handle, error) {
	object, err := NewAddress(t, native.Null, a)
	if err != nil {
		return native.Null, err
	}
	return t.Construct("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", object.Value(), vm.Int(port))
}
