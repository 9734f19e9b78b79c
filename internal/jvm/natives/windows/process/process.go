//go:build windows

// Package process has the natives that start, watch and end other processes.
//
// A child inherits its three standard streams and no other handle. A process is
// known by its ID together with its start time, since IDs are reused.
package process

import (
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

// Sets are the package's natives.
var Sets = []native.Set{
	native.Class("java/lang/ProcessImpl",
		native.Func5("create(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[JZ)J", start),
		native.Func1("openForAtomicAppend(Ljava/lang/String;)J", openForAppending),
		native.Constant("getStillActive()I", vm.Value(windows.STATUS_PENDING)),
		native.Func1("getExitCodeProcess(J)I", func(t *native.Thread, h int64) (int32, error) {
			code, err := win32.With(t, h, exitCode)
			return code, failure("GetExitCodeProcess", err)
		}),
		native.Func1("getProcessId0(J)I", func(t *native.Thread, h int64) (int32, error) {
			pid, err := win32.With(t, h, func(f win32.File) (uint32, error) { return windows.GetProcessId(f.Handle) })
			return int32(pid), failure("GetProcessId", err)
		}),
		native.Func1("isProcessAlive(J)Z", func(t *native.Thread, h int64) (bool, error) {
			over, err := win32.With(t, h, func(f win32.File) (bool, error) { return ended(f.Handle, 0) })
			return !over, failure("WaitForSingleObject", err)
		}),
		native.Proc1("waitForInterruptibly(J)V", func(t *native.Thread, h int64) error { return await(t, h, vm.Forever, t.Interrupted) }),
		native.Proc2("waitForTimeoutInterruptibly(JJ)V", func(t *native.Thread, h, millis int64) error { return await(t, h, vm.Millis(millis), t.Interrupted) }),
		native.Proc1("terminateProcess(J)V", func(t *native.Thread, h int64) error {
			_ = win32.Use(t, h, func(f win32.File) error { return windows.TerminateProcess(f.Handle, terminated) }) // it may have ended already
			return nil
		}),
		native.Func1("closeHandle(J)Z", func(t *native.Thread, h int64) (bool, error) { return win32.Close(t, h) == nil, nil }),
	),
	handle, info,
}

// terminated is the exit code of a process that is destroyed.
const terminated = 1

func failure(call string, err error) error {
	if errno := win32.Errno(err); errno != 0 {
		return vm.Throwf("java/io/IOException", "%s error=%d, %s", call, errno, win32.Text(errno))
	}
	return err
}

func exitCode(f win32.File) (int32, error) {
	var code uint32
	err := windows.GetExitCodeProcess(f.Handle, &code)
	return int32(code), err
}

func ended(process windows.Handle, within time.Duration) (bool, error) {
	state, err := windows.WaitForSingleObject(process, uint32((within + time.Millisecond - 1).Milliseconds()))
	return state == windows.WAIT_OBJECT_0, err
}

// await sees the end of a process at once. It looks up now and then for an interrupt, which is no event of the system's.
func await(t *native.Thread, h int64, timeout time.Duration, interrupted func() bool) error {
	const step = 20 * time.Millisecond
	for began := time.Now(); !interrupted(); {
		left := timeout - time.Since(began)
		over, err := win32.With(t, h, func(f win32.File) (bool, error) {
			if err := f.Stopped(); err != nil {
				return false, err
			}
			return ended(f.Handle, max(min(left, step), 0))
		})
		if over || err != nil || left <= step {
			return failure("WaitForSingleObject", err)
		}
	}
	return nil
}

func openForAppending(t *native.Thread, name native.Handle) (int64, error) {
	path, err := win32.Name(t, name)
	if err != nil {
		return win32.Invalid, err
	}
	h, err := win32.Create(t, func() (windows.Handle, error) {
		return win32.CreateFile(t, path, windows.FILE_GENERIC_WRITE&^windows.FILE_WRITE_DATA, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil,
			windows.OPEN_ALWAYS, windows.FILE_ATTRIBUTE_NORMAL)
	})
	return h, failure("CreateFileW", err)
}

// streams are a child's standard streams as it inherits them, and the parent's ends of those that are pipes.
type streams struct {
	child, parent [win32.Standard]windows.Handle // 0 for none
}

func closeAll(handles [win32.Standard]windows.Handle) {
	for _, h := range handles {
		if h != 0 {
			_ = windows.CloseHandle(h) // nothing has been written through it
		}
	}
}

// open prepares a stream from Java's handle, or as a pipe if there is none.
func (s *streams) open(t *native.Thread, i int, given int64) (err error) {
	if given != win32.Invalid {
		s.child[i], err = win32.With(t, given, func(f win32.File) (windows.Handle, error) { return win32.Duplicate(f.Handle, true) })
		return failure("DuplicateHandle", err)
	}
	const capacity = 64 << 10 // as on Linux
	r, w := &s.parent[i], &s.child[i]
	if i == 0 {
		r, w = w, r
	}
	return failure("CreatePipe", win32.Do(t, func() error {
		if err := windows.CreatePipe(r, w, nil, capacity); err != nil {
			return err
		}
		return windows.SetHandleInformation(s.child[i], windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT)
	}))
}

// wide returns a String's characters and a zero, or nil for null.
func wide(t *native.Thread, s native.Handle) *uint16 {
	if s == native.Null {
		return nil
	}
	return &append(win32.Chars(t, s), 0)[0]
}

// start is CreateProcess. The array holds the child's standard streams, or -1 to
// ask for a pipe, and gets the parent's ends of the pipes, or -1.
func start(t *native.Thread, command, variables, dir, handles native.Handle, mergeErrors bool) (int64, error) {
	var s streams
	var process windows.Handle
	var err error
	given := vm.CopyOut[int64](t, handles)
	if mergeErrors {
		given = given[:2]
	}
	for i := 0; i < len(given) && err == nil; i++ {
		err = s.open(t, i, given[i])
	}
	if err == nil {
		line, block, folder := wide(t, command), wide(t, variables), wide(t, dir)
		inherits := inheritsAny(t.VM(), given)
		process, err = win32.Get(t, func() (windows.Handle, error) { return create(line, block, folder, s.child[:len(given)], inherits) })
	}
	if closeAll(s.child); err != nil {
		closeAll(s.parent)
		return 0, failure("CreateProcess", err)
	}
	for i, h := range s.parent {
		end := int64(win32.Invalid)
		if h != 0 {
			end = win32.Adopt(t, h, windows.CloseHandle)
		}
		t.SetElement(handles, i, vm.Long(end))
	}
	return win32.Adopt(t, process, windows.CloseHandle), nil
}

// inheritsAny reports whether one of a child's streams is the VM's own.
func inheritsAny(v *vm.VM, given []int64) bool {
	for i, h := range given {
		if h != win32.Invalid && h == win32.StandardHandle(v, int32(i)) {
			return true
		}
	}
	return false
}

var getConsoleWindow = dll.Kernel32("GetConsoleWindow")

// sharesConsole reports whether a child should be in this process's console. One that inherits a
// stream is, even if that is redirected, so that it gets Ctrl-C and can ask for a password.
func sharesConsole(streams []windows.Handle, inherits bool) bool {
	window, _, _ := getConsoleWindow.Call()
	return inherits && window != 0 || slices.ContainsFunc(streams, func(h windows.Handle) bool { return windows.GetConsoleMode(h, new(uint32)) == nil })
}

// create sends errors where output goes if there are only two streams.
func create(command, variables, dir *uint16, streams []windows.Handle, inherits bool) (windows.Handle, error) {
	attributes, err := windows.NewProcThreadAttributeList(1)
	if err != nil {
		return 0, err
	}
	defer attributes.Delete()
	if err := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_HANDLE_LIST, unsafe.Pointer(&streams[0]), uintptr(len(streams))*unsafe.Sizeof(streams[0])); err != nil {
		return 0, err
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List(), StartupInfo: windows.StartupInfo{
		Cb: uint32(unsafe.Sizeof(windows.StartupInfoEx{})), Flags: windows.STARTF_USESTDHANDLES,
		StdInput: streams[0], StdOutput: streams[1], StdErr: streams[len(streams)-1],
	}}
	var flags uint32 = windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT
	if !sharesConsole(streams, inherits) {
		flags |= windows.CREATE_NO_WINDOW
	}
	var made windows.ProcessInformation
	if err := windows.CreateProcess(nil, command, nil, nil, true, flags, variables, dir, &startup.StartupInfo, &made); err != nil {
		return 0, err
	}
	_ = windows.CloseHandle(made.Thread)
	return made.Process, nil
}
