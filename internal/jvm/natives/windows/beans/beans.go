//go:build windows

// Package beans has those natives of the platform's beans that ask Windows: the
// machine's figures, and what takes the name of a file. The rest are in package management.
//
// Invariant: a figure that the system does not give is -1, and never an exception.
package beans

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/management"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Sets are the package's natives.
var Sets = []native.Set{
	native.Class("com/sun/management/internal/OperatingSystemImpl",
		native.Nothing("initialize0()V"),
		management.SystemGetter("getCommittedVirtualMemorySize0()J", committedMemory),
		management.SystemGetter("getTotalMemorySize0()J", func() int64 { return int64(mem.Status().TotalPhysical) }),
		management.SystemGetter("getFreeMemorySize0()J", func() int64 { return int64(mem.Status().FreePhysical) }),
		management.SystemGetter("getTotalSwapSpaceSize0()J", func() int64 { return int64(mem.Status().CommitLimit) }),
		management.SystemGetter("getFreeSwapSpaceSize0()J", func() int64 { return int64(mem.Status().FreeCommit) }),
		management.SystemGetter("getProcessCpuTime0()J", func() int64 { return int64(management.ProcessTime()) }),
		loadGetter("getCpuLoad0()D", allProcesses),
		loadGetter("getProcessCpuLoad0()D", thisProcess),
	),
	native.Class("jdk/internal/misc/Unsafe", native.Constant("getLoadAverage0([DI)I", vm.Int(-1))), // Windows keeps none
	native.Class("com/sun/management/internal/HotSpotDiagnostic",
		native.Proc3("dumpHeap0(Ljava/lang/String;Z)V", func(t *native.Thread, _, file native.Handle, live bool) error {
			path, err := win32.Name(t, file)
			if err != nil {
				return err
			}
			return win32.IOException(management.DumpHeap(t, path, live))
		})),
	passwordFiles,
}

var (
	getProcessMemoryInfo = dll.Kernel32("K32GetProcessMemoryInfo")
	getSystemTimes       = dll.Kernel32("GetSystemTimes")
)

func committedMemory() int64 {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_         [7]int64
		committed int64
		_         int64
	}
	if dll.Check(getProcessMemoryInfo.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))) != nil {
		return -1
	}
	return counters.committed
}

// Whose processor time is meant.
const (
	allProcesses = iota
	thisProcess
)

func loadGetter(signature string, whose int) native.Method {
	return native.Leaf1(signature, func(l native.Leaf, _ object.Ref) float64 {
		const tick = 100                     // nanoseconds
		var idle, kernel, user time.Duration // the kernel's time includes the idle
		if dll.Check(getSystemTimes.Call(uintptr(unsafe.Pointer(&idle)), uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user)))) != nil {
			return -1
		}
		now := management.ProcessorTime{Busy: (kernel + user - idle) * tick, Total: (kernel + user) * tick}
		if whose == thisProcess {
			now.Busy = management.ProcessTime()
		}
		return management.Load(l.VM(), whose, now)
	})
}
