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

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const interfaceClass = "java/net/NetworkInterface"

var networkInterface = native.Class(interfaceClass,
	native.Nothing("init()V"),
	native.Func0("getAll()[Ljava/net/NetworkInterface;", func(t *native.Thread) (native.Handle, error) {
		all, err := links(t)
		if len(all) == 0 {
			return native.Null, err
		}
		return native.NewArray(t, interfaceClass, all, newInterface)
	}),
	native.Func1("getByName0(Ljava/lang/String;)Ljava/net/NetworkInterface;", func(t *native.Thread, name native.Handle) (native.Handle, error) {
		wanted := t.GoString(name)
		return findInterface(t, func(l *link) bool { return l.name == wanted })
	}),
	native.Func1("getByIndex0(I)Ljava/net/NetworkInterface;", func(t *native.Thread, index int32) (native.Handle, error) {
		return findInterface(t, func(l *link) bool { return l.index == index })
	}),
	native.Func1("getByInetAddress0(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;", func(t *native.Thread, object native.Handle) (native.Handle, error) {
		a, err := addressOf(t, object)
		if err != nil {
			return native.Null, err
		}
		return findInterface(t, a.boundTo)
	}),
	native.Func1("boundInetAddress0(Ljava/net/InetAddress;)Z", func(t *native.Thread, object native.Handle) (bool, error) {
		a, err := addressOf(t, object)
		if err != nil {
			return false, err
		}
		all, err := links(t)
		return slices.ContainsFunc(all, a.boundTo), err
	}),
	native.Func2("isUp0(Ljava/lang/String;I)Z", hasFlags(net.FlagUp|net.FlagRunning)),
	native.Func2("isLoopback0(Ljava/lang/String;I)Z", hasFlags(net.FlagLoopback)),
	native.Func2("isP2P0(Ljava/lang/String;I)Z", hasFlags(net.FlagPointToPoint)),
	native.Func2("supportsMulticast0(Ljava/lang/String;I)Z", hasFlags(net.FlagMulticast)),
	native.Func2("getMTU0(Ljava/lang/String;I)I", func(t *native.Thread, _ native.Handle, index int32) (int32, error) {
		d, err := device(t, index)
		return int32(d.MTU), err
	}),
	native.Func3("getMacAddr0([BLjava/lang/String;I)[B", func(t *native.Thread, _, _ native.Handle, index int32) (native.Handle, error) {
		d, err := device(t, index)
		if len(d.HardwareAddr) == 0 {
			return native.Null, err
		}
		return native.NewBytes(t, []byte(d.HardwareAddr))
	}),
)

func device(t *native.Thread, index int32) (net.Interface, error) {
	d, err := posix.Get(t, func() (*net.Interface, error) { return net.InterfaceByIndex(int(index)) })
	if err != nil {
		return net.Interface{}, posix.Throw(socketException, cmp.Or(posix.Errno(err), unix.ENODEV))
	}
	return *d, nil
}

func hasFlags(flags net.Flags) func(*native.Thread, native.Handle, int32) (bool, error) {
	return func(t *native.Thread, _ native.Handle, index int32) (bool, error) {
		d, err := device(t, index)
		return d.Flags&flags == flags, err
	}
}

// A link is an interface that has addresses.
type link struct {
	name     string
	index    int32
	bindings []binding
	aliases  []*link // such as eth0:1, whose addresses are also its own
	isAlias  bool
}

// A binding is an address of an interface.
type binding struct {
	ip, broadcast netip.Addr
	bits          int16
	index         int32
	label         string // the name of the interface or alias; only for IPv4
}

