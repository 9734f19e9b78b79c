//go:build linux

// Package net has the natives of sockets, selectors, names and network
// interfaces (java.net, sun.nio.ch and jdk.net).
//
// A socket keeps the blocking mode that Java gives it, but each call on it is
// made so that it cannot wait; package posix does the waiting. Names are looked
// up by Go's own resolver, in the hosts file and the DNS.
package net

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the package's natives.
var Sets = slices.Concat([]native.Set{
	sockets, socketDispatcher, datagramChannel, datagramDispatcher, asynchronousChannel, unixSockets, inheritedChannel,
	options, multicast.Natives(), linuxOptions, epoll, eventFD, pollSelector,
}, system.Sets(), configuration)

const (
	socketException = "java/net/SocketException"
	descriptor      = "Ljava/io/FileDescriptor;"
)

var (
	yes = vm.Bool(true)
	no  = vm.Bool(false)
)

// socketError turns an error of the system into the exception that suits it.
// Nil and other errors stay as they are.
func socketError(err error) error {
	switch posix.Errno(err) {
	case unix.EPROTO:
		return posix.Throw("java/net/ProtocolException", err)
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		return posix.Throw("java/net/ConnectException", err)
	case unix.EHOSTUNREACH:
		return posix.Throw("java/net/NoRouteToHostException", err)
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		return posix.Throw("java/net/BindException", err)
	}
	return posix.Throw(socketException, err)
}

// onSocket runs call on the socket in a FileDescriptor, and throws what goes wrong.
func onSocket[R any](t *native.Thread, socket native.Handle, call func(posix.File) (R, error)) (R, error) {
	result, err := posix.With(t, posix.Number(t, socket), call)
	return result, socketError(err)
}

// status is onSocket for a call that returns a count or a status.
func status(t *native.Thread, socket native.Handle, call func(posix.File) (int, error)) (int32, error) {
	n, err := onSocket(t, socket, func(f posix.File) (int, error) { return posix.Status(call(f)) })
	return int32(n), err
}

// do is onSocket for a call without a result.
func do(t *native.Thread, socket native.Handle, call func(host int) error) error {
	return socketError(posix.Use(t, posix.Number(t, socket), func(f posix.File) error { return call(f.Host) }))
}

var configuration = []native.Set{
	// The system's proxies are a desktop's settings, kept by C libraries. Told that
	// there are none, the library goes by its properties.
	native.Class("sun/net/spi/DefaultProxySelector", native.Constant("init()Z", no)),
	native.Class("sun/net/PortConfig",
		native.Func0("getLower0()I", func(t *native.Thread) (int32, error) { return ephemeralPorts(t)[0], nil }),
		native.Func0("getUpper0()I", func(t *native.Thread) (int32, error) { return ephemeralPorts(t)[1], nil }),
	),
	native.Class("sun/net/dns/ResolverConfigurationImpl",
		native.Func0("fallbackDomain0()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
			if _, domain, ok := strings.Cut(inet.HostName(), "."); ok {
				return posix.Decode(t, domain)
			}
			return native.Null, nil
		}),
	),
}

// ephemeralPorts returns the lowest and the highest, or -1 where it is unknown.
func ephemeralPorts(t *native.Thread) [2]int32 {
	ports := [2]int32{-1, -1}
	t.Blocking(func() {
		if text, err := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range"); err == nil {
			_, _ = fmt.Sscan(string(text), &ports[0], &ports[1])
		}
	})
	return ports
}
