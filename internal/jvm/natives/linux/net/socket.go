//go:build linux

package net

import (
	"cmp"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var sockets = native.Class("sun/nio/ch/Net",
	native.Constant("isReusePortAvailable0()Z", yes),
	native.Constant("isExclusiveBindAvailable()I", vm.Int(-1)), // only Windows has it
	native.Constant("shouldShutdownWriteBeforeClose0()Z", no),
	native.Constant("shouldSetBothIPv4AndIPv6Options0()Z", yes),
	native.Constant("canIPv6SocketJoinIPv4Group0()Z", yes),
	native.Constant("canJoin6WithIPv4Group0()Z", no),
	native.Constant("canUseIPv6OptionsWithIPv4LocalAddress0()Z", yes),
	native.Constant("pollinValue()S", unix.POLLIN),
	native.Constant("polloutValue()S", unix.POLLOUT),
	native.Constant("pollerrValue()S", unix.POLLERR),
	native.Constant("pollhupValue()S", unix.POLLHUP),
	native.Constant("pollnvalValue()S", unix.POLLNVAL),
	native.Constant("pollconnValue()S", unix.POLLOUT),

	native.Func4("socket0(ZZZZ)I", newSocket),
	native.Proc5("bind0("+descriptor+"ZZLjava/net/InetAddress;I)V", bind),
	native.Proc2("listen("+descriptor+"I)V", func(t *native.Thread, socket native.Handle, backlog int32) error {
		return do(t, socket, func(host int) error { return unix.Listen(host, int(backlog)) })
	}),
	native.Func4("connect0(Z"+descriptor+"Ljava/net/InetAddress;I)I", func(t *native.Thread, preferIPv6 bool, socket, to native.Handle, port int32) (int32, error) {
		sa, err := toSockaddr(t, to, port, preferIPv6)
		if err != nil {
			return 0, err
		}
		return connect(t, socket, sa)
	}),
	native.Func3("accept("+descriptor+descriptor+"[Ljava/net/InetSocketAddress;)I", acceptor(newSocketAddress)),
	native.Proc2("shutdown("+descriptor+"I)V", shutdown),
	native.Func1("localInetAddress("+descriptor+")Ljava/net/InetAddress;", endAddress(unix.Getsockname)),
	native.Func1("remoteInetAddress("+descriptor+")Ljava/net/InetAddress;", endAddress(unix.Getpeername)),
	native.Func1("localPort("+descriptor+")I", endPort(unix.Getsockname)),
	native.Func1("remotePort("+descriptor+")I", endPort(unix.Getpeername)),
	native.Func3("poll("+descriptor+"IJ)I", poll),
	native.Func2("pollConnect("+descriptor+"J)Z", pollConnect),
	native.Func1("available("+descriptor+")I", func(t *native.Thread, socket native.Handle) (int32, error) {
		n, err := onSocket(t, socket, posix.File.Queued)
		return int32(n), err
	}),
	native.Func2("sendOOB("+descriptor+"B)I", sendUrgent),
	native.Func1("discardOOB("+descriptor+")Z", discardUrgent),
)

var socketDispatcher = native.Class("sun/nio/ch/SocketDispatcher").With(
	posix.Transfer(func(f posix.File, b ...[]byte) (int, error) {
		n, err := posix.ReadStatus(f.Read(b...))
		if err == unix.ECONNRESET {
			return 0, vm.Throwf("sun/net/ConnectionResetException", "Connection reset")
		}
		return n, err
	}).Bind("read"),
	posix.Transfer(func(f posix.File, b ...[]byte) (int, error) { return posix.Status(f.Write(b...)) }).Bind("write"),
)

var asynchronousChannel = native.Class("sun/nio/ch/UnixAsynchronousSocketChannelImpl",
	native.Proc1("checkConnect(I)V", func(t *native.Thread, fd int32) error { return socketError(posix.Use(t, fd, pendingError)) }),
)

func newSocket(t *native.Thread, preferIPv6, stream, reuse, _ bool) (int32, error) {
	v6, err := hasIPv6.Usable(t)
	if err != nil {
		return -1, err
	}
	family, kind := unix.AF_INET, unix.SOCK_STREAM
	var settings [][3]int
	if reuse {
		settings = append(settings, [3]int{unix.SOL_SOCKET, unix.SO_REUSEADDR, 1})
	}
	if !stream {
		// Java's socket gets only the groups that it has joined itself.
		kind, settings = unix.SOCK_DGRAM, append(settings, [3]int{unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0})
	}
	if v6 && preferIPv6 {
		family, settings = unix.AF_INET6, append(settings, [3]int{unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0})
		if !stream {
			settings = append(settings, [3]int{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0}, [3]int{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1})
		}
	}
	fd, err := posix.Create(t, func() (int, error) {
		host, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return -1, err
		}
		for _, s := range settings {
			if err := unix.SetsockoptInt(host, s[0], s[1], s[2]); err != nil && err != unix.ENOPROTOOPT {
				unix.Close(host)
				return -1, err
			}
		}
		return host, nil
	})
	return fd, socketError(err)
}

func bind(t *native.Thread, socket native.Handle, preferIPv6, _ bool, to native.Handle, port int32) error {
	sa, err := toSockaddr(t, to, port, preferIPv6)
	if err != nil {
		return err
	}
	return do(t, socket, func(host int) error { return unix.Bind(host, sa) })
}

