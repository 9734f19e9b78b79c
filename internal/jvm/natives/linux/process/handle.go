//go:build linux

package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var handle = native.Class("java/lang/ProcessHandleImpl",
	native.Nothing("initNative()V"),
	native.Leaf0("getCurrentPid0()J", func(native.Leaf) int64 { return int64(os.Getpid()) }),
	native.Func1("isAlive0(J)J", func(t *native.Thread, pid int64) (int64, error) { return statusOf(t, pid).started, nil }),
	native.Func2("parent0(JJ)J", parentOf),
	native.Func3("destroy0(JJZ)Z", destroy),
	native.Func4("getProcessPids0(J[J[J[J)I", children),
	native.Func2("waitForProcessExit0(JZ)I", awaitExit),
)

var info = native.Class("java/lang/ProcessHandleImpl$Info", native.Proc2("info0(J)V", describe))

// tick is the unit of times in /proc, which is fixed for each architecture.
const tick = 10 * time.Millisecond

// A status is what /proc/PID/stat says. All are -1 if there is no such process.
type status struct {
	parent  int64
	started int64 // in milliseconds since 1970
	cpu     time.Duration
}

func procFile(pid int64, name string) string {
	return "/proc/" + strconv.FormatInt(pid, 10) + "/" + name
}

// bootTime is read once, so that start times stay equal when the clock is set.
type bootTime struct {
	once   sync.Once
	millis int64
}

func (b *bootTime) get() int64 {
	b.once.Do(func() {
		text, _ := os.ReadFile("/proc/stat") // without it, times count from 1970
		_, rest, _ := strings.Cut(string(text), "\nbtime ")
		if _, err := fmt.Sscan(rest, &b.millis); err == nil {
			b.millis *= 1000
		}
	})
	return b.millis
}

func statusOf(t *native.Thread, pid int64) status {
	text, _ := posix.Get(t, func() ([]byte, error) { return os.ReadFile(procFile(pid, "stat")) }) // a failure leaves no fields
	// The second field is the command in brackets, which may hold anything.
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	const first, parent, userTime, systemTime, startTime = 3, 4, 14, 15, 22 // as proc(5) counts
	if len(fields) <= startTime-first {
		return status{-1, -1, -1}
	}
	field := func(i int) int64 {
		n, _ := strconv.ParseInt(fields[i-first], 10, 64) // the kernel wrote it
		return n
	}
	return status{
		parent:  field(parent),
		started: vm.State[bootTime](t.VM()).get() + field(startTime)*tick.Milliseconds(),
		cpu:     time.Duration(field(userTime)+field(systemTime)) * tick,
	}
}

// is reports whether s is of the process that started at a time; 0 means any.
func (s status) is(started int64) bool { return started == 0 || s.started == started }

func parentOf(t *native.Thread, pid, started int64) (int64, error) {
	if s := statusOf(t, pid); s.is(started) {
		return s.parent, nil
	}
	return -1, nil
}

func destroy(t *native.Thread, pid, started int64, forcibly bool) (bool, error) {
	signal := unix.SIGTERM
	if forcibly {
		signal = unix.SIGKILL
	}
	return pid > 0 && statusOf(t, pid).is(started) && unix.Kill(int(pid), signal) == nil, nil
}

// children lists as many of a process's children as the arrays hold, or of all
// processes if parent is 0, and returns how many there are.
func children(t *native.Thread, parent int64, pids, parents, startTimes native.Handle) (n int32, _ error) {
	entries, err := posix.Get(t, func() ([]os.DirEntry, error) { return os.ReadDir("/proc") })
	if err != nil {
		return -1, posix.Throw("java/lang/RuntimeException", err)
	}
	var all []int64
	for _, entry := range entries {
		if pid, err := strconv.ParseInt(entry.Name(), 10, 64); err == nil {
			all = append(all, pid)
		}
	}
	slices.Sort(all)
	put := func(array native.Handle, v int64) {
		if array != native.Null && int(n) < t.Length(array) {
			t.SetElement(array, int(n), vm.Long(v))
		}
	}
	for _, pid := range all {
		if s := statusOf(t, pid); s.parent >= 0 && (parent == 0 || s.parent == parent) {
			put(pids, pid)
			put(parents, s.parent)
			put(startTimes, s.started)
			n++
		}
	}
	return n, nil
}

// childSignal is siginfo_t as waitid fills it.
type childSignal struct {
	_, _, code, _ int32
	_, _, status  int32
	_             [100]byte
}

// awaitExit returns the exit status as a shell shows it. If the VM halts first,
// the child is still reaped when it ends.
func awaitExit(t *native.Thread, pid int64, reap bool) (int32, error) {
	const notAChild, exited, signalled = -2, 1, 0x80
	options := unix.WEXITED
	if !reap {
		options |= unix.WNOWAIT
	}
	return native.Detach(t, func() (int32, error) {
		var s childSignal
		_, err := posix.Restart(func() (int, error) {
			return 0, unix.Waitid(unix.P_PID, int(pid), (*unix.Siginfo)(unsafe.Pointer(&s)), options, nil)
		})
		switch {
		case err == unix.ECHILD:
			return notAChild, nil
		case err != nil:
			return -1, nil
		case s.code == exited:
			return s.status, nil
		}
		return signalled + s.status, nil
	}, nil)
}

// describe fills in what the system lets this user know of a process.
func describe(t *native.Thread, this native.Handle, pid int64) error {
	if s := statusOf(t, pid); s.parent >= 0 {
		t.SetField(this, library.ProcessCPU, vm.Long(int64(s.cpu)))
		t.SetField(this, library.ProcessStart, vm.Long(s.started))
	}
	var owner, command string
	var line []byte
	t.Blocking(func() {
		var st unix.Stat_t
		if unix.Stat(procFile(pid, ""), &st) == nil {
			owner, _ = posix.UserName(strconv.Itoa(int(st.Uid)))
		}
		command, _ = os.Readlink(procFile(pid, "exe"))
		line, _ = os.ReadFile(procFile(pid, "cmdline"))
	})
	argv := strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	var commandLine string
	if command == "" {
		commandLine = strings.Join(argv, " ")
	}
	for _, f := range []struct {
		field *library.Field
		text  string
	}{{library.ProcessUser, owner}, {library.ProcessCommand, command}, {library.ProcessCommandLine, commandLine}} {
		if f.text == "" {
			continue
		}
		if err := posix.SetText(t, this, f.field, f.text); err != nil {
			return err
		}
	}
	if len(line) == 0 {
		return nil
	}
	arguments, err := posix.DecodeAll(t, argv[1:])
	t.SetField(this, library.ProcessArguments, arguments.Value())
	return err
}
