//go:build windows

package net

import (
	"net/netip"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/socket"
)

// The library's events: Winsock's, and one of its own for the end of connecting.
const (
	pollError   = 0x1
	pollHangUp  = 0x2
	pollInvalid = 0x4
	pollOut     = 0x10
	pollIn      = 0x300
	pollConnect = 0x2000
)

var sockets = native.Class("sun/nio/ch/Net",
	native.Constant("isReusePortAvailable0()Z", no),
	native.Constant("isExclusiveBindAvailable()I", 1),
	native.Constant("shouldShutdownWriteBeforeClose0()Z", yes),
	native.Constant("shouldSetBothIPv4AndIPv6Options0()Z", yes),
	native.Constant("canIPv6SocketJoinIPv4Group0()Z", yes),
	native.Constant("canJoin6WithIPv4Group0()Z", no),
	native.Constant("canUseIPv6OptionsWithIPv4LocalAddress0()Z", yes),
	native.Constant("pollinValue()S", pollIn),
	native.Constant("polloutValue()S", pollOut),
	native.Constant("pollerrValue()S", pollError),
	native.Constant("pollhupValue()S", pollHangUp),
	native.Constant("pollnvalValue()S", pollInvalid),
	native.Constant("pollconnValue()S", pollConnect),

	native.Func4("socket0(ZZZZ)I", newSocket),
	native.Proc5("bind0("+descriptor+"ZZLjava/net/InetAddress;I)V", bind),
	native.Proc2("listen("+descriptor+"I)V", func(t *native.Thread, s native.Handle, backlog int32) error {
		return socketError(use(t, number(t, s), func(c conn) error { return windows.Listen(c.Handle, int(backlog)) }), "listen")
	}),
	native.Func4("connect0(Z"+descriptor+"Ljava/net/InetAddress;I)I", func(t *native.Thread, preferIPv6 bool, s, to native.Handle, port int32) (int32, error) {
		sa, err := toSockaddr(t, to, port, preferIPv6)
		if err != nil {
			return 0, err
		}
		return connect(t, s, sa)
	}),
	native.Func3("accept("+descriptor+descriptor+"[Ljava/net/InetSocketAddress;)I", acceptor(func(t *native.Thread, sa windows.Sockaddr) (native.Handle, error) {
		a, port := fromSockaddr(sa)
		return inet.NewSocketAddress(t, a, port)
	})),
	native.Proc2("shutdown("+descriptor+"I)V", func(t *native.Thread, s native.Handle, how int32) error { return shutdown(t, number(t, s), how) }),
	native.Func1("localInetAddress("+descriptor+")Ljava/net/InetAddress;", localEnd.address),
	native.Func1("remoteInetAddress("+descriptor+")Ljava/net/InetAddress;", remoteEnd.address),
	native.Func1("localPort("+descriptor+")I", localEnd.port),
	native.Func1("remotePort("+descriptor+")I", remoteEnd.port),
	native.Func3("poll("+descriptor+"IJ)I", poll),
	native.Func2("pollConnect("+descriptor+"J)Z", func(t *native.Thread, s native.Handle, millis int64) (bool, error) {
		connected, err := with(t, number(t, s), func(c conn) (bool, error) { return c.awaitConnection(native.Timeout(millis)) })
		return connected, socketError(err, "getsockopt")
	}),
	native.Func1("available("+descriptor+")I", func(t *native.Thread, s native.Handle) (n int32, _ error) {
		const fionread = 0x4004667f
		err := use(t, number(t, s), func(c conn) error {
			_, err := ioctlSocket.call(uintptr(c.Handle), fionread, uintptr(unsafe.Pointer(&n)))
			return err
		})
		return n, socketError(err, "ioctlsocket")
	}),
	native.Func2("sendOOB("+descriptor+"B)I", func(t *native.Thread, s native.Handle, b int8) (int32, error) {
		n, err := with(t, number(t, s), func(c conn) (int, error) { return c.send(windows.MSG_OOB, []byte{byte(b)}) })
		return int32(n), win32.IOException(err)
	}),
	native.Func1("discardOOB("+descriptor+")Z", discardUrgent),
)

func openSocket(family, kind int32) (windows.Handle, error) {
	return windows.WSASocket(family, kind, 0, nil, 0, windows.WSA_FLAG_OVERLAPPED|windows.WSA_FLAG_NO_HANDLE_INHERIT)
}

func supports(family int32) bool {
	s, err := openSocket(family, windows.SOCK_STREAM)
	if err == nil {
		_ = windows.Closesocket(s)
	}
	return err == nil
}

