package inet

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	lookup      = "lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;"
	unknownHost = "java/net/UnknownHostException"
)

// A policy says which addresses a look-up wants, in InetAddressResolver's bits.
const (
	wantIPv4 = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

func (s *System) resolvers() []native.Set {
	hostNames := []native.Method{
		native.Func1("getLocalHostName()Ljava/lang/String;", func(t *native.Thread, _ native.Handle) (native.Handle, error) { return s.Decode(t, s.HostName()) }),
		native.Func2("getHostByAddr([B)Ljava/lang/String;", s.nameOf),
	}
	return []native.Set{
		native.Class("java/net/Inet4AddressImpl",
			native.Func2(lookup, func(t *native.Thread, this, name native.Handle) (native.Handle, error) {
				return s.lookUp(t, this, name, wantIPv4)
			}),
			native.Func5("isReachable0([BI[BI)Z", func(t *native.Thread, this, ip native.Handle, millis int32, via native.Handle, hops int32) (bool, error) {
				return s.isReachable(t, this, ip, 0, millis, via, hops, 0)
			}),
		).With(hostNames),
		native.Class("java/net/Inet6AddressImpl",
			native.Func2(lookup, s.lookUpAsPreferred),
			native.Func3("lookupAllHostAddr(Ljava/lang/String;I)[Ljava/net/InetAddress;", s.lookUp),
			native.Func7("isReachable0([BII[BII)Z", s.isReachable),
		).With(hostNames),
	}
}

// HostName returns the name that package os has for the machine.
func HostName() string {
	name, _ := os.Hostname() // empty if it fails
	return cmp.Or(name, "localhost")
}

// resolve puts a question to the resolver, and drops it if the VM halts. Only on
// Windows can the system's own resolver be asked without C.
func resolve[R any](t *native.Thread, ask func(context.Context, *net.Resolver) (R, error)) (R, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	return native.Detach(t, func() (R, error) { return ask(ctx, &net.Resolver{PreferGo: runtime.GOOS != "windows"}) }, nil)
}

// lookUpAsPreferred takes the order from InetAddress, where JDK 17 keeps it.
func (s *System) lookUpAsPreferred(t *native.Thread, this, name native.Handle) (native.Handle, error) {
	c, err := t.Loading.BootClass("java/net/InetAddress")
	if err != nil {
		return native.Null, err
	}
	order := []int32{ipv4First, ipv6First, 0}[t.Get(native.Null, c.LibraryField(library.PreferIPv6)).Int()]
	return s.lookUp(t, this, name, wantIPv4|wantIPv6|order)
}

func (s *System) lookUp(t *native.Thread, _, name native.Handle, policy int32) (native.Handle, error) {
	host, err := s.Encode(t, name)
	if err != nil {
		return native.Null, err
	}
	network := []string{"ip", "ip4", "ip6", "ip"}[policy&(wantIPv4|wantIPv6)]
	found, err := resolve(t, func(ctx context.Context, r *net.Resolver) ([]netip.Addr, error) {
		return r.LookupNetIP(ctx, network, host)
	})
	if err == vm.ErrHalted {
		return native.Null, err
	} else if err != nil {
		return native.Null, vm.Throwf(unknownHost, "%s", s.Unknown(t.GoString(name), err))
	}
	return native.NewArray(t, "java/net/InetAddress", arrange(found, policy), func(t *native.Thread, ip netip.Addr) (native.Handle, error) {
		return NewAddress(t, name, Address{IP: ip})
	})
}

// arrange drops repeated addresses, and puts the preferred family first.
func arrange(found []netip.Addr, policy int32) (list []netip.Addr) {
	for _, ip := range found {
		if ip = ip.Unmap().WithZone(""); !slices.Contains(list, ip) {
			list = append(list, ip)
		}
	}
	switch {
	case policy&ipv4First != 0:
		slices.SortStableFunc(list, func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	case policy&ipv6First != 0:
		slices.SortStableFunc(list, func(a, b netip.Addr) int { return b.BitLen() - a.BitLen() })
	}
	return list
}

func (s *System) nameOf(t *native.Thread, _, array native.Handle) (native.Handle, error) {
	ip := IPOf(t, array)
	names, err := resolve(t, func(ctx context.Context, r *net.Resolver) ([]string, error) { return r.LookupAddr(ctx, ip.String()) })
	if err == vm.ErrHalted {
		return native.Null, err
	} else if len(names) == 0 {
		return native.Null, vm.Throwf(unknownHost, "")
	}
	return s.Decode(t, strings.TrimSuffix(names[0], "."))
}

func (s *System) isReachable(t *native.Thread, _, ip native.Handle, scope, millis int32, via native.Handle, hops, viaScope int32) (bool, error) {
	return s.Reach(t, Address{IPOf(t, ip), max(scope, 0)}, Address{IPOf(t, via), max(viaScope, 0)}, hops, vm.Millis(int64(millis)))
}
