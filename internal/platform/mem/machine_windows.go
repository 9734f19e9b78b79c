package mem

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// CPUTime returns the processor time that the process has used.
func CPUTime() (user, system time.Duration) {
	var created, exited, inKernel, inUser windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &inKernel, &inUser) // a process may always ask about itself
	return duration(inUser), duration(inKernel)
}

// duration reads an amount of time. Filetime.Nanoseconds would take it for a date.
func duration(t windows.Filetime) time.Duration {
	return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * 100
}

// memoryStatus is MEMORYSTATUSEX.
type memoryStatus struct {
	length, load  uint32
	totalPhysical uint64
	_             [6]uint64
}

// Physical returns the machine's memory.
func Physical() uint64 {
	status := memoryStatus{length: uint32(unsafe.Sizeof(memoryStatus{}))}
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	_, _, _ = query.Call(uintptr(unsafe.Pointer(&status))) // fails only on a wrong length
	return status.totalPhysical
}
