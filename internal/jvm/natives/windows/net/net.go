//go:build windows

// Package net has the natives of sockets, selectors, names and network
// interfaces (java.net, sun.nio.ch and jdk.net).
//
// To the system no socket blocks. One that blocks for Java waits in a request to the
// driver, which is cancelled if the socket is closed, the VM halts or the host gives up.
// Package net of Go's library has started Winsock.
package net

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
	"github.com/tenure/tenure/internal/platform/socket"
)

// Sets are the package's natives.
var Sets = slices.Concat([]native.Set{
	sockets, socketDispatcher, ioUtil, datagramChannel, datagramDispatcher, unixSockets, asynchronousSocket, asynchronousListener,
	options, multicast.Natives(), extendedOptions, wepoll, subSelector, oldSelector, proxySelector, resolverConfiguration,
	// Told that Windows' zones cannot be asked, the library trusts no site with the user's credentials.
	native.Class("sun/net/www/protocol/http/ntlm/NTLMAuthentication", native.Constant("isTrustedSiteAvailable()Z", no)),
}, system.Sets())

const (
	socketException = "java/net/SocketException"
	descriptor      = "Ljava/io/FileDescriptor;"
)

var (
	yes = vm.Bool(true)
	no  = vm.Bool(false)
)

// A function is one of Winsock's that fails with -1.
type function struct{ *windows.LazyProc }

func winsock(name string) function { return function{dll.Function("ws2_32.dll", name)} }

//go:uintptrescapes
func (f function) call(arguments ...uintptr) (int, error) {
	result, _, err := f.Call(arguments...)
	if int32(result) == -1 {
		return 0, err
	}
	return int(int32(result)), nil
}

// familiar returns the exception for an error, and the words that java has for it on every system, if any.
func familiar(errno windows.Errno) (class, words string) {
	switch errno {
	case windows.WSAEADDRINUSE:
		return "java/net/BindException", "Address already in use"
	case windows.WSAEADDRNOTAVAIL:
		return "java/net/BindException", "Cannot assign requested address"
	case windows.WSAECONNREFUSED:
		return "java/net/ConnectException", "Connection refused"
	case windows.WSAETIMEDOUT:
		return "java/net/ConnectException", "Connection timed out"
	case windows.WSAEHOSTUNREACH:
		return "java/net/NoRouteToHostException", "No route to host"
	case windows.WSAEACCES:
		words = "Permission denied"
	case windows.WSAEAFNOSUPPORT:
		words = "Address family not supported by protocol family"
	case windows.WSAECONNABORTED:
		words = "Software caused connection abort"
	case windows.WSAECONNRESET:
		words = "Connection reset by peer"
	case windows.WSAEINVAL:
		words = "Invalid argument"
	case windows.WSAEMSGSIZE:
		words = "The message is larger than the maximum supported by the underlying transport"
	case windows.WSAENETUNREACH:
		words = "Network is unreachable"
	case windows.WSAENOTCONN:
		words = "Socket is not connected"
	case windows.ERROR_INVALID_HANDLE, windows.ERROR_OPERATION_ABORTED:
		words = "Socket closed"
	}
	return socketException, words
}

// socketError turns an error of the system into the exception that suits it, and names the call
// that failed. Nil and other errors stay as they are.
func socketError(err error, call string) error {
	errno := win32.Errno(err)
	if errno == 0 {
		return err
	}
	class, words := familiar(errno)
	return vm.Throwf(class, "%s: %s", cmp.Or(words, win32.Text(errno)), call)
}

// traits are what the VM keeps of a socket.
type traits struct {
	base        windows.Handle
	datagram    bool
	nonblocking atomic.Bool   // for Java
	gone        chan struct{} // closed after the socket
}

// A conn is a socket that a thread is using, in the blocked state.
type conn struct {
	win32.File
	*traits
}

var ioctlSocket = winsock("ioctlsocket")

func setNonblocking(s windows.Handle, on bool) error {
	const fionbio = 0x8004667e
	_, err := ioctlSocket.call(uintptr(s), fionbio, uintptr(unsafe.Pointer(new(vm.Bool(on).Int()))))
	return err
}

// adopt gives the VM the socket that open makes, and returns Java's number for it.
func adopt(t *native.Thread, datagram bool, open func() (windows.Handle, error)) (int32, error) {
	kept := &traits{datagram: datagram, gone: make(chan struct{})}
	s, err := win32.Get(t, func() (windows.Handle, error) {
		s, err := open()
		if err != nil {
			return s, err
		}
		if kept.base, err = socket.Base(s), setNonblocking(s, true); err != nil {
			_ = windows.Closesocket(s)
		}
		return s, err
	})
	if err != nil {
		return -1, err
	}
	return int32(win32.AdoptWith(t, s, kept.close, kept)), nil
}

// close lingers if Java has asked for that.
func (k *traits) close(s windows.Handle) error {
	defer close(k.gone)
	err := windows.Closesocket(s)
	if err == windows.WSAEWOULDBLOCK {
		if k.nonblocking.Load() {
			_ = lingering.set(s, -1)
		}
		_ = setNonblocking(s, false)
		err = windows.Closesocket(s)
	}
	return err
}

// closeSocket returns once the threads that use the socket have left it, so that its port is free.
func closeSocket(t *native.Thread, fd int64) error {
	kept, err := with(t, fd, func(c conn) (*traits, error) { return c.traits, nil })
	if err == nil {
		err = win32.Close(t, fd)
	}
	if err != nil {
		return win32.IOException(err)
	}
	t.Blocking(func() { <-kept.gone })
	return nil
}

// with runs call on the socket that Java knows by a number.
func with[R any](t *native.Thread, fd int64, call func(conn) (R, error)) (R, error) {
	return win32.With(t, fd, func(f win32.File) (none R, _ error) {
		kept, ok := f.State().(*traits)
		if !ok {
			return none, windows.WSAENOTSOCK
		}
		return call(conn{f, kept})
	})
}

// use is with for a call without a result.
func use(t *native.Thread, fd int64, call func(conn) error) error {
	_, err := with(t, fd, func(c conn) (struct{}, error) { return struct{}{}, call(c) })
	return err
}

// number returns the socket in a FileDescriptor.
func number(t *native.Thread, descriptor native.Handle) int64 {
	return int64(channel.Number(t, descriptor))
}

// await returns the events that came, or none if the time ran out.
func (c conn) await(events socket.Events, timeout time.Duration) (socket.Events, error) {
	ready, err := c.awaitAny(timeout, socket.Entry{Socket: c.base, Events: events})
	if len(ready) == 0 {
		return 0, err
	}
	return ready[0].Events, nil
}

func (c conn) awaitAny(timeout time.Duration, entries ...socket.Entry) (ready []socket.Entry, err error) {
	r := socket.NewRequest(timeout, entries...)
	err = c.Interruptible(func() error {
		ready, err = r.Run()
		return err
	}, r.Cancel)
	return ready, err
}

// retry repeats a call as the socket gets ready for it, unless Java does not want it to block.
// Then it returns the status Unavailable.
func (c conn) retry(events socket.Events, call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != windows.WSAEWOULDBLOCK {
			return n, err
		}
		if c.nonblocking.Load() {
			return channel.Unavailable, nil
		}
		if _, err := c.await(events, vm.Forever); err != nil {
			return 0, err
		}
	}
}
