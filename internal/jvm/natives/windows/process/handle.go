//go:build windows

package process

import (
	"maps"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

var handle = native.Class("java/lang/ProcessHandleImpl",
	native.Nothing("initNative()V"),
	native.Constant("getCurrentPid0()J", vm.Int(os.Getpid())),
	native.Func1("isAlive0(J)J", func(t *native.Thread, pid int64) (int64, error) {
		return win32.Get(t, func() (int64, error) { return startOf(pid), nil })
	}),
	native.Func2("parent0(JJ)J", func(t *native.Thread, pid, started int64) (int64, error) {
		all, err := relatives(t, func(r relative) bool { return r.pid == pid })
		if len(all) == 0 || started != 0 && all[0].started != started {
			return -1, err
		}
		return all[0].parent, nil
	}),
	native.Func3("destroy0(JJZ)Z", func(t *native.Thread, pid, started int64, _ bool) (bool, error) {
		return win32.Do(t, func() error {
			return visit(pid, windows.PROCESS_TERMINATE, func(process windows.Handle) error {
				if born, _ := times(process); started != 0 && born != started {
					return os.ErrProcessDone
				}
				return windows.TerminateProcess(process, terminated)
			})
		}) == nil, nil
	}),
	native.Func4("getProcessPids0(J[J[J[J)I", children),
	native.Func2("waitForProcessExit0(JZ)I", awaitExit),
)

var info = native.Class("java/lang/ProcessHandleImpl$Info", native.Proc2("info0(J)V", describe))

// open returns a handle through which a process can be asked about and waited for, with any further rights.
func open(pid int64, access uint32) (windows.Handle, error) {
	if pid != int64(uint32(pid)) {
		return 0, windows.ERROR_INVALID_PARAMETER
	}
	return windows.OpenProcess(access|windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
}

func visit(pid int64, access uint32, call func(windows.Handle) error) error {
	process, err := open(pid, access)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it is open
	return call(process)
}

// times returns when a process started, in milliseconds since 1970, and how much it has computed. Both are -1 if they are unknown.
func times(process windows.Handle) (started int64, cpu time.Duration) {
	var born, ended, kernel, user windows.Filetime
	if windows.GetProcessTimes(process, &born, &ended, &kernel, &user) != nil {
		return -1, -1
	}
	return time.Duration(born.Nanoseconds()).Milliseconds(), dll.Duration(kernel) + dll.Duration(user)
}

// startOf returns -1 if the process has ended, or is not this user's to see.
func startOf(pid int64) int64 {
	started := int64(-1)
	_ = visit(pid, 0, func(process windows.Handle) error {
		over, err := ended(process, 0)
		if !over {
			started, _ = times(process)
		}
		return err
	})
	return started
}

type relative struct{ pid, parent, started int64 }

// relatives lists the processes that are wanted. Windows keeps the ID of a parent that has ended,
// so one that is younger than its child is another process, and the parent is then -1.
func relatives(t *native.Thread, wanted func(relative) bool) ([]relative, error) {
	list, err := win32.Get(t, func() (list []relative, _ error) {
		snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
		if err != nil {
			return nil, err
		}
		defer windows.CloseHandle(snapshot) //nolint:errcheck // it is open
		entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
		for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
			r := relative{pid: int64(entry.ProcessID), parent: int64(entry.ParentProcessID)}
			if !wanted(r) {
				continue
			}
			r.started = max(startOf(r.pid), 0)
			if born := startOf(r.parent); born < 0 || r.started > 0 && born > r.started {
				r.parent = -1
			}
			if wanted(r) {
				list = append(list, r)
			}
		}
		return list, nil
	})
	return list, win32.Throw("java/lang/RuntimeException", err)
}

// children lists as many of a process's children as the arrays hold, or of all
// processes if parent is 0, and returns how many there are.
func children(t *native.Thread, parent int64, pids, parents, startTimes native.Handle) (int32, error) {
	all, err := relatives(t, func(r relative) bool { return parent == 0 || r.parent == parent })
	for i, r := range all[:min(len(all), t.Length(pids))] {
		for array, v := range map[native.Handle]int64{pids: r.pid, parents: r.parent, startTimes: r.started} {
			if array != native.Null {
				t.SetElement(array, i, vm.Long(v))
			}
		}
	}
	return int32(len(all)), err
}

// awaitExit returns the exit code, or -1 if the process has gone already.
func awaitExit(t *native.Thread, pid int64, _ bool) (int32, error) {
	h, err := win32.Create(t, func() (windows.Handle, error) { return open(pid, 0) })
	if err != nil {
		return -1, nil
	}
	defer win32.Close(t, h)
	if err := await(t, h, vm.Forever, func() bool { return false }); err != nil {
		return -1, err
	}
	code, err := win32.With(t, h, exitCode)
	return code, failure("GetExitCodeProcess", err)
}

// owner returns DOMAIN\name, or nothing if that is not this user's to know.
func owner(process windows.Handle) string {
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return ""
	}
	defer token.Close()
	user, err := token.GetTokenUser()
	if err != nil {
		return ""
	}
	name, domain, _, err := user.User.Sid.LookupAccount("")
	if err != nil {
		return user.User.Sid.String()
	}
	return domain + `\` + name
}

// describe fills in what the system lets this user know of a process. As under java, that is not its arguments.
func describe(t *native.Thread, this native.Handle, pid int64) error {
	var started int64
	var cpu time.Duration
	texts := map[*library.Field]string{}
	if win32.Do(t, func() error {
		return visit(pid, 0, func(process windows.Handle) error {
			started, cpu = times(process)
			path := make([]uint16, windows.MAX_LONG_PATH)
			_ = windows.QueryFullProcessImageName(process, 0, &path[0], new(uint32(len(path)))) // a failure leaves it empty
			texts[library.ProcessCommand], texts[library.ProcessUser] = syscall.UTF16ToString(path), owner(process)
			return nil
		})
	}) != nil {
		return nil
	}
	t.SetField(this, library.ProcessCPU, vm.Long(int64(cpu)))
	t.SetField(this, library.ProcessStart, vm.Long(started))
	maps.DeleteFunc(texts, func(_ *library.Field, text string) bool { return text == "" })
	return win32.SetTexts(t, this, texts)
}
