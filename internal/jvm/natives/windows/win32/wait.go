//go:build windows

package win32

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

// Get makes a system call in the blocked state.
func Get[R any](t *native.Thread, call func() (R, error)) (result R, err error) {
	t.Blocking(func() { result, err = call() })
	return result, err
}

// Do is [Get] for a call without a result.
func Do(t *native.Thread, call func() error) (err error) {
	t.Blocking(func() { err = call() })
	return err
}

// Interruptible runs a call that waits, and runs wake on another goroutine if the handle is
// closed, the VM halts or the host cancels its call. That is repeated until call returns, since
// it may come too early. The error is then ERROR_OPERATION_ABORTED, [vm.ErrHalted] or an
// exception, unless call succeeded.
func (f File) Interruptible(call func() error, wake func()) error {
	const pause = 2 * time.Millisecond
	var mu sync.Mutex
	over := false
	interrupt := func() {
		for waiting := true; waiting; time.Sleep(pause) {
			mu.Lock()
			if waiting = !over; waiting {
				wake()
			}
			mu.Unlock()
		}
	}
	defer context.AfterFunc(f.e.closing, interrupt)()
	if f.ctx.Done() != nil {
		defer context.AfterFunc(f.ctx, interrupt)()
	}
	err := call()
	mu.Lock()
	over = true
	mu.Unlock()
	if stopped := f.Stopped(); err != nil && stopped != nil {
		return stopped
	}
	return err
}

// Stopped returns why no call may wait on the file any more, as [File.Interruptible] does, or nil.
func (f File) Stopped() error {
	select {
	case <-f.table.done:
		return vm.ErrHalted
	default:
	}
	if err := f.ctx.Err(); err != nil {
		return vm.Throwf("java/io/InterruptedIOException", "%v", err)
	}
	if f.e.closing.Err() != nil {
		return windows.ERROR_OPERATION_ABORTED
	}
	return nil
}

var cancelSynchronousIO = dll.Kernel32("CancelSynchronousIo")

// Wait is [File.Interruptible] for synchronous I/O, such as a read of a pipe. It cancels
// only this thread's, since the handle may be the host's too.
func (f File) Wait(call func() error) error {
	if f.Stored() {
		return call()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	id := windows.GetCurrentThreadId()
	return f.Interruptible(call, func() {
		if thread, err := windows.OpenThread(windows.THREAD_TERMINATE, false, id); err == nil {
			_, _, _ = cancelSynchronousIO.Call(uintptr(thread)) // it fails if the call has not begun
			_ = windows.CloseHandle(thread)
		}
	})
}
