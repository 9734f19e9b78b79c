//go:build linux

package net

import (
	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var options = native.Class("sun/nio/ch/Net",
	native.Func4("getIntOption0("+descriptor+"ZII)I", func(t *native.Thread, socket native.Handle, convert bool, level, name int32) (int32, error) {
		n, err := posix.With(t, posix.Number(t, socket), func(f posix.File) (int, error) { return option{int(level), int(name)}.get(f.Host, convert) })
		return int32(n), posix.Throw(socketException, err)
	}),
	native.Proc6("setIntOption0("+descriptor+"ZIIIZ)V", func(t *native.Thread, socket native.Handle, convert bool, level, name, value int32, _ bool) error {
		return posix.Throw(socketException, posix.Use(t, posix.Number(t, socket), func(f posix.File) error {
			return option{int(level), int(name)}.set(f.Host, convert, int(value))
		}))
	}),
)

type option struct{ level, name int }

// get converts, if asked, from Linux's meaning of a value to Java's.
func (o option) get(host int, convert bool) (int, error) {
	if o == (option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		linger, err := unix.GetsockoptLinger(host, o.level, o.name)
		if err != nil || linger.Onoff == 0 {
			return -1, err
		}
		return int(linger.Linger), nil
	}
	n, err := unix.GetsockoptInt(host, o.level, o.name)
	if convert && o.level == unix.SOL_SOCKET && (o.name == unix.SO_SNDBUF || o.name == unix.SO_RCVBUF) {
		n /= 2 // Linux doubles what it is asked for
	}
	return n, err
}

func (o option) set(host int, convert bool, value int) error {
	switch {
	case o == option{unix.SOL_SOCKET, unix.SO_LINGER}:
		var linger unix.Linger
		if value >= 0 {
			linger = unix.Linger{Onoff: 1, Linger: int32(value)}
		}
		return unix.SetsockoptLinger(host, o.level, o.name, &linger)
	case convert && o == option{unix.IPPROTO_IP, unix.IP_TOS}:
		value &= 0xfe // the lowest bit must be zero (RFC 1349)
	case convert && o == option{unix.SOL_SOCKET, unix.SO_RCVBUF}:
		value = max(value, 1024) // less would drop even small datagrams
	}
	return unix.SetsockoptInt(host, o.level, o.name, value)
}

var (
	quickAck      = option{unix.IPPROTO_TCP, unix.TCP_QUICKACK}
	keepIdle      = option{unix.IPPROTO_TCP, unix.TCP_KEEPIDLE}
	keepInterval  = option{unix.IPPROTO_TCP, unix.TCP_KEEPINTVL}
	keepCount     = option{unix.IPPROTO_TCP, unix.TCP_KEEPCNT}
	incomingQueue = option{unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID}
)

var linuxOptions = native.Class("jdk/net/LinuxSocketOptions",
	native.Func0("keepAliveOptionsSupported0()Z", keepIdle.supported),
	native.Func1("getTcpKeepAliveTime0(I)I", keepIdle.read),
	native.Proc2("setTcpKeepAliveTime0(II)V", keepIdle.write),
	native.Func1("getTcpKeepAliveIntvl0(I)I", keepInterval.read),
	native.Proc2("setTcpKeepAliveIntvl0(II)V", keepInterval.write),
	native.Func1("getTcpKeepAliveProbes0(I)I", keepCount.read),
	native.Proc2("setTcpKeepAliveProbes0(II)V", keepCount.write),
	native.Func0("incomingNapiIdSupported0()Z", incomingQueue.supported),
	native.Func1("getIncomingNapiId0(I)I", incomingQueue.read),
	native.Func0("quickAckSupported0()Z", quickAck.supported),
	native.Func1("getQuickAck0(I)Z", func(t *native.Thread, fd int32) (bool, error) {
		n, err := quickAck.read(t, fd)
		return n != 0, err
	}),
	native.Proc2("setQuickAck0(IZ)V", func(t *native.Thread, fd int32, on bool) error { return quickAck.write(t, fd, vm.Bool(on).Int()) }),
	native.Func2("getIpDontFragment0(IZ)Z", func(t *native.Thread, fd int32, v6 bool) (bool, error) {
		n, err := discovery(v6).read(t, fd)
		return n == unix.IP_PMTUDISC_DO, err
	}),
	native.Proc3("setIpDontFragment0(IZZ)V", setDontFragment),
	native.Func1("getSoPeerCred0(I)J", peerCredentials),
)

func (o option) supported(*native.Thread) (bool, error) {
	host, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false, nil
	}
	defer unix.Close(host)
	_, err = o.get(host, false)
	return err != unix.ENOPROTOOPT, nil
}

func extendedError(err error) error {
	if err == unix.ENOPROTOOPT {
		return vm.Throwf("java/lang/UnsupportedOperationException", "unsupported socket option")
	}
	return posix.Throw(socketException, err)
}

func (o option) read(t *native.Thread, fd int32) (int32, error) {
	n, err := posix.With(t, fd, func(f posix.File) (int, error) { return o.get(f.Host, false) })
	return int32(n), extendedError(err)
}

func (o option) write(t *native.Thread, fd, value int32) error {
	return extendedError(posix.Use(t, fd, func(f posix.File) error { return o.set(f.Host, false, int(value)) }))
}

// discovery is the option that says whether datagrams may be fragmented.
func discovery(v6 bool) option {
	if v6 {
		return option{unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER}
	}
	return option{unix.IPPROTO_IP, unix.IP_MTU_DISCOVER}
}

// setDontFragment also covers the IPv4 traffic of an IPv6 socket.
func setDontFragment(t *native.Thread, fd int32, on, v6 bool) error {
	value := int32(unix.IP_PMTUDISC_DONT)
	if on {
		value = unix.IP_PMTUDISC_DO
	}
	if err := discovery(v6).write(t, fd, value); err != nil || !v6 {
		return err
	}
	return discovery(false).write(t, fd, value)
}

// peerCredentials returns the user in the high half, and the group in the low.
func peerCredentials(t *native.Thread, fd int32) (int64, error) {
	peer, err := posix.With(t, fd, func(f posix.File) (*unix.Ucred, error) {
		return unix.GetsockoptUcred(f.Host, unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	if err == nil && int32(peer.Uid) == -1 {
		err = unix.ENOTCONN
	}
	if err != nil {
		return 0, extendedError(err)
	}
	return int64(peer.Uid)<<32 | int64(peer.Gid), nil
}
