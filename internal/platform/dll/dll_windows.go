// Package dll finds the functions of Windows that golang.org/x/sys/windows lacks. Their
// libraries are loaded at the first call, and only from the system's folder.
package dll

import (
	"time"

	"golang.org/x/sys/windows"
)

// Function returns a function of one of the system's libraries.
func Function(library, name string) *windows.LazyProc {
	return windows.NewLazySystemDLL(library).NewProc(name)
}

// Kernel32 is [Function] for kernel32.dll.
func Kernel32(name string) *windows.LazyProc { return Function("kernel32.dll", name) }

// Check turns what a function returns into an error, if its result is a BOOL.
func Check(result, _ uintptr, last error) error {
	if int32(result) == 0 {
		return last
	}
	return nil
}

// Duration reads a FILETIME that is an amount of time. Its method Nanoseconds would take it for a date.
func Duration(t windows.Filetime) time.Duration {
	return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * 100
}
