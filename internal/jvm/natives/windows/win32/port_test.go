//go:build windows

package win32_test

import (
	"crypto/rand"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The system may take a while to cancel a call, and writes to its memory when it has.
func TestClosingTheVMOutlastsAnOverlappedCall(t *testing.T) {
	var overlapped windows.Overlapped
	var cancelled atomic.Bool
	t.Cleanup(func() { // after the VM's own
		if !cancelled.Load() || windows.NTStatus(overlapped.Internal) == windows.STATUS_PENDING {
			t.Error("the VM was closed while the system had its memory")
		}
	})
	closeLate := func(pipe windows.Handle) error {
		time.AfterFunc(100*time.Millisecond, func() {
			cancelled.Store(true)
			_ = windows.CloseHandle(pipe)
		})
		return nil
	}
	jvmtest.Do(t, jvmtest.Boot(t), func(th *vm.Thread) error {
		name := win32.Wide(`\\.\pipe\` + rand.Text())
		pipe := win32.Adopt(th, jvmtest.Must(windows.CreateNamedPipe(name, windows.PIPE_ACCESS_INBOUND|windows.FILE_FLAG_OVERLAPPED, 0, 1, 0, 0, 0, nil)), closeLate)
		if err := win32.Use(th, jvmtest.Must(win32.NewPort(th)), func(port win32.File) error { return port.Associate(pipe, 1) }); err != nil {
			return err
		}
		if err := win32.Use(th, pipe, func(f win32.File) error {
			return f.Begin(func() error { return windows.ConnectNamedPipe(f.Handle, &overlapped) })
		}); err != windows.ERROR_IO_PENDING {
			t.Errorf("nobody connects, yet the call gave %v", err)
		}
		return nil
	})
}
