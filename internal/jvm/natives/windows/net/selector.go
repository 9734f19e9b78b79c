//go:build windows

package net

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/socket"
)

// An event is struct epoll_event, as the library's default selector takes it on Windows too.
type event struct {
	events uint32
	socket windows.Handle
}

const (
	epollIn = 1 << iota
	epollUrgent
	epollOut
	epollError
	epollHangUp
)

var wepoll = native.Class("sun/nio/ch/WEPoll",
	native.Constant("eventSize()I", vm.Value(unsafe.Sizeof(event{}))),
	native.Constant("eventsOffset()I", vm.Value(unsafe.Offsetof(event{}.events))),
	native.Constant("dataOffset()I", vm.Value(unsafe.Offsetof(event{}.socket))),
	native.Func0("create()J", func(t *native.Thread) (int64, error) {
		set, err := win32.Get(t, socket.NewSet)
		if err != nil {
			return win32.Invalid, win32.IOException(err)
		}
		return win32.AdoptWith(t, set.Port, func(windows.Handle) error { return set.Close() }, set), nil
	}),
	native.Func4("ctl(JIJI)I", control),
	native.Func4("wait(JJII)I", awaitEvents),
	native.Proc1("close(J)V", func(t *native.Thread, set int64) error { return win32.IOException(win32.Close(t, set)) }),
)

// meanings gives the driver's events for each of epoll's.
var meanings = [...]struct {
	epoll  uint32
	driver socket.Events
}{
	{epollIn, socket.Readable}, {epollUrgent, socket.ReceiveUrgent}, {epollOut, socket.Writable},
	{epollError, socket.ConnectFailed}, {epollHangUp, socket.Abort},
}

func onSet(t *native.Thread, h int64, call func(win32.File, *socket.Set) error) error {
	return win32.Use(t, h, func(f win32.File) error {
		set, ok := f.State().(*socket.Set)
		if !ok {
			return windows.ERROR_INVALID_HANDLE
		}
		return call(f, set)
	})
}

// control is epoll_ctl, and returns 0 or one of C's numbers for an error.
func control(t *native.Thread, h int64, operation int32, fd int64, events int32) (errno int32, _ error) {
	const add, remove = 1, 3
	const noEntry, badDescriptor, exists = 2, 9, 17
	var wanted socket.Events
	for _, m := range meanings {
		if m.epoll&(uint32(events)|epollError|epollHangUp) != 0 {
			wanted |= m.driver
		}
	}
	err := onSet(t, h, func(f win32.File, set *socket.Set) error {
		s := windows.Handle(fd)
		switch has := set.Has(s); {
		case operation == add && has:
			errno = exists
		case operation != add && !has:
			errno = noEntry
		case operation == remove:
			set.Remove(s)
		default:
			return f.Also(fd, func(f win32.File) error {
				kept, ok := f.State().(*traits)
				if !ok {
					return windows.WSAENOTSOCK
				}
				return set.Put(s, kept.base, wanted, events < 0) // the sign is EPOLLONESHOT
			})
		}
		return nil
	})
	if err != nil {
		return badDescriptor, nil
	}
	return errno, nil
}

func awaitEvents(t *native.Thread, h, address int64, limit, millis int32) (int32, error) {
	var ready []socket.Ready
	err := onSet(t, h, func(f win32.File, set *socket.Set) error {
		return f.Interruptible(func() (err error) {
			ready, err = set.Wait(int(limit), native.Timeout(int64(millis)))
			return err
		}, set.Wake)
	})
	if err == windows.ERROR_OPERATION_ABORTED { // a wait may end early
		return 0, nil
	}
	events := unsafe.Slice((*event)(native.Pointer(address)), limit)
	for i, r := range ready {
		events[i] = event{socket: r.Socket}
		for _, m := range meanings {
			if r.Events&m.driver != 0 {
				events[i].events |= m.epoll
			}
		}
	}
	return int32(len(ready)), win32.IOException(err)
}

// The older selector, which -Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.WindowsSelectorProvider chooses.
var (
	subSelector = native.Class("sun/nio/ch/WindowsSelectorImpl$SubSelector", native.Func8("poll0(JI[I[I[IJJ)I", selectSockets))

	oldSelector = native.Class("sun/nio/ch/WindowsSelectorImpl",
		native.Proc2("setWakeupSocket0(I)V", func(t *native.Thread, _ native.Handle, fd int32) error {
			_, err := writeByte(t, fd, 1)
			return err
		}),
		native.Proc2("resetWakeupSocket0(I)V", func(t *native.Thread, _ native.Handle, fd int32) error {
			_, err := drain(t, fd)
			return err
		}),
	)
)

// A pollEntry is one of those that the older selector lists. The first is its own socket, for waking it.
type pollEntry struct {
	fd     int32
	events int16
}

// selectSockets is select: each array gets a count, and then that many sockets.
func selectSockets(t *native.Thread, _ native.Handle, address int64, count int32, readable, writable, exceptional native.Handle, millis, _ int64) (int32, error) {
	listed := unsafe.Slice((*pollEntry)(native.Pointer(address)), count)
	var entries []socket.Entry
	byBase := map[windows.Handle]pollEntry{}
	for _, p := range listed {
		if base, err := with(t, int64(p.fd), func(c conn) (windows.Handle, error) { return c.base, nil }); err == nil && p.events != 0 {
			entries, byBase[base] = append(entries, socket.Entry{Socket: base, Events: driverEvents(int32(p.events)) | socket.ReceiveUrgent}), p
		}
	}
	ready, err := with(t, int64(listed[0].fd), func(c conn) ([]socket.Entry, error) { return c.awaitAny(native.Timeout(millis), entries...) })
	report := func(array native.Handle, of int16, events socket.Events) {
		n := 0
		for _, r := range ready {
			if p := byBase[r.Socket]; r.Events&events != 0 && p.events&of != 0 {
				n++
				t.SetElement(array, n, vm.Int(p.fd))
			}
		}
		t.SetElement(array, 0, vm.Int(n))
	}
	report(readable, pollIn, socket.Readable&^socket.ConnectFailed)
	report(writable, pollOut|pollConnect, socket.Writable&^socket.ConnectFailed)
	report(exceptional, -1, socket.ReceiveUrgent|socket.ConnectFailed)
	return 0, win32.IOException(err)
}
