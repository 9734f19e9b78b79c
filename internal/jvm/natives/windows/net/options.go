//go:build windows

package net

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var options = native.Class("sun/nio/ch/Net",
	native.Func4("getIntOption0("+descriptor+"ZII)I", func(t *native.Thread, s native.Handle, _ bool, level, name int32) (int32, error) {
		return option{level, name}.read(t, int32(number(t, s)))
	}),
	native.Proc6("setIntOption0("+descriptor+"ZIIIZ)V", func(t *native.Thread, s native.Handle, _ bool, level, name, value int32, _ bool) error {
		return option{level, name}.write(t, int32(number(t, s)), value)
	}),
)

type option struct{ level, name int32 }

var (
	lingering        = option{windows.SOL_SOCKET, windows.SO_LINGER}
	reuseAddress     = option{windows.SOL_SOCKET, windows.SO_REUSEADDR}
	exclusiveAddress = option{windows.SOL_SOCKET, ^windows.SO_REUSEADDR}
	pendingError     = option{windows.SOL_SOCKET, 0x1007}
	typeOfService    = option{windows.IPPROTO_IP, windows.IP_TOS}
	trafficClass     = option{windows.IPPROTO_IPV6, 39}
	dontFragment4    = option{windows.IPPROTO_IP, 14}
	dontFragment6    = option{windows.IPPROTO_IPV6, 14}
	keepIdle         = option{windows.IPPROTO_TCP, windows.TCP_KEEPIDLE}
	keepInterval     = option{windows.IPPROTO_TCP, windows.TCP_KEEPINTVL}
	keepCount        = option{windows.IPPROTO_TCP, windows.TCP_KEEPCNT}
)

// get and set convert struct linger, whose halves are a switch and a time, to Java's one number.
// The class of traffic is a hint, which Windows does not take from a program.
func (o option) get(s windows.Handle) (value int32, _ error) {
	err := windows.Getsockopt(s, o.level, o.name, (*byte)(unsafe.Pointer(&value)), new(int32(unsafe.Sizeof(value))))
	switch {
	case o == trafficClass, o == typeOfService && (err == windows.WSAENOPROTOOPT || err == windows.WSAEINVAL):
		return 0, nil
	case o == lingering && uint16(value) == 0:
		return -1, err
	case o == lingering:
		return int32(uint32(value) >> 16), err
	}
	return value, err
}

func (o option) set(s windows.Handle, value int32) error {
	switch {
	case o == trafficClass:
		return nil
	case o == lingering && value < 0:
		value = 0
	case o == lingering:
		value = value<<16 | 1
	case o == reuseAddress:
		if exclusive, _ := exclusiveAddress.get(s); exclusive != 0 { // which forbids it
			return nil
		}
	}
	err := windows.SetsockoptInt(s, int(o.level), int(o.name), int(value))
	if o == typeOfService && (err == windows.WSAENOPROTOOPT || err == windows.WSAEINVAL) {
		return nil
	}
	return err
}

func (o option) read(t *native.Thread, fd int32) (int32, error) {
	value, err := with(t, int64(fd), func(c conn) (int32, error) { return o.get(c.Handle) })
	return value, socketError(err, "getsockopt")
}

func (o option) write(t *native.Thread, fd, value int32) error {
	return socketError(use(t, int64(fd), func(c conn) error { return o.set(c.Handle, value) }), "setsockopt")
}

var extendedOptions = native.Class("jdk/net/WindowsSocketOptions",
	native.Func0("keepAliveOptionsSupported0()Z", func(t *native.Thread) (bool, error) { return win32.Get(t, keepsAlive) }),
	native.Func2("getIpDontFragment0(IZ)Z", func(t *native.Thread, fd int32, v6 bool) (bool, error) {
		on, err := dontFragment(v6).read(t, fd)
		return on != 0, err
	}),
	native.Proc3("setIpDontFragment0(IZZ)V", func(t *native.Thread, fd int32, on, v6 bool) error {
		return dontFragment(v6).write(t, fd, vm.Bool(on).Int())
	}),
).With(keepIdle.natives("Time"), keepInterval.natives("Intvl"), keepCount.natives("Probes"))

func (o option) natives(name string) []native.Method {
	return []native.Method{native.Func1("getTcpKeepAlive"+name+"0(I)I", o.read), native.Proc2("setTcpKeepAlive"+name+"0(II)V", o.write)}
}

func dontFragment(v6 bool) option {
	if v6 {
		return dontFragment6
	}
	return dontFragment4
}

func keepsAlive() (bool, error) {
	s, err := openSocket(windows.AF_INET, windows.SOCK_STREAM)
	if err != nil {
		return false, nil
	}
	defer windows.Closesocket(s) //nolint:errcheck // it was never used
	return !slices.ContainsFunc([]option{keepIdle, keepInterval, keepCount}, func(o option) bool {
		_, err := o.get(s)
		return err != nil
	}), nil
}
