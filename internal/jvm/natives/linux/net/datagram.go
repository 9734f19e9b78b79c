//go:build linux

package net

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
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

var multicast = native.Class("sun/nio/ch/Net",
	native.Func5("joinOrDrop4(Z"+descriptor+"III)I", func(t *native.Thread, join bool, socket native.Handle, group, via, source int32) (int32, error) {
		if source == 0 {
			return toggle{unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP}.set4(t, socket, join, group, via, 0)
		}
		return toggle{unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP}.set4(t, socket, join, group, via, source)
	}),
	native.Func5("blockOrUnblock4(Z"+descriptor+"III)I", func(t *native.Thread, block bool, socket native.Handle, group, via, source int32) (int32, error) {
		return toggle{unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE}.set4(t, socket, block, group, via, source)
	}),
	native.Func5("joinOrDrop6(Z"+descriptor+"[BI[B)I", func(t *native.Thread, join bool, socket, group native.Handle, via int32, source native.Handle) (int32, error) {
		if source == native.Null {
			request := binary.NativeEndian.AppendUint32(vm.CopyOut[byte](t, group), uint32(via)) // ipv6_mreq
			return toggle{unix.IPV6_ADD_MEMBERSHIP, unix.IPV6_DROP_MEMBERSHIP}.set(t, socket, join, unix.IPPROTO_IPV6, request)
		}
		return toggle{unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP}.set6(t, socket, join, group, via, source)
	}),
	native.Func5("blockOrUnblock6(Z"+descriptor+"[BI[B)I", func(t *native.Thread, block bool, socket, group native.Handle, via int32, source native.Handle) (int32, error) {
		return toggle{unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE}.set6(t, socket, block, group, via, source)
	}),
	native.Proc2("setInterface4("+descriptor+"I)V", func(t *native.Thread, socket native.Handle, ip int32) error {
		return do(t, socket, func(host int) error {
			return unix.SetsockoptInet4Addr(host, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, octets(ip))
		})
	}),
	native.Func1("getInterface4("+descriptor+")I", func(t *native.Thread, socket native.Handle) (int32, error) {
		return onSocket(t, socket, func(f posix.File) (int32, error) {
			ip, err := unix.GetsockoptInet4Addr(f.Host, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
			return int32(binary.BigEndian.Uint32(ip[:])), err
		})
	}),
	native.Proc2("setInterface6("+descriptor+"I)V", func(t *native.Thread, socket native.Handle, index int32) error {
		return do(t, socket, func(host int) error {
			return unix.SetsockoptInt(host, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(index))
		})
	}),
	native.Func1("getInterface6("+descriptor+")I", func(t *native.Thread, socket native.Handle) (int32, error) {
		return status(t, socket, func(f posix.File) (int, error) {
			return unix.GetsockoptInt(f.Host, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
		})
	}),
)

// A toggle is a pair of options, of which the second undoes the first.
type toggle struct{ on, off int }

// set returns the status Unavailable if the system lacks the option.
func (g toggle) set(t *native.Thread, socket native.Handle, on bool, level int, request []byte) (int32, error) {
	name := g.off
	if on {
		name = g.on
	}
	return status(t, socket, func(f posix.File) (int, error) {
		err := unix.SetsockoptString(f.Host, level, name, string(request))
		if on && (err == unix.ENOPROTOOPT || err == unix.EOPNOTSUPP) {
			return posix.Unavailable, nil
		}
		return 0, err
	})
}

// set4 passes an ip_mreq_source, which without a source is an ip_mreqn.
func (g toggle) set4(t *native.Thread, socket native.Handle, on bool, group, via, source int32) (int32, error) {
	var request []byte
	for _, ip := range []int32{group, via, source} {
		request = binary.BigEndian.AppendUint32(request, uint32(ip))
	}
	return g.set(t, socket, on, unix.IPPROTO_IP, request)
}

// set6 passes a group_source_req.
func (g toggle) set6(t *native.Thread, socket native.Handle, on bool, group native.Handle, via int32, source native.Handle) (int32, error) {
	const storage = 128 // the size of sockaddr_storage
	request := append(binary.NativeEndian.AppendUint32(nil, uint32(via)), 0, 0, 0, 0)
	for _, ip := range []native.Handle{group, source} {
		var sa [storage]byte
		binary.NativeEndian.PutUint16(sa[:], unix.AF_INET6)
		copy(sa[unsafe.Offsetof(unix.RawSockaddrInet6{}.Addr):], vm.CopyOut[byte](t, ip))
		request = append(request, sa[:]...)
	}
	return g.set(t, socket, on, unix.IPPROTO_IPV6, request)
}