// newSocket ignores the wish to reuse an address, which on Windows would let it take a port that is in use.
func newSocket(t *native.Thread, preferIPv6, stream, _, _ bool) (int32, error) {
	v6, err := hasIPv6.Usable(t)
	if err != nil {
		return -1, err
	}
	var family, kind int32 = windows.AF_INET, windows.SOCK_STREAM
	if v6 && preferIPv6 {
		family = windows.AF_INET6
	}
	if !stream {
		kind = windows.SOCK_DGRAM
	}
	fd, err := adopt(t, !stream, func() (windows.Handle, error) {
		s, err := openSocket(family, kind)
		if err == nil && !stream {
			reportUnreachable(s, false)
		}
		if err == nil && family == windows.AF_INET6 {
			if err = windows.SetsockoptInt(s, windows.IPPROTO_IPV6, windows.IPV6_V6ONLY, 0); err != nil {
				_ = windows.Closesocket(s)
			}
		}
		return s, err
	})
	return fd, socketError(err, "socket")
}

func bind(t *native.Thread, s native.Handle, preferIPv6, exclusive bool, to native.Handle, port int32) error {
	sa, err := toSockaddr(t, to, port, preferIPv6)
	if err != nil {
		return err
	}
	return socketError(use(t, number(t, s), func(c conn) error {
		if reused, _ := reuseAddress.get(c.Handle); exclusive && reused == 0 {
			_ = exclusiveAddress.set(c.Handle, 1) // it can be bound without
		}
		if err := windows.Bind(c.Handle, sa); err != windows.WSAEACCES {
			return err
		}
		return windows.WSAEADDRINUSE // and exclusively
	}), "bind")
}

// connect returns 1 once connected, or a status.
func connect(t *native.Thread, s native.Handle, to windows.Sockaddr) (int32, error) {
	status, err := with(t, number(t, s), func(c conn) (int32, error) {
		begin := startConnecting
		if c.datagram {
			begin = windows.Connect
		}
		err := begin(c.Handle, to)
		switch {
		case err == nil && c.datagram:
			reportUnreachable(c.Handle, true)
		case err == windows.WSAEWOULDBLOCK && c.nonblocking.Load():
			return channel.Unavailable, nil
		case err == windows.WSAEWOULDBLOCK:
			_, err = c.awaitConnection(vm.Forever)
		}
		return 1, err
	})
	return status, socketError(err, "connect")
}

// startConnecting connects a stream. Windows would ask a port that refuses again for two seconds, which is of no use on loopback.
func startConnecting(s windows.Handle, to windows.Sockaddr) error {
	if a, _ := fromSockaddr(to); a.IP.IsLoopback() {
		const sioTCPInitialRTO, usualTime, never, firstBuildWithNever = windows.IOC_IN | windows.IOC_VENDOR | 17, 0xffff, 0xfe, 16299
		parameters := struct {
			roundTrip uint16
			repeats   uint8
		}{usualTime, never}
		if _, _, build := windows.RtlGetNtVersionNumbers(); build < firstBuildWithNever {
			parameters.repeats = 1
		}
		_ = windows.WSAIoctl(s, sioTCPInitialRTO, (*byte)(unsafe.Pointer(&parameters)), uint32(unsafe.Sizeof(parameters)), nil, 0, new(uint32), nil, 0) // it only saves time
	}
	return windows.Connect(s, to)
}

func (c conn) awaitConnection(timeout time.Duration) (bool, error) {
	came, err := c.await(socket.Writable, timeout)
	if came&(socket.ConnectFailed|socket.Abort) == 0 {
		return came != 0, err
	}
	errno, err := pendingError.get(c.Handle)
	if err == nil && errno != 0 {
		err = windows.Errno(errno)
	} else if err == nil && came&socket.ConnectFailed != 0 {
		err = windows.WSAENOTCONN
	}
	return err == nil, err
}

// driverEvents converts the library's events.
func driverEvents(events int32) (wanted socket.Events) {
	if events&pollIn != 0 {
		wanted |= socket.Readable
	}
	if events&(pollOut|pollConnect) != 0 {
		wanted |= socket.Writable
	}
	return wanted
}

// poll finds no events on a socket that is being closed, and the library then sees why.
func poll(t *native.Thread, s native.Handle, events int32, millis int64) (ready int32, _ error) {
	came, err := with(t, number(t, s), func(c conn) (socket.Events, error) { return c.await(driverEvents(events), native.Timeout(millis)) })
	if err == windows.ERROR_OPERATION_ABORTED || err == windows.ERROR_INVALID_HANDLE {
		return 0, nil
	}
	if came&socket.Readable != 0 {
		ready |= events & pollIn
	}
	if came&socket.Writable != 0 {
		ready |= events & (pollOut | pollConnect)
	}
	if came&socket.ConnectFailed != 0 {
		ready |= pollError
	}
	return ready, socketError(err, "select")
}

