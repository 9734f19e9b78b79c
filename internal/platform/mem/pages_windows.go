package mem

import (
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// sparse backs a region from [Sparse].
const sparse = reserved

// mapPages commits all that may be touched, since a touch commits nothing here.
// Such a page counts against the commit limit, but takes memory only once touched.
func mapPages(n uintptr, how backing) (unsafe.Pointer, error) {
	kind, protection := uint32(windows.MEM_RESERVE|windows.MEM_COMMIT), uint32(windows.PAGE_READWRITE)
	if how == reserved {
		kind, protection = windows.MEM_RESERVE, windows.PAGE_NOACCESS
	}
	address, err := windows.VirtualAlloc(0, n, kind, protection)
	return unsafe.Add(nil, address), err
}

func unmapPages(p unsafe.Pointer, _ uintptr) error {
	return windows.VirtualFree(uintptr(p), 0, windows.MEM_RELEASE)
}

func addressOf(pages []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(pages))) }

func commitPages(pages []byte) error {
	_, err := windows.VirtualAlloc(addressOf(pages), uintptr(len(pages)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

func releasePages(pages []byte) {
	if windows.VirtualFree(addressOf(pages), uintptr(len(pages)), windows.MEM_DECOMMIT) != nil {
		clear(pages) // they stay accessible, but must still read as zero
	}
}

// zeroPages decommits and commits again, since MEM_RESET leaves the contents
// undefined. Another process may take the commit charge in between. The caller
// counts on the pages, so that ends this one unless the paging file grows in time.
func zeroPages(pages []byte) {
	const patience, pause = 5 * time.Second, 50 * time.Millisecond
	releasePages(pages)
	for waited := time.Duration(0); ; waited += pause {
		err := commitPages(pages)
		if err == nil {
			return
		} else if waited >= patience {
			panic(fmt.Sprintf("mem: the system is out of memory: commit %d bytes again: %v", len(pages), err))
		}
		time.Sleep(pause)
	}
}

// advise declines: large pages need a privilege and cannot be committed piecemeal,
// and no call faults pages in for writing.
func advise([]byte, hint) {}
