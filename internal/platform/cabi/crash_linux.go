package cabi

import (
	"debug/elf"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/platform/signals"
)

// No Go can run in a signal's handler, and C's own locks may be held for good. So the
// handler is assembly, ahead of Go's, and a goroutine does the talking:
//
//  1. A signal that another process has sent, or that finds the thread on a
//     goroutine's stack, is no crash of C's. The handler goes to step 3.
//  2. It writes a notice to a pipe, and waits until the goroutine is done, or for a few seconds.
//  3. It passes the signal to the handler before it. If there was none, it has been
//     taken away by now, and sends the signal again.

// A notice lies on the handler's stack.
type notice struct{ signal, info, context, thread uint64 }

type watcher struct {
	pipe, process uint64
	done          atomic.Uint32
	patience      unix.Timespec
	previous      [32]uintptr // by signal
	ends          [2]*os.File // of the pipe, which so stays open
}

var watch watcher

// What the assembly needs to know.
const (
	infoCode, infoAddress = 8, 16 // in a siginfo_t
	raisedByThread        = -6    // SI_TKILL; a code above 0 is the processor's

	sysWrite, sysFutex, sysKill = unix.SYS_WRITE, unix.SYS_FUTEX, unix.SYS_KILL
	futexWake                   = 1
)

// WatchCrashes has report called at the first crash, while the thread stands still. If
// that returns, the crash takes its course. It may be called once.
func WatchCrashes(report func(Crash)) error {
	from, to, err := os.Pipe()
	if err != nil {
		return err
	}
	watch.ends = [2]*os.File{from, to}
	watch.pipe, watch.process, watch.patience = uint64(to.Fd()), uint64(os.Getpid()), unix.NsecToTimespec(int64(10*time.Second))
	for _, s := range []signals.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGTRAP, unix.SIGABRT} {
		signals.Interpose(s, crashAddress, &watch.previous[s])
	}
	go func() {
		var n notice
		if _, err := io.ReadFull(from, unsafe.Slice((*byte)(unsafe.Pointer(&n)), unsafe.Sizeof(n))); err == nil {
			s := signals.Signal(n.signal)
			report(Crash{
				Signal: signals.Name(s), Thread: n.thread, PC: *At[uint64](n.context + contextPC),
				Access: (s == unix.SIGSEGV || s == unix.SIGBUS) && *At[int32](n.info + infoCode) > 0, Address: *At[uint64](n.info + infoAddress),
			})
		}
		watch.done.Store(1)
		_, _, _ = unix.Syscall(sysFutex, uintptr(unsafe.Pointer(&watch.done)), futexWake, math.MaxInt32) // or else it waits its time
	}()
	return nil
}

// Abort prints a message and ends the process, as C's abort does.
func Abort(message string) {
	fmt.Fprint(os.Stderr, message)
	signals.Default(unix.SIGABRT)
	_ = signals.Raise(unix.SIGABRT) // a process may always signal itself
	time.Sleep(time.Second)
	os.Exit(128 + int(unix.SIGABRT)) // the first process of a container is not ended by its own signals
}

// Locate returns the file whose code lies at an address, and the function with the offset
// in it. Either is empty if it is unknown. It takes none of C's locks.
func Locate(address uint64) (path, function string) {
	maps, _ := os.ReadFile("/proc/self/maps") // without it, nothing is known
	for line := range strings.Lines(string(maps)) {
		var start, end, offset uint64
		var access string
		_, _ = fmt.Sscanf(line, "%x-%x %s %x", &start, &end, &access, &offset) // zeros match nothing
		if slash := strings.IndexByte(line, '/'); start <= address && address < end && slash >= 0 {
			path = strings.TrimSuffix(line[slash:], "\n")
			return path, functionAt(path, address-start+offset)
		}
	}
	return "", ""
}

func functionAt(path string, offset uint64) string {
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		symbols, _ := file.Symbols() // a stripped library has only the others
		exported, _ := file.DynamicSymbols()
		for _, p := range file.Progs {
			if p.Type != elf.PT_LOAD || offset-p.Off >= p.Filesz {
				continue
			}
			for _, s := range append(exported, symbols...) {
				if within := offset - p.Off + p.Vaddr - s.Value; elf.ST_TYPE(s.Info) == elf.STT_FUNC && within < s.Size {
					return fmt.Sprintf("%s+%#x", s.Name, within)
				}
			}
		}
	}
	return fmt.Sprintf("offset %#x", offset)
}
