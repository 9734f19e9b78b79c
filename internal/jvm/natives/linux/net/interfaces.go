//go:build linux

package net

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

func device(t *native.Thread, index int32) (net.Interface, error) {
	d, err := posix.Get(t, func() (*net.Interface, error) { return net.InterfaceByIndex(int(index)) })
	if err != nil {
		return net.Interface{}, posix.Throw(socketException, cmp.Or(posix.Errno(err), unix.ENODEV))
	}
	return *d, nil
}

// A binding has its interface's index as its scope.
type binding struct {
	inet.Binding
	label string // the name of the interface or alias; only for IPv4
}

// bindings asks the kernel for the addresses of a family (rtnetlink(7)).
func bindings(family int) (list []binding, _ error) {
	reply, err := syscall.NetlinkRIB(unix.RTM_GETADDR, family)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(reply)
	for _, m := range messages {
		if m.Header.Type != unix.RTM_NEWADDR {
			continue
		}
		attributes, err := syscall.ParseNetlinkRouteAttr(&m)
		if err != nil {
			return nil, err
		}
		header := (*unix.IfAddrmsg)(unsafe.Pointer(&m.Data[0]))
		b := binding{Binding: inet.Binding{Bits: int16(header.Prefixlen), Scope: int32(header.Index)}}
		for _, a := range attributes {
			switch ip, _ := netip.AddrFromSlice(a.Value); {
			case a.Attr.Type == unix.IFA_LOCAL, a.Attr.Type == unix.IFA_ADDRESS && !b.IP.IsValid(): // with both, the second is the peer's
				b.IP = ip
			case a.Attr.Type == unix.IFA_BROADCAST:
				b.Broadcast = ip
			case a.Attr.Type == unix.IFA_LABEL:
				b.label = unix.ByteSliceToString(a.Value)
			}
		}
		if int(header.Family) == family {
			list = append(list, b)
		}
	}
	return list, err
}

// group sorts addresses by interface. As under java, what came last is listed first.
func group(list []binding, devices []net.Interface) (all []*inet.Link) {
	add := func(links *[]*inet.Link, name string, b binding) *inet.Link {
		i := slices.IndexFunc(*links, func(l *inet.Link) bool { return l.Name == name })
		if i < 0 {
			i, *links = 0, slices.Insert(*links, 0, &inet.Link{Name: name, Index: b.Scope})
		}
		l := (*links)[i]
		l.Bindings = slices.Insert(l.Bindings, 0, b.Binding)
		return l
	}
	for _, b := range list {
		i := slices.IndexFunc(devices, func(d net.Interface) bool { return d.Index == int(b.Scope) })
		if i < 0 {
			continue // it has just come or gone
		}
		if b.IP.Is4() && !b.Broadcast.IsValid() && devices[i].Flags&net.FlagBroadcast != 0 {
			b.Broadcast = netip.IPv4Unspecified()
		}
		if l := add(&all, devices[i].Name, b); strings.Contains(b.label, ":") {
			add(&l.Aliases, b.label, b).IsAlias = true
		}
	}
	return all
}

func links(t *native.Thread) ([]*inet.Link, error) {
	v6, err := hasIPv6.Usable(t)
	if err != nil {
		return nil, err
	}
	all, err := posix.Get(t, func() ([]*inet.Link, error) {
		list, err := bindings(unix.AF_INET)
		if err == nil && v6 {
			var more []binding
			more, err = bindings(unix.AF_INET6)
			list = append(list, more...)
		}
		if err != nil {
			return nil, err
		}
		devices, err := net.Interfaces()
		return group(list, devices), err
	})
	return all, posix.Throw(socketException, err)
}
