//go:build windows

package net

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/socket"
)

var datagramChannel = native.Class("sun/nio/ch/DatagramChannelImpl",
	native.Func5("receive0("+descriptor+"JIJZ)I", func(t *native.Thread, s native.Handle, data int64, n int32, from int64, connected bool) (int32, error) {
		got, err := with(t, number(t, s), func(c conn) (int, error) { return c.receiveDatagram(from, connected, native.Bytes(data, int(n))) })
		return int32(got), socketError(err, "receive")
	}),
	native.Func5("send0("+descriptor+"JIJI)I", func(t *native.Thread, s native.Handle, data int64, n int32, to int64, toSize int32) (int32, error) {
		put, err := with(t, number(t, s), func(c conn) (int, error) {
			return c.retry(socket.Writable, func() (int, error) {
				return sendTo.call(uintptr(c.Handle), uintptr(data), uintptr(n), 0, uintptr(to), uintptr(toSize))
			})
		})
		return int32(put), socketError(err, "sendto")
	}),
	native.Proc2("disconnect0("+descriptor+"Z)V", func(t *native.Thread, s native.Handle, v6 bool) error {
		var nowhere windows.Sockaddr = &windows.SockaddrInet4{}
		if v6 {
			nowhere = &windows.SockaddrInet6{}
		}
		return socketError(use(t, number(t, s), func(c conn) error {
			reportUnreachable(c.Handle, false)
			return windows.Connect(c.Handle, nowhere)
		}), "connect")
	}),
)

var datagramDispatcher = native.Class("sun/nio/ch/DatagramDispatcher").With(
	transfer(func(c conn, buffers ...[]byte) (int, error) {
		n, err := c.receiveDatagram(0, true, buffers...)
		if n == 0 && err == nil {
			return channel.End, nil
		}
		return n, err
	}).natives("read"),
	transfer(func(c conn, buffers ...[]byte) (int, error) {
		n, err := c.send(0, buffers...)
		return n, unreachable(err)
	}).natives("write"),
)

var sendTo = winsock("sendto")

// receiveDatagram puts the sender at an address, unless that is 0. It drops what does not fit.
func (c conn) receiveDatagram(from int64, connected bool, buffers ...[]byte) (int, error) {
	return c.retry(socket.Readable, func() (room int, _ error) {
		var size *int32
		if from != 0 {
			size = new(int32(inet.SizeofSockaddr6))
		}
		var n uint32
		switch err := windows.WSARecvFrom(c.Handle, &vectors(buffers)[0], uint32(len(buffers)), &n, new(uint32), (*windows.RawSockaddrAny)(native.Pointer(from)), size, nil, nil); {
		case err == windows.WSAEMSGSIZE:
			for _, b := range buffers {
				room += len(b)
			}
			return room, nil
		case err == windows.WSAECONNRESET && !connected: // from when it was
			return 0, windows.WSAEWOULDBLOCK
		default:
			return int(n), unreachable(err)
		}
	})
}

// unreachable tells that an earlier datagram found nobody listening.
func unreachable(err error) error {
	if err == windows.WSAECONNRESET {
		return vm.Throwf("java/net/PortUnreachableException", "")
	}
	return err
}

// reportUnreachable says whether that is to be told, which Java wants only of a connected socket.
func reportUnreachable(s windows.Handle, on bool) {
	_ = windows.WSAIoctl(s, windows.SIO_UDP_CONNRESET, (*byte)(unsafe.Pointer(new(vm.Bool(on).Int()))), 4, nil, 0, new(uint32), nil, 0) // receiving copes with either
}

// The options of ws2ipdef.h that package windows lacks.
const (
	addSourceMembership, dropSourceMembership = 15, 16
	blockSource4, unblockSource4              = 17, 18
	blockSource6, unblockSource6              = 43, 44
	joinSourceGroup, leaveSourceGroup         = 45, 46
)

var multicast = inet.Multicast{
	Join4:       inet.Toggle{windows.IP_ADD_MEMBERSHIP, windows.IP_DROP_MEMBERSHIP},
	JoinSource4: inet.Toggle{addSourceMembership, dropSourceMembership},
	Block4:      inet.Toggle{blockSource4, unblockSource4},
	Join6:       inet.Toggle{windows.IPV6_JOIN_GROUP, windows.IPV6_LEAVE_GROUP},
	JoinSource6: inet.Toggle{joinSourceGroup, leaveSourceGroup},
	Block6:      inet.Toggle{blockSource6, unblockSource6},
	Interface4:  windows.IP_MULTICAST_IF, Interface6: windows.IPV6_MULTICAST_IF, Family6: windows.AF_INET6, SourceFirst: true,
	Set: func(t *native.Thread, s native.Handle, level, name int, value []byte, optional bool) (int32, error) {
		err := use(t, number(t, s), func(c conn) error {
			return windows.Setsockopt(c.Handle, int32(level), int32(name), &value[0], int32(len(value)))
		})
		if optional && (err == windows.WSAENOPROTOOPT || err == windows.WSAEOPNOTSUPP) {
			return channel.Unavailable, nil
		}
		return 0, socketError(err, "setsockopt")
	},
	Get: func(t *native.Thread, s native.Handle, level, name int) (int32, error) {
		return option{int32(level), int32(name)}.read(t, int32(number(t, s)))
	},
}
