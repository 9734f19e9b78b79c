//go:build linux

package net

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

var unixSockets = native.Class("sun/nio/ch/UnixDomainSockets",
	native.Constant("init()Z", yes),
	native.Func0("socket0()I", func(t *native.Thread) (int32, error) {
		fd, err := posix.Create(t, func() (int, error) { return unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0) })
		return fd, socketError(err)
	}),
	native.Proc2("bind0("+descriptor+"[B)V", func(t *native.Thread, socket, path native.Handle) error {
		sa, err := localSockaddr(t, path)
		if err != nil {
			return err
		}
		return do(t, socket, func(host int) error { return unix.Bind(host, sa) })
	}),
	native.Func2("connect0("+descriptor+"[B)I", func(t *native.Thread, socket, path native.Handle) (int32, error) {
		sa, err := localSockaddr(t, path)
		if err != nil {
			return 0, err
		}
		return connect(t, socket, sa)
	}),
	native.Func3("accept0("+descriptor+descriptor+"[Ljava/lang/Object;)I", acceptor(newLocalPath)),
	native.Func1("localAddress0("+descriptor+")[B", func(t *native.Thread, socket native.Handle) (native.Handle, error) {
		sa, err := onSocket(t, socket, end(unix.Getsockname).of)
		if err != nil {
			return native.Null, err
		}
		return newLocalPath(t, sa)
	}),
)

func localSockaddr(t *native.Thread, array native.Handle) (unix.Sockaddr, error) {
	name, err := inet.LocalName(t, array)
	return &unix.SockaddrUnix{Name: name}, err
}

func newLocalPath(t *native.Thread, sa unix.Sockaddr) (native.Handle, error) {
	if local, ok := sa.(*unix.SockaddrUnix); ok {
		return inet.NewLocalPath(t, local.Name)
	}
	return inet.NewLocalPath(t, "")
}

// inheritedChannel looks at standard input, which is a socket under inetd.
var inheritedChannel = native.Class("sun/nio/ch/InheritedChannel",
	native.Func1("dup(I)I", func(t *native.Thread, fd int32) (int32, error) {
		dup, err := posix.Duplicate(t, fd)
		return dup, posix.IOException(err)
	}),
	native.Proc2("dup2(II)V", func(t *native.Thread, from, to int32) error { return posix.IOException(posix.Redirect(t, from, to)) }),
	native.Proc1("close0(I)V", func(t *native.Thread, fd int32) error { return posix.IOException(posix.Close(t, fd)) }),
	native.Func2("open0(Ljava/lang/String;I)I", func(t *native.Thread, name native.Handle, access int32) (int32, error) {
		fd, err := posix.Open(t, unix.AT_FDCWD, t.GoString(name), int(access), 0) // the library's modes are the system's
		return fd, posix.IOException(err)
	}),
	native.Func1("soType0(I)I", inheritedOption(unix.SO_TYPE, unix.SOCK_STREAM, unix.SOCK_DGRAM)),
	native.Func1("addressFamily(I)I", inheritedOption(unix.SO_DOMAIN, unix.AF_INET, unix.AF_INET6, unix.AF_UNIX)),
	native.Func1("isConnected(I)Z", func(t *native.Thread, fd int32) (bool, error) { return peerOf(t, fd) != nil, nil }),
	native.Func1("unixPeerAddress0(I)[B", func(t *native.Thread, fd int32) (native.Handle, error) { return newLocalPath(t, peerOf(t, fd)) }),
	native.Func1("inetPeerAddress0(I)Ljava/net/InetAddress;", func(t *native.Thread, fd int32) (native.Handle, error) {
		if a, _ := fromSockaddr(peerOf(t, fd)); a.IP.IsValid() {
			return inet.NewAddress(t, native.Null, a)
		}
		return native.Null, nil
	}),
	native.Func1("peerPort0(I)I", func(t *native.Thread, fd int32) (int32, error) {
		_, port := fromSockaddr(peerOf(t, fd))
		return port, nil
	}),
)

// inheritedOption makes a native that says which of some values an option has, counting from 1, or -1.
func inheritedOption(name int, values ...int) func(*native.Thread, int32) (int32, error) {
	return func(t *native.Thread, fd int32) (int32, error) {
		value, err := posix.With(t, fd, func(f posix.File) (int, error) { return unix.GetsockoptInt(f.Host, unix.SOL_SOCKET, name) })
		if i := slices.Index(values, value); err == nil && i >= 0 {
			return int32(i + 1), nil
		}
		return -1, nil
	}
}

// peerOf returns nil if the socket is not connected.
func peerOf(t *native.Thread, fd int32) unix.Sockaddr {
	sa, _ := posix.With(t, fd, end(unix.Getpeername).of)
	return sa
}
