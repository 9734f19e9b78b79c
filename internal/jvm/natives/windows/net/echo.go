//go:build windows

package net

import (
	"cmp"
	"encoding/binary"
	"math"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
)

var (
	openEcho4, openEcho6 = iphlpapi("IcmpCreateFile"), iphlpapi("Icmp6CreateFile")
	sendEcho4, sendEcho6 = iphlpapi("IcmpSendEcho2Ex"), iphlpapi("Icmp6SendEcho2")
	closeEcho            = iphlpapi("IcmpCloseHandle")
)

// echoOptions is IP_OPTION_INFORMATION.
type echoOptions struct {
	hops uint8
	_    uintptr
}

// reach sends an ICMP echo, which Windows lets any user do.
func reach(t *native.Thread, to, from inet.Address, hops int32, timeout time.Duration) (bool, error) {
	answered, err := native.Detach(t, func() (bool, error) {
		open := openEcho4
		if to.IP.Is6() {
			open = openEcho6
		}
		h, _, err := open.Call()
		if windows.Handle(h) == windows.InvalidHandle {
			return false, err
		}
		defer closeEcho.Call(h) //nolint:errcheck // it holds nothing
		return echo(h, to, from, echoOptions{hops: uint8(cmp.Or(min(hops, math.MaxUint8), 128))}, uintptr(max(timeout.Milliseconds(), 1))), nil
	}, nil)
	return answered, win32.Throw(socketException, err)
}

func echo(h uintptr, to, from inet.Address, options echoOptions, millis uintptr) bool {
	const status4, status6 = 1, 7 // where ICMP_ECHO_REPLY and ICMPV6_ECHO_REPLY have it, in words
	var payload [32]byte
	var reply [64]uint32
	if to.IP.Is6() {
		raw := func(a inet.Address) *windows.RawSockaddrInet6 {
			return &windows.RawSockaddrInet6{Family: windows.AF_INET6, Addr: a.IP.As16(), Scope_id: uint32(a.Scope)}
		}
		n, _, _ := sendEcho6.Call(h, 0, 0, 0, uintptr(unsafe.Pointer(raw(from))), uintptr(unsafe.Pointer(raw(to))), uintptr(unsafe.Pointer(&payload)), uintptr(len(payload)),
			uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&reply)), unsafe.Sizeof(reply), millis)
		return uint32(n) > 0 && reply[status6] == 0
	}
	raw := func(a inet.Address) uintptr {
		if !a.IP.Is4() {
			return 0
		}
		return uintptr(binary.NativeEndian.Uint32(a.IP.AsSlice()))
	}
	n, _, _ := sendEcho4.Call(h, 0, 0, 0, raw(from), raw(to), uintptr(unsafe.Pointer(&payload)), uintptr(len(payload)),
		uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&reply)), unsafe.Sizeof(reply), millis)
	return uint32(n) > 0 && reply[status4] == 0
}
