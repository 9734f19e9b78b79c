//go:build windows

package nio

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var watching = native.Class(dispatcher,
	native.Func2("CreateEvent(ZZ)J", func(t *native.Thread, manual, set bool) (int64, error) {
		return create(t, func() (windows.Handle, error) {
			return windows.CreateEvent(nil, uint32(vm.Bool(manual)), uint32(vm.Bool(set)), nil)
		})
	}),
	native.Func3("CreateIoCompletionPort(JJJ)J", func(t *native.Thread, h, port, key int64) (int64, error) {
		port, err := associate(t, h, port, key)
		return port, windowsException(t, err)
	}),
	native.Proc2("GetQueuedCompletionStatus0(J"+nested+"CompletionStatus;)V", func(t *native.Thread, port int64, into native.Handle) error {
		_, err := dequeue(t, port, into)
		return windowsException(t, err)
	}),
	native.Proc2("PostQueuedCompletionStatus(JJ)V", func(t *native.Thread, port, key int64) error { return windowsException(t, post(t, port, key)) }),
	native.Proc7("ReadDirectoryChangesW(JJIZIJJ)V", func(t *native.Thread, folder, into int64, n int32, subtree bool, filter int32, count, overlapped int64) error {
		return windowsException(t, begin(t, folder, func(f win32.File) error {
			return windows.ReadDirectoryChanges(f.Handle, at[byte](into), uint32(n), subtree, uint32(filter), at[uint32](count), at[windows.Overlapped](overlapped), 0)
		}))
	}),
	native.Proc1("CancelIo(J)V", func(t *native.Thread, h int64) error {
		return onHandle(t, h, func(h windows.Handle) error { // of any thread of the system, since a Java thread moves among them
			if err := windows.CancelIoEx(h, nil); err != windows.ERROR_NOT_FOUND {
				return err
			}
			return nil
		})
	}),
	native.Func2("GetOverlappedResult(JJ)I", func(t *native.Thread, h, overlapped int64) (int32, error) {
		var n uint32
		err := onHandle(t, h, func(h windows.Handle) error {
			return windows.GetOverlappedResult(h, at[windows.Overlapped](overlapped), &n, true)
		})
		return int32(n), err
	}),
)

var completionPorts = native.Class("sun/nio/ch/Iocp",
	native.Func4("createIoCompletionPort(JJII)J", func(t *native.Thread, h, port int64, key, _ int32) (int64, error) {
		port, err := associate(t, h, port, int64(uint32(key)))
		return port, win32.IOException(err)
	}),
	native.Proc2("getQueuedCompletionStatus(JLsun/nio/ch/Iocp$CompletionStatus;)V", func(t *native.Thread, port int64, into native.Handle) error {
		overlapped, err := dequeue(t, port, into)
		t.SetField(into, library.CompletionOverlapped, vm.Long(overlapped))
		return win32.IOException(err)
	}),
	native.Proc2("postQueuedCompletionStatus(JI)V", func(t *native.Thread, port int64, key int32) error {
		return win32.IOException(post(t, port, int64(uint32(key))))
	}),
	native.Proc1("close0(J)V", closeQuietly),
	native.Func1("getErrorMessage(I)"+aString, errorText),
)

// associate makes a port if there is none, or else sends it a handle's completions.
func associate(t *native.Thread, h, port, key int64) (int64, error) {
	if port == 0 {
		return win32.NewPort(t)
	}
	return port, win32.Use(t, port, func(f win32.File) error { return f.Associate(h, uintptr(key)) })
}

func post(t *native.Thread, port, key int64) error {
	return win32.Use(t, port, func(f win32.File) error { return windows.PostQueuedCompletionStatus(f.Handle, 0, uintptr(key), nil) })
}

// dequeue waits for a completion, and returns the address of its OVERLAPPED.
func dequeue(t *native.Thread, port int64, into native.Handle) (int64, error) {
	var c win32.Completion
	var outcome error
	err := win32.Use(t, port, func(f win32.File) (err error) {
		c, outcome, err = f.Dequeue()
		return err
	})
	t.SetField(into, library.CompletionError, vm.Int(int32(win32.Errno(outcome))))
	t.SetField(into, library.CompletionBytes, vm.Int(int32(c.Bytes)))
	t.SetField(into, library.CompletionKey, vm.Value(c.Key))
	return native.Address(unsafe.Pointer(c.Overlapped)), err
}

// begin makes an overlapped call, whose end comes through the handle's port.
func begin(t *native.Thread, h int64, call func(win32.File) error) error {
	return win32.Use(t, h, func(f win32.File) error { return f.Begin(func() error { return call(f) }) })
}

var asynchronousFile = native.Class("sun/nio/ch/WindowsAsynchronousFileChannelImpl",
	native.Func5("readFile(JJIJJ)I", beginTransfer(windows.ReadFile)),
	native.Func5("writeFile(JJIJJ)I", beginTransfer(windows.WriteFile)),
	native.Func5("lockFile(JJJZJ)I", func(t *native.Thread, h, position, n int64, shared bool, overlapped int64) (int32, error) {
		*at[windows.Overlapped](overlapped) = offset(position)
		err := begin(t, h, func(f win32.File) error { return lockRange(f, n, shared, 0, at[windows.Overlapped](overlapped)) })
		if err == windows.ERROR_IO_PENDING {
			return channel.Unavailable, nil
		}
		return channel.Locked, win32.IOException(err)
	}),
)

// beginTransfer makes a native whose result comes through the port, even if it is known at once.
func beginTransfer(move transfer) func(*native.Thread, int64, int64, int32, int64, int64) (int32, error) {
	return func(t *native.Thread, h, address int64, n int32, position, overlapped int64) (int32, error) {
		*at[windows.Overlapped](overlapped) = offset(position)
		switch err := begin(t, h, func(f win32.File) error {
			return move(f.Handle, native.Bytes(address, int(n)), new(uint32), at[windows.Overlapped](overlapped))
		}); err {
		case nil, windows.ERROR_IO_PENDING:
			return channel.Unavailable, nil
		case windows.ERROR_HANDLE_EOF:
			return channel.End, nil
		default:
			return 0, win32.IOException(err)
		}
	}
}
