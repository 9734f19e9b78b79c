//go:build unix

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	anonymous = unix.MAP_PRIVATE | unix.MAP_ANON
	readWrite = unix.PROT_READ | unix.PROT_WRITE
)

// sparse backs a region from [Sparse]. What is not touched costs nothing here.
const sparse = onTouch

func mapPages(n uintptr, how backing) (unsafe.Pointer, error) {
	protection, flags := readWrite, anonymous|unix.MAP_NORESERVE
	switch how {
	case reserved:
		protection = unix.PROT_NONE
	case charged:
		flags = anonymous
	}
	return unix.MmapPtr(-1, 0, nil, n, protection, flags)
}

func unmapPages(p unsafe.Pointer, n uintptr) error { return unix.MunmapPtr(p, n) }

func commitPages(pages []byte) error { return unix.Mprotect(pages, readWrite) }

func releasePages(pages []byte) {
	zeroPages(pages)
	// This fails only when the process has run out of mappings. The pages are
	// already gone then, and merely stay accessible.
	_ = unix.Mprotect(pages, unix.PROT_NONE)
}
