//go:build linux

package net

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var datagramChannel = native.Class("sun/nio/ch/DatagramChannelImpl",
	native.Func5("receive0("+descriptor+"JIJZ)I", func(t *native.Thread, socket native.Handle, data int64, n int32, from int64, connected bool) (int32, error) {
		return status(t, socket, func(f posix.File) (int, error) {
			for {
				got, err := receive(f, native.Bytes(from, unix.SizeofSockaddrInet6), native.Bytes(data, int(n)))
				if err != unix.ECONNREFUSED || connected {
					return got, unreachable(err)
				}
			}
		})
	}),
	native.Func5("send0("+descriptor+"JIJI)I", func(t *native.Thread, socket native.Handle, data int64, n int32, to int64, toSize int32) (int32, error) {
		return status(t, socket, func(f posix.File) (int, error) {
			return send(f, native.Bytes(to, int(toSize)), native.Bytes(data, int(n)))
		})
	}),
	native.Proc2("disconnect0("+descriptor+"Z)V", func(t *native.Thread, socket native.Handle, _ bool) error {
		return do(t, socket, func(host int) error {
			nowhere := unix.RawSockaddrInet6{Family: unix.AF_UNSPEC}
			_, err := posix.Result(unix.Syscall(unix.SYS_CONNECT, uintptr(host), uintptr(unsafe.Pointer(&nowhere)), unsafe.Sizeof(nowhere)))
			return err
		})
	}),
)

var datagramDispatcher = native.Class("sun/nio/ch/DatagramDispatcher",
	native.Proc2("dup0("+descriptor+descriptor+")V", posix.Dup),
).With(
	posix.Transfer(func(f posix.File, b ...[]byte) (int, error) {
		n, err := receive(f, nil, b...)
		return posix.ReadStatus(n, unreachable(err))
	}).Bind("read"),
	posix.Transfer(func(f posix.File, b ...[]byte) (int, error) { return posix.Status(send(f, nil, b...)) }).Bind("write"),
)

func receive(f posix.File, from []byte, buffers ...[]byte) (int, error) {
	return f.Retry(unix.POLLIN, func() (int, error) { return f.Message(unix.SYS_RECVMSG, from, buffers...) })
}

func send(f posix.File, to []byte, buffers ...[]byte) (int, error) {
	n, err := f.Retry(unix.POLLOUT, func() (int, error) { return f.Message(unix.SYS_SENDMSG, to, buffers...) })
	return n, unreachable(err)
}

// unreachable tells that an earlier datagram found nobody listening.
func unreachable(err error) error {
	if err == unix.ECONNREFUSED {
		return vm.Throwf("java/net/PortUnreachableException", "")
	}
	return err
}

var multicast = inet.Multicast{
	Join4:       inet.Toggle{unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP},
	JoinSource4: inet.Toggle{unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP},
	Block4:      inet.Toggle{unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE},
	Join6:       inet.Toggle{unix.IPV6_ADD_MEMBERSHIP, unix.IPV6_DROP_MEMBERSHIP},
	JoinSource6: inet.Toggle{unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP},
	Block6:      inet.Toggle{unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE},
	Interface4:  unix.IP_MULTICAST_IF, Interface6: unix.IPV6_MULTICAST_IF, Family6: unix.AF_INET6,
	Set: func(t *native.Thread, socket native.Handle, level, name int, value []byte, optional bool) (int32, error) {
		return status(t, socket, func(f posix.File) (int, error) {
			err := unix.SetsockoptString(f.Host, level, name, string(value))
			if optional && (err == unix.ENOPROTOOPT || err == unix.EOPNOTSUPP) {
				return channel.Unavailable, nil
			}
			return 0, err
		})
	},
	Get: func(t *native.Thread, socket native.Handle, level, name int) (int32, error) {
		return status(t, socket, func(f posix.File) (int, error) { return unix.GetsockoptInt(f.Host, level, name) })
	},
}
