//go:build windows

package net

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
)

// The calls of asynchronous channels are overlapped, so the socket's mode means nothing to them.
// Each completes to the channel's port, in package nio, unless it fails at once.

var asynchronousSocket = native.Class("sun/nio/ch/WindowsAsynchronousSocketChannelImpl",
	native.Func5("connect0(JZLjava/net/InetAddress;IJ)I", func(t *native.Thread, fd int64, preferIPv6 bool, to native.Handle, port int32, overlapped int64) (int32, error) {
		sa, err := toSockaddr(t, to, port, preferIPv6)
		if err != nil {
			return 0, err
		}
		return begin(t, fd, overlapped, func(c conn, o *windows.Overlapped) error { return windows.ConnectEx(c.Handle, sa, nil, 0, nil, o) })
	}),
	native.Proc1("updateConnectContext(J)V", func(t *native.Thread, fd int64) error {
		return win32.IOException(use(t, fd, func(c conn) error {
			return windows.Setsockopt(c.Handle, windows.SOL_SOCKET, windows.SO_UPDATE_CONNECT_CONTEXT, nil, 0)
		}))
	}),
	native.Func4("read0(JIJJ)I", beginTransfer(func(s windows.Handle, first *windows.WSABuf, count uint32, o *windows.Overlapped) error {
		return windows.WSARecv(s, first, count, nil, new(uint32), o, nil)
	})),
	native.Func4("write0(JIJJ)I", beginTransfer(func(s windows.Handle, first *windows.WSABuf, count uint32, o *windows.Overlapped) error {
		return windows.WSASend(s, first, count, nil, 0, o, nil)
	})),
	native.Proc2("shutdown0(JI)V", shutdown),
	native.Proc1("closesocket0(J)V", closeSocket),
)

var asynchronousListener = native.Class("sun/nio/ch/WindowsAsynchronousServerSocketChannelImpl",
	native.Func4("accept0(JJJJ)I", func(t *native.Thread, listener, fd, overlapped, addresses int64) (int32, error) {
		const room = inet.SizeofSockaddr6 + 16 // for each end, as AcceptEx demands
		return begin(t, listener, overlapped, func(c conn, o *windows.Overlapped) error {
			return c.Also(fd, func(f win32.File) error {
				return windows.AcceptEx(c.Handle, f.Handle, (*byte)(native.Pointer(addresses)), 0, room, room, new(uint32), o)
			})
		})
	}),
	native.Proc2("updateAcceptContext(JJ)V", func(t *native.Thread, listener, fd int64) error {
		return win32.IOException(use(t, fd, func(c conn) error {
			return windows.Setsockopt(c.Handle, windows.SOL_SOCKET, windows.SO_UPDATE_ACCEPT_CONTEXT, (*byte)(unsafe.Pointer(&listener)), int32(unsafe.Sizeof(listener)))
		}))
	}),
	native.Proc1("closesocket0(J)V", closeSocket),
)

// begin returns the status Unavailable even if the call is done at once, since the port tells of it all the same.
func begin(t *native.Thread, fd, overlapped int64, call func(conn, *windows.Overlapped) error) (int32, error) {
	o := (*windows.Overlapped)(native.Pointer(overlapped))
	*o = windows.Overlapped{}
	switch err := use(t, fd, func(c conn) error { return c.Begin(func() error { return call(c, o) }) }); err {
	case nil, windows.ERROR_IO_PENDING:
		return channel.Unavailable, nil
	case windows.WSAESHUTDOWN:
		return channel.End, nil
	default:
		return 0, win32.IOException(err)
	}
}

func beginTransfer(move func(windows.Handle, *windows.WSABuf, uint32, *windows.Overlapped) error) func(*native.Thread, int64, int32, int64, int64) (int32, error) {
	return func(t *native.Thread, fd int64, count int32, vectors, overlapped int64) (int32, error) {
		return begin(t, fd, overlapped, func(c conn, o *windows.Overlapped) error {
			return move(c.Handle, (*windows.WSABuf)(native.Pointer(vectors)), uint32(count), o)
		})
	}
}
