package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// zeroPages maps fresh pages over the old, since no advice promises zeros on
// every version of macOS.
func zeroPages(pages []byte) {
	start := unsafe.Pointer(unsafe.SliceData(pages))
	if _, err := unix.MmapPtr(-1, 0, start, uintptr(len(pages)), readWrite, anonymous|unix.MAP_FIXED); err != nil {
		clear(pages)
	}
}

// advise declines: macOS has no transparent huge pages, and no call that faults pages in for writing.
func advise([]byte, hint) {}
