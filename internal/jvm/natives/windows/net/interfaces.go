//go:build windows

package net

import (
	"cmp"
	"encoding/binary"
	"math"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/platform/dll"
)

func iphlpapi(name string) *windows.LazyProc { return dll.Function("iphlpapi.dll", name) }

// adapters returns the first of a list.
func adapters(family uint32) (*windows.IpAdapterAddresses, error) {
	for size := uint32(16 << 10); ; {
		first := (*windows.IpAdapterAddresses)(unsafe.Pointer(&make([]uint64, size/8+1)[0]))
		switch err := windows.GetAdaptersAddresses(family, windows.GAA_FLAG_SKIP_ANYCAST|windows.GAA_FLAG_SKIP_MULTICAST, 0, first, &size); err {
		case nil:
			return first, nil
		case windows.ERROR_NO_DATA:
			return nil, nil
		case windows.ERROR_BUFFER_OVERFLOW:
		default:
			return nil, err
		}
	}
}

func addressAt(a windows.SocketAddress) inet.Address {
	sa, _ := a.Sockaddr.Sockaddr() // it is of one of the two families
	switch sa := sa.(type) {
	case *syscall.SockaddrInet4:
		return inet.Address{IP: netip.AddrFrom4(sa.Addr)}
	case *syscall.SockaddrInet6:
		return inet.Address{IP: netip.AddrFrom16(sa.Addr), Scope: int32(sa.ZoneId)}
	}
	return inet.Address{}
}

var luidToName = iphlpapi("ConvertInterfaceLuidToNameW")

// systemName returns the like of ethernet_32768.
func systemName(a *windows.IpAdapterAddresses) string {
	var name [257]uint16
	if failure, _, _ := luidToName.Call(uintptr(unsafe.Pointer(&a.Luid)), uintptr(unsafe.Pointer(&name)), uintptr(len(name))); failure != 0 {
		return windows.BytePtrToString(a.AdapterName)
	}
	return windows.UTF16ToString(name[:])
}

// countedNames returns a function that names interfaces as JDK 17 does: eth0, eth1, wlan0.
func countedNames() func(*windows.IpAdapterAddresses) string {
	counts := map[string]int{}
	kinds := map[uint32]string{windows.IF_TYPE_ETHERNET_CSMACD: "eth", windows.IF_TYPE_PPP: "ppp", windows.IF_TYPE_IEEE80211: "wlan"}
	return func(a *windows.IpAdapterAddresses) string {
		if a.IfType == windows.IF_TYPE_SOFTWARE_LOOPBACK {
			return "lo"
		}
		kind := cmp.Or(kinds[a.IfType], "net")
		counts[kind]++
		return kind + strconv.Itoa(counts[kind]-1)
	}
}

func links(t *native.Thread) ([]*inet.Link, error) {
	v6, err := hasIPv6.Usable(t)
	if err != nil {
		return nil, err
	}
	name := systemName
	if t.VM().JavaVersion() < 21 {
		name = countedNames()
	}
	all, err := win32.Get(t, func() (all []*inet.Link, _ error) {
		a, err := adapters(windows.AF_UNSPEC)
		for ; a != nil; a = a.Next {
			l := &inet.Link{Name: name(a), Description: windows.UTF16PtrToString(a.Description), Index: int32(cmp.Or(a.IfIndex, a.Ipv6IfIndex))}
			for u := a.FirstUnicastAddress; u != nil; u = u.Next {
				if own := addressAt(u.Address); own.IP.Is4() || own.IP.Is6() && v6 {
					l.Bindings = append(l.Bindings, binding(own, u.OnLinkPrefixLength))
				}
			}
			slices.SortStableFunc(l.Bindings, func(a, b inet.Binding) int { return a.IP.BitLen() - b.IP.BitLen() })
			all = append(all, l)
		}
		return all, err
	})
	return all, win32.Throw(socketException, err)
}

func device(t *native.Thread, index int32) (net.Interface, error) {
	d, err := win32.Get(t, func() (*net.Interface, error) { return net.InterfaceByIndex(int(index)) })
	if err != nil {
		return net.Interface{}, win32.Throw(socketException, cmp.Or(win32.Errno(err), windows.ERROR_DEV_NOT_EXIST))
	}
	return *d, nil
}

func binding(a inet.Address, bits uint8) inet.Binding {
	b := inet.Binding{IP: a.IP, Bits: int16(bits), Scope: a.Scope}
	if a.IP.Is4() {
		highest := binary.BigEndian.Uint32(a.IP.AsSlice()) | math.MaxUint32>>bits
		b.Broadcast, _ = netip.AddrFromSlice(binary.BigEndian.AppendUint32(nil, highest))
	}
	return b
}
