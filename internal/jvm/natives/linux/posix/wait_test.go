//go:build linux

package posix_test

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/jvmtest"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func isOpen(host int) bool {
	_, err := unix.FcntlInt(uintptr(host), unix.F_GETFD, 0)
	return err == nil
}

func TestADescriptorOutlivesTheCallsThatUseIt(t *testing.T) {
	machine := jvmtest.Boot(t)
	jvmtest.Do(t, machine, func(th *vm.Thread) error {
		fd := jvmtest.Must(posix.Pipe(th, 0))[0]
		err := posix.Use(th, fd, func(f posix.File) error {
			if flags, _ := unix.FcntlInt(uintptr(f.Host), unix.F_GETFD, 0); flags&unix.FD_CLOEXEC == 0 {
				t.Error("a child would inherit it")
			}
			jvmtest.Do(t, machine, func(other *vm.Thread) error {
				other.Collect(world.CauseExplicit) // which would hang, were the first thread not blocked
				return posix.Close(other, fd)
			})
			if err := f.Also(fd, func(posix.File) error { return nil }); err != unix.EBADF || !isOpen(f.Host) {
				t.Errorf("during the call, a new use gave %v; open: %v", err, isOpen(f.Host))
			}
			return nil
		})
		if isOpen(int(fd)) {
			t.Error("the last call left it open")
		}
		return err
	})
}

func TestWhatEndsAWait(t *testing.T) {
	for name, tt := range map[string]struct {
		end  func(th *vm.Thread, waiter int64, pipe [2]int32) error
		want error
	}{
		"the peer's end": {func(th *vm.Thread, _ int64, pipe [2]int32) error { return posix.Close(th, pipe[1]) }, nil},
		"closing":        {func(th *vm.Thread, _ int64, pipe [2]int32) error { return posix.Close(th, pipe[0]) }, unix.EINTR},
		"a signal":       {func(th *vm.Thread, waiter int64, _ [2]int32) error { posix.Signal(th.VM(), waiter); return nil }, unix.EINTR},
	} {
		t.Run(name, func(t *testing.T) {
			jvmtest.Do(t, jvmtest.Boot(t), func(th *vm.Thread) error {
				pipe, started, ended := jvmtest.Must(posix.Pipe(th, 0)), make(chan int64, 1), make(chan error, 1)
				err := th.StartService("waiter", func(waiter *vm.Thread) error {
					ended <- posix.Use(waiter, pipe[0], func(f posix.File) error {
						started <- waiter.ID
						_, err := f.Read(make([]byte, 1))
						return err
					})
					return nil
				})
				if err != nil {
					return err
				}
				waiter := jvmtest.Must(vm.Receive(th, started))
				for start := time.Now(); len(ended) == 0; time.Sleep(time.Millisecond) { // a signal before the wait is lost
					if err := tt.end(th, waiter, pipe); err != nil || time.Since(start) > 20*time.Second {
						t.Errorf("the wait goes on: %v", err)
						return nil
					}
				}
				if got := <-ended; got != tt.want {
					t.Errorf("got %v, want %v", got, tt.want)
				}
				return nil
			})
		})
	}
}

func TestNamesAreInTheSystemsCharset(t *testing.T) {
	for charset, want := range map[string]string{"UTF-8": "caf\xc3\xa9", "ISO-8859-1": "caf\xe9"} {
		t.Setenv("LC_ALL", "en_US."+charset)
		jvmtest.Do(t, jvmtest.Boot(t), func(th *vm.Thread) error {
			if got := jvmtest.Must(posix.Encode(th, jvmtest.Must(th.NewString("café")))); got != want {
				t.Errorf("%s: encoded as %q", charset, got)
			}
			if got := th.GoString(jvmtest.Must(posix.Decode(th, want))); got != "café" {
				t.Errorf("%s: decoded as %q", charset, got)
			}
			return nil
		})
	}
}
