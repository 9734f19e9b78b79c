package cabi

import (
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Open loads a library, or counts another use of it. It runs the library's constructors.
func Open(path string) (handle uint64, _ error) { return open(path, purego.RTLD_LAZY) }

func open(path string, mode int) (uint64, error) {
	runtime.LockOSThread() // the error is the thread's
	defer runtime.UnlockOSThread()
	handle, err := purego.Dlopen(path, mode)
	return uint64(handle), err
}

// Close ends one use of a library.
func Close(handle uint64) { _ = purego.Dlclose(uintptr(handle)) } // it fails only for what is no handle

// Everywhere is the handle that stands for the program and its global libraries.
const Everywhere = purego.RTLD_DEFAULT

// Find returns the address of a symbol in a library or those that it needs, or 0.
func Find(handle uint64, name string) uint64 {
	address, _ := purego.Dlsym(uintptr(handle), name)
	return uint64(address)
}

func libc(name string) func(args ...uint64) uint64 {
	address := sync.OnceValue(func() uint64 { return Find(Everywhere, name) })
	return func(args ...uint64) uint64 { return Call(address(), args...) }
}

var (
	malloc        = libc("malloc")
	free          = libc("free")
	vfprintf      = libc("vfprintf")
	vsnprintf     = libc("vsnprintf")
	fflush        = libc("fflush")
	finalize      = libc("__cxa_finalize")
	errnoLocation = libc("__errno_location")
	atThreadExit  = libc("__cxa_thread_atexit_impl")
	self          = libc("pthread_self")
	getAttributes = libc("pthread_getattr_np")
	getStack      = libc("pthread_attr_getstack")
	endAttributes = libc("pthread_attr_destroy")
	newAttributes = libc("pthread_attr_init")
	setStackSize  = libc("pthread_attr_setstacksize")
	setDefaults   = libc("pthread_setattr_default_np")
	createKey     = libc("pthread_key_create")
	setSpecific   = libc("pthread_setspecific")
	setLocale     = libc("setlocale")
)

// AdoptLocale gives C the locale that the environment names, if that is installed.
func AdoptLocale() {
	const all = 6 // LC_ALL
	if empty := Allocate(1); empty != 0 {
		defer Free(empty)
		*At[byte](empty) = 0
		setLocale(all, empty)
	}
}

// Flush writes what C's streams have buffered. Go ends a process without that.
func Flush() { fflush(0) }

// Print is vfprintf.
func Print(stream, format, list uint64) int32 { return int32(vfprintf(stream, format, list)) }

// Format is vsnprintf.
func Format(buffer, size, format, list uint64) int32 {
	return int32(vsnprintf(buffer, size, format, list))
}

// RunExitHandlers runs what C has registered for the end of the process, as exit would.
func RunExitHandlers() { finalize(0) }

// SaveAddresses makes threads, Go's among them, reserve little. Otherwise the C library gives
// each 64 MiB to allocate from, and as much stack as the first has. Some threads start before
// any of a program's code, so this must come first, and may start the program again.
func SaveAddresses() {
	const arenas, ours, stackBytes = "MALLOC_ARENA_MAX", "01", 2 << 20
	value, isSet := os.LookupEnv(arenas)
	if self, err := os.Executable(); !isSet && err == nil {
		_ = unix.Exec(self, os.Args, append(os.Environ(), arenas+"="+ours)) // at worst it goes on as it is
	} else if value == ours {
		_ = os.Unsetenv(arenas) // the name is valid
	}
	if attributes := Allocate(attributeBytes); attributes != 0 {
		newAttributes(attributes)
		setStackSize(attributes, stackBytes)
		setDefaults(attributes)
		endAttributes(attributes)
		Free(attributes)
	}
}

const attributeBytes = 128 // twice a pthread_attr_t

// StackBounds returns the extent of the thread's own stack, or zeros if that is unknown.
func StackBounds() (low, size uint64) {
	attributes := Allocate(attributeBytes + 16)
	defer Free(attributes)
	if attributes == 0 || int32(getAttributes(self(), attributes)) != 0 {
		return 0, 0
	}
	defer endAttributes(attributes)
	bounds := attributes + attributeBytes
	getStack(attributes, bounds, bounds+8)
	return *At[uint64](bounds), *At[uint64](bounds + 8)
}

// PrepareExit is for a thread of Go's that ends with its goroutine, after its last call of C.
// Go leaves its own mark on such a thread, so a destructor of a thread-local that called
// back would run on a dead scheduler. This has the mark removed before any destructor runs.
func PrepareExit() { atThreadExit(uint64(forgetGoAddress), 0, uint64(forgetGoAddress)) }

// An ExitWatch calls a function at the end of some of C's own threads.
type ExitWatch struct{ key uint64 }

// The C library runs destructors in up to four rounds. Waiting for a late one lets
// the others use what the watch's function is going to end.
const exitRounds = 3

// NewExitWatch returns a watch that lasts as long as the process.
func NewExitWatch(ending func(thread uint64)) (*ExitWatch, error) {
	w := new(ExitWatch)
	destructor, err := NewCallback(func(f *Frame) {
		if rounds := f.Int[0]; rounds > 1 {
			setSpecific(w.key, rounds-1)
		} else {
			ending(Thread())
		}
	})
	if err != nil {
		return nil, err
	}
	key := Allocate(4)
	defer Free(key)
	if key == 0 || int32(createKey(key, destructor)) != 0 {
		FreeCallback(destructor)
		return nil, fmt.Errorf("the C library has no room for another thread-local")
	}
	w.key = uint64(*At[uint32](key))
	return w, nil
}

// Add has the calling thread watched.
func (w *ExitWatch) Add() { setSpecific(w.key, exitRounds) }
