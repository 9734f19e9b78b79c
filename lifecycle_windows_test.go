package tenure_test

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// askSystem counts the handles of files and pipes only, since Go's threads have some too.
func askSystem(*testing.T) (f footprint) {
	const free = 0x10000 // MEM_FREE
	var region windows.MemoryBasicInformation
	for at := uintptr(0); windows.VirtualQuery(at, &region, unsafe.Sizeof(region)) == nil; at += region.RegionSize {
		if region.State != free {
			f.mappedBytes += int(region.RegionSize)
		}
		if region.State != free && region.AllocationBase == at {
			f.mappings++
		}
	}
	for h := windows.Handle(4); h < 16<<10; h += 4 {
		if _, err := windows.GetFileType(h); err == nil {
			f.descriptors++
		}
	}
	return f
}
