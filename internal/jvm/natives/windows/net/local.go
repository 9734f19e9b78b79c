//go:build windows

package net

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/inet"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/platform/socket"
)

var unixSockets = native.Class("sun/nio/ch/UnixDomainSockets",
	native.Func0("init()Z", func(t *native.Thread) (bool, error) {
		return win32.Get(t, func() (bool, error) { return localSocketsWork(), nil })
	}),
	native.Func0("socket0()I", func(t *native.Thread) (int32, error) {
		fd, err := adopt(t, false, func() (windows.Handle, error) { return openSocket(windows.AF_UNIX, windows.SOCK_STREAM) })
		return fd, socketError(err, "socket")
	}),
	native.Proc2("bind0("+descriptor+"[B)V", func(t *native.Thread, s, path native.Handle) error {
		name, err := inet.LocalName(t, path)
		if err != nil {
			return err
		}
		return socketError(use(t, number(t, s), func(c conn) error { return windows.Bind(c.Handle, &windows.SockaddrUnix{Name: name}) }), "bind")
	}),
	native.Func2("connect0("+descriptor+"[B)I", func(t *native.Thread, s, path native.Handle) (int32, error) {
		name, err := inet.LocalName(t, path)
		if err != nil {
			return 0, err
		}
		return connect(t, s, &windows.SockaddrUnix{Name: name})
	}),
	native.Func3("accept0("+descriptor+descriptor+"[Ljava/lang/Object;)I", acceptor(newLocalPath)),
	native.Func1("localAddress0("+descriptor+")[B", func(t *native.Thread, s native.Handle) (native.Handle, error) {
		sa, err := localEnd.of(t, s)
		if err != nil {
			return native.Null, err
		}
		return newLocalPath(t, sa)
	}),
)

func newLocalPath(t *native.Thread, sa windows.Sockaddr) (native.Handle, error) {
	if local, ok := sa.(*windows.SockaddrUnix); ok {
		return inet.NewLocalPath(t, local.Name)
	}
	return inet.NewLocalPath(t, "")
}

// localSocketsWork tries what the library does to open a selector. If told no, it uses TCP
// for that. If told yes, it recovers only from a failure to open or to bind.
func localSocketsWork() bool {
	path := filepath.Join(os.TempDir(), "tenure-"+rand.Text()[:8])
	if len(path) >= windows.UNIX_PATH_MAX { // the library cannot bind there either, but a program may elsewhere
		return supports(windows.AF_UNIX)
	}
	defer os.Remove(path)
	return rehearse(windows.AF_UNIX, &windows.SockaddrUnix{Name: path}) == nil
}

// rehearse listens at an address, connects to it and accepts. It then sends a byte, of which a selector must hear.
func rehearse(family int32, at windows.Sockaddr) (err error) {
	const patience = 2 * time.Second
	var listener, client windows.Handle
	for _, s := range []*windows.Handle{&listener, &client} {
		if *s, err = openSocket(family, windows.SOCK_STREAM); err != nil {
			return err
		}
		defer windows.Closesocket(*s) //nolint:errcheck // it is open
		if err := setNonblocking(*s, true); err != nil {
			return err
		}
	}
	await := func(s windows.Handle, events socket.Events) error {
		return lateIfNone(socket.NewRequest(patience, socket.Entry{Socket: socket.Base(s), Events: events}).Run())
	}
	if err := errors.Join(windows.Bind(listener, at), windows.Listen(listener, 1)); err != nil {
		return err
	}
	if at, err = localEnd.ask(listener); err != nil {
		return err
	}
	if err = startConnecting(client, at); err == windows.WSAEWOULDBLOCK {
		err = await(client, socket.Writable)
	}
	if err != nil {
		return err
	}
	if err := await(listener, socket.Readable); err != nil {
		return err
	}
	accepted, err := acceptWaiting(listener, new(windows.RawSockaddrAny))
	if err != nil {
		return err
	}
	server := windows.Handle(accepted)
	defer windows.Closesocket(server) //nolint:errcheck // it is open
	set, err := socket.NewSet()
	if err != nil {
		return err
	}
	defer set.Close()
	if err := errors.Join(setNonblocking(server, true), set.Put(server, socket.Base(server), socket.Receive, false),
		windows.WSASend(client, &windows.WSABuf{Len: 1, Buf: new(byte)}, 1, new(uint32), 0, nil, nil)); err != nil {
		return err
	}
	return lateIfNone(set.Wait(1, patience))
}

func lateIfNone[T any](ready []T, err error) error {
	if err == nil && len(ready) == 0 {
		return windows.WSAETIMEDOUT
	}
	return err
}
