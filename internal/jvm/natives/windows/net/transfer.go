//go:build windows

package net

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/socket"
)

var socketDispatcher = native.Class("sun/nio/ch/SocketDispatcher",
	native.Proc1("close0(I)V", func(t *native.Thread, fd int32) error { return closeSocket(t, int64(fd)) }),
).With(transfer(conn.read).natives("read"), transfer(conn.write).natives("write"))

// A transfer reads or writes a socket, and returns a count, a status or the exception to throw.
type transfer func(c conn, buffers ...[]byte) (int, error)

func (move transfer) natives(name string) []native.Method {
	return channel.Transfers(name, func(t *native.Thread, s native.Handle, buffers ...[]byte) (int, error) {
		n, err := with(t, number(t, s), func(c conn) (int, error) { return move(c, buffers...) })
		return n, win32.IOException(err)
	})
}

func vectors(buffers [][]byte) []windows.WSABuf {
	list := make([]windows.WSABuf, len(buffers))
	for i, b := range buffers {
		list[i] = windows.WSABuf{Len: uint32(len(b)), Buf: unsafe.SliceData(b)}
	}
	return list
}

func (c conn) receiveNow(flags uint32, buffers ...[]byte) (int, error) {
	var n uint32
	err := windows.WSARecv(c.Handle, &vectors(buffers)[0], uint32(len(buffers)), &n, &flags, nil, nil)
	return int(n), err
}

func (c conn) send(flags uint32, buffers ...[]byte) (int, error) {
	return c.retry(socket.Writable, func() (int, error) {
		var n uint32
		err := windows.WSASend(c.Handle, &vectors(buffers)[0], uint32(len(buffers)), &n, flags, nil, nil)
		return int(n), err
	})
}

func (c conn) read(buffers ...[]byte) (int, error) {
	n, err := c.retry(socket.Readable, func() (int, error) { return c.receiveNow(0, buffers...) })
	switch {
	case err == windows.WSAECONNRESET:
		return 0, vm.Throwf("sun/net/ConnectionResetException", "Connection reset")
	case n == 0 && err == nil, err == windows.WSAESHUTDOWN:
		return channel.End, nil
	}
	return n, err
}

// largestSend bounds what the system holds: while it has any room, it takes all that it is given.
const largestSend = 128 << 10

// cut divides buffers after n bytes.
func cut(buffers [][]byte, n int) (before, after [][]byte) {
	for i, b := range buffers {
		if n < len(b) {
			return append(buffers[:i:i], b[:n]), append([][]byte{b[n:]}, buffers[i+1:]...)
		}
		n -= len(b)
	}
	return buffers, nil
}

// write goes on until all is written or something stops it, and fails only if nothing was.
func (c conn) write(buffers ...[]byte) (total int, _ error) {
	for len(buffers) > 0 {
		some, _ := cut(buffers, largestSend)
		n, err := c.send(0, some...)
		switch {
		case total > 0 && err != vm.ErrHalted && (err != nil || n < 0):
			return total, nil
		case err == windows.WSAECONNRESET:
			return 0, vm.Throwf("java/io/IOException", "Connection reset by peer")
		case err != nil || n < 0:
			return n, err
		}
		total += n
		_, buffers = cut(buffers, n)
	}
	return total, nil
}

func discardUrgent(t *native.Thread, s native.Handle) (discarded bool, _ error) {
	err := use(t, number(t, s), func(c conn) error {
		for {
			n, err := c.receiveNow(windows.MSG_OOB, make([]byte, 8))
			if err == windows.WSAEWOULDBLOCK {
				return nil
			} else if n == 0 {
				return err
			}
			discarded = true
		}
	})
	return discarded, win32.IOException(err)
}

// What the library calls a pipe here is a pair of sockets.
var ioUtil = native.Class("sun/nio/ch/IOUtil",
	native.Constant("iovMax()I", 16),
	native.Constant("writevMax()J", math.MaxInt32),
	native.Proc2("configureBlocking("+descriptor+"Z)V", func(t *native.Thread, s native.Handle, blocking bool) error {
		return socketError(use(t, number(t, s), func(c conn) error {
			c.nonblocking.Store(!blocking)
			return nil
		}), "ioctlsocket")
	}),
	native.Func2("write1(IB)I", writeByte),
	native.Func1("drain(I)Z", drain),
).With(channel.DescriptorNumbers)

func writeByte(t *native.Thread, fd int32, b int8) (int32, error) {
	n, err := with(t, int64(fd), func(c conn) (int, error) { return c.send(0, []byte{byte(b)}) })
	return int32(n), win32.IOException(err)
}

// drain discards what has come, and reports whether there was any.
func drain(t *native.Thread, fd int32) (drained bool, _ error) {
	err := use(t, int64(fd), func(c conn) error {
		for piece := make([]byte, 16); ; {
			n, err := c.receiveNow(0, piece)
			if err == windows.WSAEWOULDBLOCK {
				return nil
			} else if drained = drained || n > 0; n < len(piece) {
				return err
			}
		}
	})
	return drained, win32.IOException(err)
}