// connect returns 1 once connected, or a status.
func connect(t *native.Thread, socket native.Handle, to unix.Sockaddr) (int32, error) {
	return status(t, socket, func(f posix.File) (int, error) {
		if f.Flags()&unix.O_NONBLOCK != 0 {
			switch err := unix.Connect(f.Host, to); err {
			case unix.EINPROGRESS:
				return channel.Unavailable, nil
			case unix.EAGAIN: // a failure here, and not a status
				return 0, socketError(err)
			default:
				return 1, err
			}
		}
		return 1, connectAndWait(f, to, vm.Forever)
	})
}

// connectAndWait connects a socket that is in blocking mode.
func connectAndWait(f posix.File, to unix.Sockaddr, timeout time.Duration) error {
	if err := unix.SetNonblock(f.Host, true); err != nil {
		return err
	}
	defer unix.SetNonblock(f.Host, false) //nolint:errcheck // it has just worked
	err := unix.Connect(f.Host, to)
	// A local listener's queue is full, and no event tells when it has room.
	for _, local := to.(*unix.SockaddrUnix); local && err == unix.EAGAIN; err = unix.Connect(f.Host, to) {
		if _, err := f.Poll(nil, 5*time.Millisecond); err != nil {
			return err
		}
	}
	if err != unix.EINPROGRESS {
		return err
	}
	if came, err := f.Await(unix.POLLOUT, timeout); came == 0 {
		return cmp.Or[error](err, unix.ETIMEDOUT)
	}
	return pendingError(f)
}

func pendingError(f posix.File) error {
	errno, err := unix.GetsockoptInt(f.Host, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}

func poll(t *native.Thread, socket native.Handle, events int32, millis int64) (int32, error) {
	came, err := posix.With(t, posix.Number(t, socket), func(f posix.File) (int16, error) { return f.Await(int16(events), native.Timeout(millis)) })
	switch err {
	case unix.EINTR:
		return 0, nil
	case unix.EBADF:
		return unix.POLLNVAL, nil
	}
	return int32(came), socketError(err)
}

func pollConnect(t *native.Thread, socket native.Handle, millis int64) (bool, error) {
	came, err := poll(t, socket, unix.POLLOUT, millis)
	if came == 0 {
		return false, err
	}
	if err = posix.Use(t, posix.Number(t, socket), pendingError); err == nil && came&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return err == nil, socketError(err)
}

// acceptor makes a native that returns 1 or a status. It puts the new socket in
// a FileDescriptor, and its peer in an array.
func acceptor(convert func(*native.Thread, unix.Sockaddr) (native.Handle, error)) func(t *native.Thread, listener, socket, peers native.Handle) (int32, error) {
	return func(t *native.Thread, listener, socket, peers native.Handle) (int32, error) {
		var from unix.Sockaddr
		host, err := posix.With(t, posix.Number(t, listener), func(f posix.File) (int, error) {
			return posix.Status(f.WhenReady(unix.POLLIN, func() (host int, err error) {
				if host, from, err = unix.Accept4(f.Host, unix.SOCK_CLOEXEC); err == unix.ECONNABORTED {
					err = unix.EAGAIN
				}
				return host, err
			}))
		})
		if err != nil || host < 0 {
			return int32(host), posix.IOException(err)
		}
		fd := posix.Adopt(t, host)
		peer, err := convert(t, from)
		if err != nil {
			_ = posix.Close(t, fd) // the first failure is the one to tell
			return 0, err
		}
		posix.SetNumber(t, socket, fd)
		t.SetElement(peers, 0, peer.Value())
		return 1, nil
	}
}

func newSocketAddress(t *native.Thread, sa unix.Sockaddr) (native.Handle, error) {
	a, port := fromSockaddr(sa)
	return inet.NewSocketAddress(t, a, port)
}

// shutdown relies on the library's numbers for the directions being the system's.
func shutdown(t *native.Thread, socket native.Handle, how int32) error {
	return do(t, socket, func(host int) error {
		if err := unix.Shutdown(host, int(how)); err != unix.ENOTCONN {
			return err
		}
		return nil
	})
}

// An end returns the address of one end of a socket.
type end func(host int) (unix.Sockaddr, error)

func (e end) of(f posix.File) (unix.Sockaddr, error) { return e(f.Host) }

func endAddress(e end) func(*native.Thread, native.Handle) (native.Handle, error) {
	return func(t *native.Thread, socket native.Handle) (native.Handle, error) {
		sa, err := onSocket(t, socket, e.of)
		if err != nil {
			return native.Null, err
		}
		a, _ := fromSockaddr(sa)
		return inet.NewAddress(t, native.Null, a)
	}
}

func endPort(e end) func(*native.Thread, native.Handle) (int32, error) {
	return func(t *native.Thread, socket native.Handle) (int32, error) {
		sa, err := onSocket(t, socket, e.of)
		_, port := fromSockaddr(sa)
		return port, err
	}
}

func sendUrgent(t *native.Thread, socket native.Handle, b int8) (int32, error) {
	n, err := posix.With(t, posix.Number(t, socket), func(f posix.File) (int, error) {
		return posix.Status(f.Retry(unix.POLLOUT, func() (int, error) {
			return 1, unix.Send(f.Host, []byte{byte(b)}, unix.MSG_OOB|unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL)
		}))
	})
	return int32(n), posix.IOException(err)
}

func discardUrgent(t *native.Thread, socket native.Handle) (bool, error) {
	discarded, err := posix.With(t, posix.Number(t, socket), func(f posix.File) (bool, error) {
		n, _, err := unix.Recvfrom(f.Host, make([]byte, 1), unix.MSG_OOB|unix.MSG_DONTWAIT) // there is at most one byte
		return n > 0, err
	})
	if err == unix.EAGAIN {
		return false, nil
	}
	return discarded, posix.IOException(err)
}