var accept = winsock("accept")

// acceptWaiting takes a connection that has come already.
func acceptWaiting(listener windows.Handle, from *windows.RawSockaddrAny) (int, error) {
	s, err := accept.call(uintptr(listener), uintptr(unsafe.Pointer(from)), uintptr(unsafe.Pointer(new(int32(unsafe.Sizeof(*from))))))
	if err == windows.WSAECONNRESET { // the peer gave up in the queue
		err = windows.WSAEWOULDBLOCK
	}
	return s, err
}

// acceptor makes a native that returns 1 or a status. It puts the new socket in
// a FileDescriptor, and its peer in an array.
func acceptor(convert func(*native.Thread, windows.Sockaddr) (native.Handle, error)) func(t *native.Thread, listener, s, peers native.Handle) (int32, error) {
	return func(t *native.Thread, listener, s, peers native.Handle) (int32, error) {
		var from windows.RawSockaddrAny
		accepted, err := with(t, number(t, listener), func(c conn) (int, error) {
			return c.retry(socket.Readable, func() (int, error) { return acceptWaiting(c.Handle, &from) })
		})
		if err != nil || accepted < 0 {
			return int32(accepted), win32.IOException(err)
		}
		fd, err := adopt(t, false, func() (windows.Handle, error) {
			_ = windows.SetHandleInformation(windows.Handle(accepted), windows.HANDLE_FLAG_INHERIT, 0) // no child of the VM's would get it anyway
			return windows.Handle(accepted), nil
		})
		if err != nil {
			return 0, win32.IOException(err)
		}
		sa, _ := from.Sockaddr() // nil for a local peer without a name
		peer, err := convert(t, sa)
		if err != nil {
			_ = win32.Close(t, int64(fd)) // the first failure is the one to tell
			return 0, err
		}
		t.SetField(s, library.DescriptorNumber, vm.Int(fd))
		t.SetElement(peers, 0, peer.Value())
		return 1, nil
	}
}

// shutdown relies on the library's numbers for the directions being the system's.
func shutdown(t *native.Thread, fd int64, how int32) error {
	return socketError(use(t, fd, func(c conn) error { return windows.Shutdown(c.Handle, int(how)) }), "shutdown")
}

// An end asks for the address of one end of a socket.
type end struct {
	call string
	ask  func(windows.Handle) (windows.Sockaddr, error)
}

var localEnd, remoteEnd = end{"getsockname", windows.Getsockname}, end{"getpeername", windows.Getpeername}

// of returns nil for a socket that is not bound.
func (e end) of(t *native.Thread, s native.Handle) (windows.Sockaddr, error) {
	sa, err := with(t, number(t, s), func(c conn) (windows.Sockaddr, error) { return e.ask(c.Handle) })
	if err == windows.WSAEINVAL {
		return nil, nil
	}
	return sa, socketError(err, e.call)
}

func (e end) address(t *native.Thread, s native.Handle) (native.Handle, error) {
	sa, err := e.of(t, s)
	if err != nil {
		return native.Null, err
	}
	a, _ := fromSockaddr(sa)
	return inet.NewAddress(t, native.Null, a)
}

func (e end) port(t *native.Thread, s native.Handle) (int32, error) {
	sa, err := e.of(t, s)
	_, port := fromSockaddr(sa)
	return port, err
}

func toSockaddr(t *native.Thread, object native.Handle, port int32, preferIPv6 bool) (windows.Sockaddr, error) {
	a, err := hasIPv6.Endpoint(t, object, preferIPv6)
	if a.IP.Is4() {
		return &windows.SockaddrInet4{Port: int(port), Addr: a.IP.As4()}, err
	}
	return &windows.SockaddrInet6{Port: int(port), Addr: a.IP.As16(), ZoneId: uint32(a.Scope)}, err
}

// fromSockaddr returns the wildcard for another family, or none.
func fromSockaddr(sa windows.Sockaddr) (a inet.Address, port int32) {
	switch sa := sa.(type) {
	case *windows.SockaddrInet4:
		return inet.Address{IP: netip.AddrFrom4(sa.Addr)}, int32(sa.Port)
	case *windows.SockaddrInet6:
		return inet.Address{IP: netip.AddrFrom16(sa.Addr), Scope: int32(sa.ZoneId)}, int32(sa.Port)
	}
	return inet.Address{IP: netip.IPv4Unspecified()}, 0
}
