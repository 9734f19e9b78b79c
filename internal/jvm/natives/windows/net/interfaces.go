//go:build windows

package net

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/platform/dll"
)

var system = inet.System{
	Family4: windows.AF_INET, Family6: windows.AF_INET6,
	HasIPv4: func() bool { return supports(windows.AF_INET) }, HasIPv6: hasIPv6,
	Encode: win32.Name, Decode: (*native.Thread).NewString, HostName: inet.HostName, Unknown: unknown, Reach: reach,
	Links: links, Device: device,
}

var hasIPv6 inet.Probe = func() bool { return supports(windows.AF_INET6) }

func unknown(host string, err error) string {
	errno := windows.WSAHOST_NOT_FOUND
	if e, ok := errors.AsType[*net.DNSError](err); ok && (e.IsTemporary || e.IsTimeout) {
		errno = windows.WSATRY_AGAIN
	}
	return win32.Text(errno) + " (" + host + ")"
}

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

var resolverConfiguration = native.Class("sun/net/dns/ResolverConfigurationImpl",
	native.Nothing("init0()V"),
	native.Proc0("loadDNSconfig0()V", loadResolverConfiguration),
	native.Func0("notifyAddrChange0()I", awaitAddressChange),
)

// nameServers returns the domains to search and the servers to ask.
func nameServers() (domains, servers []string, _ error) {
	if key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SYSTEM\CurrentControlSet\Services\Tcpip\Parameters`, registry.QUERY_VALUE); err == nil {
		defer key.Close()
		for _, name := range []string{"SearchList", "Domain"} {
			list, _, _ := key.GetStringValue(name) // the library passes over what is empty
			domains = append(domains, list)
		}
	}
	a, err := adapters(windows.AF_UNSPEC)
	for ; a != nil; a = a.Next {
		if a.OperStatus != windows.IfOperStatusUp {
			continue
		}
		domains = append(domains, windows.UTF16PtrToString(a.DnsSuffix))
		for s := a.FirstDnsServerAddress; s != nil; s = s.Next {
			// Windows lists three in the old site-local range for an interface that has none.
			if ip := addressAt(s.Address).IP; ip.IsValid() && !netip.MustParsePrefix("fec0::/10").Contains(ip) {
				servers = append(servers, ip.String())
			}
		}
	}
	return domains, servers, err
}

func loadResolverConfiguration(t *native.Thread) (err error) {
	var domains, servers []string
	if t.Blocking(func() { domains, servers, err = nameServers() }); err != nil {
		return win32.Throw("java/lang/InternalError", err)
	}
	c, err := t.Loading.BootClass("sun/net/dns/ResolverConfigurationImpl")
	if err != nil {
		return err
	}
	lists, err := t.NewStrings([]string{strings.Join(domains, ","), strings.Join(servers, ",")})
	if err != nil {
		return err
	}
	t.Set(native.Null, c.LibraryField(library.ResolverDomains), t.Element(lists, 0))
	t.Set(native.Null, c.LibraryField(library.ResolverServers), t.Element(lists, 1))
	return nil
}

// awaitAddressChange returns 0 after one, or -1 if the system cannot tell.
func awaitAddressChange(t *native.Thread) (int32, error) {
	event, err := win32.Create(t, func() (windows.Handle, error) { return windows.CreateEvent(nil, 1, 0, nil) })
	if err != nil {
		return -1, nil
	}
	defer win32.Close(t, event)
	err = win32.Use(t, event, func(f win32.File) error {
		change := &windows.Overlapped{HEvent: f.Handle}
		defer runtime.KeepAlive(change)
		if errno, _, _ := notifyAddrChange.Call(uintptr(unsafe.Pointer(new(windows.Handle))), uintptr(unsafe.Pointer(change))); windows.Errno(errno) != windows.ERROR_IO_PENDING {
			return windows.ERROR_NOT_SUPPORTED
		}
		return f.Interruptible(func() error {
			_, err := windows.WaitForSingleObject(f.Handle, windows.INFINITE)
			return cmp.Or(err, f.Stopped())
		}, func() {
			if dll.Check(cancelChangeNotify.Call(uintptr(unsafe.Pointer(change)))) != nil { // or else its end sets the event
				_ = windows.SetEvent(f.Handle)
			}
		})
	})
	if win32.Errno(err) != 0 {
		return -1, nil
	}
	return 0, err
}

var notifyAddrChange, cancelChangeNotify = iphlpapi("NotifyAddrChange"), iphlpapi("CancelIPChangeNotify")
