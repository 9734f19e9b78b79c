//go:build windows

package net

import (
	"cmp"
	"net/netip"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/platform/dll"
)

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
