//go:build linux

package posix_test

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func TestText(t *testing.T) {
	for errno, want := range map[unix.Errno]string{
		unix.ENOENT: "No such file or directory",
		unix.EIO:    "Input/output error",
		999:         "Unknown error 999",
	} {
		if got := posix.Text(errno); got != want {
			t.Errorf("Text(%d) = %q, want %q", errno, got, want)
		}
	}
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.Close()
		w.Close()
	})
	return r, w
}

// The program writes to the descriptors 1 and 2, closes the first, and leaves
// open a file of its own: the host's second pipe.
func TestDescriptorsBelongToTheVM(t *testing.T) {
	stdout, lent := pipe(t)
	opened, original := pipe(t)
	machine, err := jvm.New(vm.Config{JavaHome: classtest.Home(t), Heap: world.DefaultConfig(), Streams: vm.Streams{Stdout: lent}}, jit.Config{})
	if err != nil {
		t.Fatal(err)
	}
	_, err = machine.Run(func(thread *vm.Thread) error {
		write := func(fd int32, text string) error {
			_, err := posix.With(thread, fd, func(f posix.File) (int, error) { return f.Write([]byte(text)) })
			return err
		}
		host, err := unix.FcntlInt(original.Fd(), unix.F_DUPFD_CLOEXEC, 0)
		for _, step := range []struct {
			name      string
			got, want error
		}{
			{"duplicate", err, nil},
			{"write to the host's own", write(int32(host), "lost"), unix.EBADF},
			{"write once adopted", write(posix.Adopt(thread, host), "kept"), nil},
			{"write to standard output", write(1, "program "), nil},
			{"write to a stream that is not configured", write(2, "lost"), nil},
			{"close standard output", posix.Close(thread, 1), nil},
			{"write after that", write(1, "lost"), nil},
		} {
			if step.got != step.want {
				t.Errorf("%s: got %v, want %v", step.name, step.got, step.want)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := lent.WriteString("host"); err != nil {
		t.Errorf("the VM closed a file that it had borrowed: %v", err)
	}
	lent.Close()
	original.Close()
	for r, want := range map[*os.File]string{stdout: "program host", opened: "kept"} {
		if got := drain(t, int(r.Fd())); got != want {
			t.Errorf("read %q, want %q", got, want)
		}
	}
}

// drain returns what a pipe holds, which must have no writer left.
func drain(t *testing.T, fd int) (text string) {
	err := unix.SetNonblock(fd, true)
	for buffer := make([]byte, 100); err == nil; {
		var n int
		if n, err = unix.Read(fd, buffer); n == 0 {
			return text
		}
		text += string(buffer[:max(n, 0)])
	}
	t.Errorf("the pipe did not end: %v", err)
	return text
}
