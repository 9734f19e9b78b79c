package cabi

import (
	"errors"
	"path/filepath"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
	"github.com/tenure/tenure/internal/platform/files"
)

// Open loads a library, or counts another use of it, and runs its constructors. Those that it
// needs are looked for beside it first.
func Open(path string) (handle uint64, _ error) {
	var flags uintptr
	if filepath.IsAbs(path) {
		path, flags = filepath.Clean(path), windows.LOAD_WITH_ALTERED_SEARCH_PATH
	}
	module, err := windows.LoadLibraryEx(path, 0, flags)
	switch err {
	case nil:
		return uint64(module), nil
	case windows.ERROR_MOD_NOT_FOUND:
		return 0, errors.New("Can't find dependent libraries")
	}
	return 0, errors.New(files.Reason(err))
}

// Close ends one use of a library.
func Close(handle uint64) { _ = windows.FreeLibrary(windows.Handle(handle)) } // it fails only for what is no handle

// Loaded returns the library with a file's name, or 0 if nothing has loaded one.
func Loaded(name string) uint64 {
	var module windows.Handle
	_ = windows.GetModuleHandleEx(windows.GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, windows.StringToUTF16Ptr(name), &module) // a failure leaves 0
	return uint64(module)
}

// Find returns the address of a symbol in a library, or 0.
func Find(handle uint64, name string) uint64 {
	if handle == 0 {
		return 0
	}
	address, _ := windows.GetProcAddress(windows.Handle(handle), name)
	return uint64(address)
}

func function(library, name string) func(args ...uint64) uint64 {
	found := dll.Function(library, name)
	return func(args ...uint64) uint64 { return Call(uint64(found.Addr()), args...) }
}

// The C library is the universal one, which the JDK uses too.
const libc = "ucrtbase.dll"

var (
	malloc        = function(libc, "malloc")
	free          = function(libc, "free")
	errnoLocation = function(libc, "_errno")
	vfprintf      = function(libc, "__stdio_common_vfprintf")
	vsnprintf     = function(libc, "__stdio_common_vsprintf")
	newSlot       = function("kernel32.dll", "FlsAlloc")
	setSlot       = function("kernel32.dll", "FlsSetValue")
	stackLimits   = dll.Kernel32("GetCurrentThreadStackLimits")
)

//nolint:unused // the assembly calls it
var endingAddress = dll.Function("ntdll.dll", "RtlDllShutdownInProgress").Addr()

// Flush writes what C's streams have buffered, also those of the older library that MinGW uses.
func Flush() {
	for _, library := range []string{libc, "msvcrt.dll"} {
		if fflush := Find(Loaded(library), "fflush"); fflush != 0 {
			Call(fflush, 0)
		}
	}
}

// Print is vfprintf.
func Print(stream, format, list uint64) int32 { return int32(vfprintf(0, stream, format, 0, list)) }

// Format is vsnprintf.
func Format(buffer, size, format, list uint64) int32 {
	const asStandard = 2 // _CRT_INTERNAL_PRINTF_STANDARD_SNPRINTF_BEHAVIOR
	return int32(vsnprintf(asStandard, buffer, size, format, 0, list))
}

// RunExitHandlers has nothing to do: Windows runs each library's as the process ends.
func RunExitHandlers() {}

// AdoptLocale has nothing to do: under java, C keeps its own here.
func AdoptLocale() {}

// SaveAddresses has nothing to do: threads reserve little here.
func SaveAddresses() {}

// StackBounds returns the extent of the thread's own stack.
func StackBounds() (low, size uint64) {
	var high uint64
	_, _, _ = stackLimits.Call(uintptr(unsafe.Pointer(&low)), uintptr(unsafe.Pointer(&high)))
	return low, high - low
}

// exitSlot is a fiber-local whose destructor runs before those of thread-locals.
var exitSlot = sync.OnceValue(func() uint64 { return newSlot(uint64(forgetGoAddress)) })

// PrepareExit is for a thread of Go's that ends with its goroutine, after its last call of C. It
// has Go's mark taken from the thread, so that a destructor which calls back finds no dead scheduler.
func PrepareExit() { setSlot(exitSlot(), 1) }

// An ExitWatch calls a function after the end of some of C's own threads.
type ExitWatch struct {
	ended   func(thread uint64)
	watched sync.Map
}

// NewExitWatch returns a watch that lasts as long as the process.
func NewExitWatch(ended func(thread uint64)) (*ExitWatch, error) {
	exitSlot() // ahead of the libraries' own
	return &ExitWatch{ended: ended}, nil
}

// Add has the calling thread watched. Its ID is not reused while the watch has a handle for it.
func (w *ExitWatch) Add() {
	id := Thread()
	if _, watched := w.watched.LoadOrStore(id, true); watched {
		return
	}
	thread, err := windows.OpenThread(windows.SYNCHRONIZE, false, uint32(id))
	if err != nil {
		w.watched.Delete(id)
		return
	}
	go func() {
		defer windows.CloseHandle(thread) //nolint:errcheck // it is open
		defer w.watched.Delete(id)
		if _, err := windows.WaitForSingleObject(thread, windows.INFINITE); err == nil {
			w.ended(id)
		}
	}()
}
