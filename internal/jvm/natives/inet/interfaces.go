package inet

import (
	"net"
	"net/netip"
	"slices"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Link is a network interface.
type Link struct {
	Name        string
	Description string // empty if it has only its name
	Index       int32
	Bindings    []Binding
	Aliases     []*Link // such as eth0:1, whose addresses are also its own
	IsAlias     bool
}

// A Binding is an address of an interface.
type Binding struct {
	IP, Broadcast netip.Addr
	Bits          int16
	Scope         int32
}

const interfaceClass = "java/net/NetworkInterface"

func (s *System) interfaces() native.Set {
	return native.Class(interfaceClass,
		native.Nothing("init()V"),
		native.Func0("getAll()[Ljava/net/NetworkInterface;", func(t *native.Thread) (native.Handle, error) {
			all, err := s.Links(t)
			if len(all) == 0 {
				return native.Null, err
			}
			return native.NewArray(t, interfaceClass, all, s.newInterface)
		}),
		native.Func1("getByName0(Ljava/lang/String;)Ljava/net/NetworkInterface;", func(t *native.Thread, name native.Handle) (native.Handle, error) {
			wanted := t.GoString(name)
			return s.findInterface(t, func(l *Link) bool { return l.Name == wanted })
		}),
		native.Func1("getByIndex0(I)Ljava/net/NetworkInterface;", func(t *native.Thread, index int32) (native.Handle, error) {
			return s.findInterface(t, func(l *Link) bool { return l.Index == index })
		}),
		native.Func1("getByInetAddress0(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;", func(t *native.Thread, object native.Handle) (native.Handle, error) {
			a, err := AddressOf(t, object)
			if err != nil {
				return native.Null, err
			}
			return s.findInterface(t, a.boundTo)
		}),
		native.Func1("boundInetAddress0(Ljava/net/InetAddress;)Z", func(t *native.Thread, object native.Handle) (bool, error) {
			a, err := AddressOf(t, object)
			if err != nil {
				return false, err
			}
			all, err := s.Links(t)
			return slices.ContainsFunc(all, a.boundTo), err
		}),
		native.Func2("isUp0(Ljava/lang/String;I)Z", s.hasFlags(net.FlagUp|net.FlagRunning)),
		native.Func2("isLoopback0(Ljava/lang/String;I)Z", s.hasFlags(net.FlagLoopback)),
		native.Func2("isP2P0(Ljava/lang/String;I)Z", s.hasFlags(net.FlagPointToPoint)),
		native.Func2("supportsMulticast0(Ljava/lang/String;I)Z", s.hasFlags(net.FlagMulticast)),
		native.Func2("getMTU0(Ljava/lang/String;I)I", func(t *native.Thread, _ native.Handle, index int32) (int32, error) {
			d, err := s.Device(t, index)
			return int32(d.MTU), err
		}),
		native.Func3("getMacAddr0([BLjava/lang/String;I)[B", func(t *native.Thread, _, _ native.Handle, index int32) (native.Handle, error) {
			d, err := s.Device(t, index)
			if len(d.HardwareAddr) == 0 {
				return native.Null, err
			}
			return native.NewBytes(t, []byte(d.HardwareAddr))
		}),
	)
}

func (s *System) hasFlags(flags net.Flags) func(*native.Thread, native.Handle, int32) (bool, error) {
	return func(t *native.Thread, _ native.Handle, index int32) (bool, error) {
		d, err := s.Device(t, index)
		return d.Flags&flags == flags, err
	}
}

func (a Address) boundTo(l *Link) bool {
	return slices.ContainsFunc(l.Bindings, func(b Binding) bool { return b.IP == a.IP })
}

func (s *System) findInterface(t *native.Thread, wanted func(*Link) bool) (native.Handle, error) {
	all, err := s.Links(t)
	for _, l := range all {
		all = append(all, l.Aliases...)
	}
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return s.newInterface(t, all[i])
	}
	return native.Null, err
}

func (s *System) newInterface(t *native.Thread, l *Link) (native.Handle, error) {
	object, err := t.Construct(interfaceClass, "()V")
	if err != nil {
		return native.Null, err
	}
	name, err := s.Decode(t, l.Name)
	description := name
	if err == nil && l.Description != "" {
		description, err = s.Decode(t, l.Description)
	}
	if err != nil {
		return native.Null, err
	}
	t.SetField(object, library.InterfaceName, name.Value())
	t.SetField(object, library.InterfaceDisplayName, description.Value())
	t.SetField(object, library.InterfaceIndex, vm.Int(l.Index))
	t.SetField(object, library.InterfaceVirtual, vm.Bool(l.IsAlias))
	bound, err := native.NewArray(t, "java/net/InterfaceAddress", l.Bindings, func(t *native.Thread, b Binding) (native.Handle, error) {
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
	ips, err := t.BuildArray(inetAddress, len(l.Bindings), func(i int) (native.Handle, error) {
		return t.Field(t.Element(bound, i).Handle(), library.BindingAddress).Handle(), nil
	})
	if err != nil {
		return native.Null, err
	}
	t.SetField(object, library.InterfaceAddresses, ips.Value())
	aliases, err := native.NewArray(t, interfaceClass, l.Aliases, func(t *native.Thread, l *Link) (native.Handle, error) {
		alias, err := s.newInterface(t, l)
		if err == nil {
			t.SetField(alias, library.InterfaceParent, object.Value())
		}
		return alias, err
	})
	t.SetField(object, library.InterfaceChildren, aliases.Value())
	return object, err
}

func newBinding(t *native.Thread, owner native.Handle, b Binding) (native.Handle, error) {
	object, err := t.Construct("java/net/InterfaceAddress", "()V")
	if err != nil {
		return native.Null, err
	}
	ip, err := NewAddress(t, native.Null, Address{b.IP, b.Scope})
	if err != nil {
		return native.Null, err
	}
	t.SetField(object, library.BindingAddress, ip.Value())
	t.SetField(object, library.BindingMaskLength, vm.Int(b.Bits))
	if b.Scope != 0 && b.IP.Is6() {
		t.SetField(t.Field(ip, library.Address6Holder).Handle(), library.AddressScopeInterface, owner.Value())
	} else if b.Broadcast.IsValid() {
		ip, err = NewAddress(t, native.Null, Address{IP: b.Broadcast})
		t.SetField(object, library.BindingBroadcast, ip.Value())
	}
	return object, err
}
