//go:build linux || (windows && amd64)

package cabi

// Allocate returns n bytes of C's, not zeroed, or 0 if there is no room.
func Allocate(n int) uint64 { return malloc(uint64(max(n, 1))) }

// Free gives back what Allocate returned.
func Free(address uint64) { free(address) }

// Thread identifies the calling thread of the system among those that are alive. This and
// the following are for a goroutine that is locked to its thread, or in a callback.
func Thread() uint64

// Errno returns the thread's errno, which Go itself never writes.
func Errno() *int32 { return At[int32](errnoLocation()) }

// A Crash is a fatal signal in C.
type Crash struct {
	Signal  string
	Thread  uint64 // see [Thread]
	PC      uint64
	Access  bool // it was an access to memory,
	Address uint64
}
