package mem

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

// CPUTime returns the processor time that the process has used.
func CPUTime() (user, system time.Duration) {
	var created, exited, inKernel, inUser windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &inKernel, &inUser) // a process may always ask about itself
	return dll.Duration(inUser), dll.Duration(inKernel)
}

// A MemoryStatus is MEMORYSTATUSEX.
type MemoryStatus struct {
	length, load                uint32
	TotalPhysical, FreePhysical uint64
	CommitLimit, FreeCommit     uint64 // of memory and the paging files together
	_                           [3]uint64
}

var globalMemoryStatus = dll.Kernel32("GlobalMemoryStatusEx")

// Status returns the machine's memory as it is now.
func Status() MemoryStatus {
	status := MemoryStatus{length: uint32(unsafe.Sizeof(MemoryStatus{}))}
	_, _, _ = globalMemoryStatus.Call(uintptr(unsafe.Pointer(&status))) // fails only on a wrong length
	return status
}

// Physical returns the machine's memory.
func Physical() uint64 { return Status().TotalPhysical }
