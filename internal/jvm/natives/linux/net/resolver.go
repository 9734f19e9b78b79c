//go:build linux

package net

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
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

var resolvers = []native.Set{
	native.Class("java/net/Inet4AddressImpl",
		native.Func2(lookup, func(t *native.Thread, this, name native.Handle) (native.Handle, error) {
			return lookUp(t, this, name, wantIPv4)
		}),
		native.Func5("isReachable0([BI[BI)Z", func(t *native.Thread, this, ip native.Handle, millis int32, via native.Handle, hops int32) (bool, error) {
			return isReachable(t, this, ip, 0, millis, via, hops, 0)
		}),
	).With(hostNames),
	native.Class("java/net/Inet6AddressImpl",
		native.Func2(lookup, lookUpAsPreferred),
		native.Func3("lookupAllHostAddr(Ljava/lang/String;I)[Ljava/net/InetAddress;", lookUp),
		native.Func7("isReachable0([BII[BII)Z", isReachable),
	).With(hostNames),
}

var hostNames = []native.Method{
	native.Func1("getLocalHostName()Ljava/lang/String;", func(t *native.Thread, _ native.Handle) (native.Handle, error) {
		return posix.Decode(t, hostName())
	}),
	native.Func2("getHostByAddr([B)Ljava/lang/String;", nameOf),
}

func hostName() string {
	name, _ := os.Hostname() // empty if it fails
	return cmp.Or(name, "localhost")
}

// resolve puts a question to the resolver, and drops it if the VM halts.
func resolve[R any](t *native.Thread, ask func(context.Context, *net.Resolver) (R, error)) (R, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	return native.Detach(t, func() (R, error) { return ask(ctx, &net.Resolver{PreferGo: true}) }, nil)
}

// lookUpAsPreferred takes the order from InetAddress, where JDK 17 keeps it.
func lookUpAsPreferred(t *native.Thread, this, name native.Handle) (native.Handle, error) {
	c, err := t.Loading.BootClass("java/net/InetAddress")
	if err != nil {
		return native.Null, err
	}
	order := []int32{ipv4First, ipv6First, 0}[t.Get(native.Null, c.LibraryField(library.PreferIPv6)).Int()]
	return lookUp(t, this, name, wantIPv4|wantIPv6|order)
}

func lookUp(t *native.Thread, _, name native.Handle, policy int32) (native.Handle, error) {
	host, err := posix.Encode(t, name)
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
		reason := "Name or service not known"
		if e, ok := errors.AsType[*net.DNSError](err); ok && !e.IsNotFound {
			reason = "Temporary failure in name resolution"
		}
		return native.Null, vm.Throwf(unknownHost, "%s: %s", t.GoString(name), reason)
	}
	return native.NewArray(t, "java/net/InetAddress", arrange(found, policy), func(t *native.Thread, ip netip.Addr) (native.Handle, error) {
		return newAddress(t, name, address{ip: ip})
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

func nameOf(t *native.Thread, _, array native.Handle) (native.Handle, error) {
	ip := ipOf(t, array)
	names, err := resolve(t, func(ctx context.Context, r *net.Resolver) ([]string, error) { return r.LookupAddr(ctx, ip.String()) })
	if err == vm.ErrHalted {
		return native.Null, err
	} else if len(names) == 0 {
		return native.Null, vm.Throwf(unknownHost, "")
	}
	return posix.Decode(t, strings.TrimSuffix(names[0], "."))
}

// isReachable tries the echo port, as java does when it may not send ICMP. A refusal is an answer too.
func isReachable(t *native.Thread, _, ip native.Handle, scope, millis int32, via native.Handle, hops, viaScope int32) (bool, error) {
	const echoPort = 7
	to, from := address{ipOf(t, ip), max(scope, 0)}, address{ipOf(t, via), max(viaScope, 0)}
	v6 := to.ip.Is6()
	fd, err := newSocket(t, v6, true, false, false)
	if err != nil {
		return false, err
	}
	defer posix.Close(t, fd)
	err = posix.Use(t, fd, func(f posix.File) error {
		limit := option{unix.IPPROTO_IP, unix.IP_TTL}
		if v6 {
			limit = option{unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS}
		}
		if hops > 0 {
			if err := limit.set(f.Host, false, int(hops)); err != nil {
				return err
			}
		}
		if source, err := from.sockaddr(0, v6); from.ip.IsValid() && err == nil {
			if err := unix.Bind(f.Host, source); err != nil {
				return socketError(err)
			}
		}
		target, err := to.sockaddr(echoPort, v6)
		if err != nil {
			return err
		}
		return connectAndWait(f, target, vm.Millis(int64(millis)))
	})
	switch err {
	case nil, unix.ECONNREFUSED:
		return true, nil
	case unix.ETIMEDOUT, unix.ENETUNREACH, unix.EHOSTUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL:
		return false, nil
	}
	return false, socketError(err)
}