func (a address) boundTo(l *link) bool {
	return slices.ContainsFunc(l.bindings, func(b binding) bool { return b.ip == a.ip })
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
		b := binding{bits: int16(header.Prefixlen), index: int32(header.Index)}
		for _, a := range attributes {
			switch ip, _ := netip.AddrFromSlice(a.Value); {
			case a.Attr.Type == unix.IFA_LOCAL, a.Attr.Type == unix.IFA_ADDRESS && !b.ip.IsValid(): // with both, the second is the peer's
				b.ip = ip
			case a.Attr.Type == unix.IFA_BROADCAST:
				b.broadcast = ip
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
func group(list []binding, devices []net.Interface) (all []*link) {
	add := func(links *[]*link, name string, b binding) *link {
		i := slices.IndexFunc(*links, func(l *link) bool { return l.name == name })
		if i < 0 {
			i, *links = 0, slices.Insert(*links, 0, &link{name: name, index: b.index})
		}
		l := (*links)[i]
		l.bindings = slices.Insert(l.bindings, 0, b)
		return l
	}
	for _, b := range list {
		i := slices.IndexFunc(devices, func(d net.Interface) bool { return d.Index == int(b.index) })
		if i < 0 {
			continue // it has just come or gone
		}
		if b.ip.Is4() && !b.broadcast.IsValid() && devices[i].Flags&net.FlagBroadcast != 0 {
			b.broadcast = netip.IPv4Unspecified()
		}
		if l := add(&all, devices[i].Name, b); strings.Contains(b.label, ":") {
			add(&l.aliases, b.label, b).isAlias = true
		}
	}
	return all
}

func links(t *native.Thread) ([]*link, error) {
	v6, err := hasIPv6(t)
	if err != nil {
		return nil, err
	}
	all, err := posix.Get(t, func() ([]*link, error) {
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

func findInterface(t *native.Thread, wanted func(*link) bool) (native.Handle, error) {
	all, err := links(t)
	for _, l := range all {
		all = append(all, l.aliases...)
	}
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return newInterface(t, all[i])
	}
	return native.Null, err
}

func newInterface(t *native.Thread, l *link) (native.Handle, error) {
	object, err := t.Construct(interfaceClass, "()V")
	if err == nil {
		err = posix.SetText(t, object, library.InterfaceName, l.name)
	}
	if err != nil {
		return native.Null, err
	}
	t.SetField(object, library.InterfaceDisplayName, t.Field(object, library.InterfaceName))
	t.SetField(object, library.InterfaceIndex, vm.Int(l.index))
	t.SetField(object, library.InterfaceVirtual, vm.Bool(l.isAlias))
	bound, err := native.NewArray(t, "java/net/InterfaceAddress", l.bindings, func(t *native.Thread, b binding) (native.Handle, error) {
		return newBinding(t, object, b)
	})
	if err != nil {
		return native.Null, err
	}
	t.SetField(object, library.InterfaceBindings, bound.Value())
	inetAddress, err := t.Loading.BootClass("java/net/InetAddress")
	if err != nil {
		return native.Null, err
	}
	ips, err := t.BuildArray(inetAddress, len(l.bindings), func(i int) (native.Handle, error) {
		return t.Field(t.Element(bound, i).Handle(), library.BindingAddress).Handle(), nil
	})
	if err != nil {
		return native.Null, err
	}
	t.SetField(object, library.InterfaceAddresses, ips.Value())
	aliases, err := native.NewArray(t, interfaceClass, l.aliases, func(t *native.Thread, l *link) (native.Handle, error) {
		alias, err := newInterface(t, l)
		if err == nil {
			t.SetField(alias, library.InterfaceParent, object.Value())
		}
		return alias, err
	})
	t.SetField(object, library.InterfaceChildren, aliases.Value())
	return object, err
}

func newBinding(t *native.Thread, owner native.Handle, b binding) (native.Handle, error) {
	object, err := t.Construct("java/net/InterfaceAddress", "()V")
	if err != nil {
		return native.Null, err
	}
	ip, err := newAddress(t, native.Null, address{b.ip, b.index})
	if err != nil {
		return native.Null, err
	}
	t.SetField(object, library.BindingAddress, ip.Value())
	t.SetField(object, library.BindingMaskLength, vm.Int(b.bits))
	if b.ip.Is6() {
		t.SetField(t.Field(ip, library.Address6Holder).Handle(), library.AddressScopeInterface, owner.Value())
	} else if b.broadcast.IsValid() {
		ip, err = newAddress(t, native.Null, address{ip: b.broadcast})
		t.SetField(object, library.BindingBroadcast, ip.Value())
	}
	return object, err
}
