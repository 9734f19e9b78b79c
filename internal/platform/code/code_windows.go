package code

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

var flushInstructionCache = dll.Kernel32("FlushInstructionCache")

// Pages are a section of memory with two views: one is executed, and the other written.
// They are committed as they are filled.
type Pages struct{ memory, writable []byte }

// Map makes room for size bytes of code.
func Map(size int) (*Pages, error) {
	const reserveOnly = 0x4000000 // SEC_RESERVE
	section, err := windows.CreateFileMapping(windows.InvalidHandle, nil, windows.PAGE_EXECUTE_READWRITE|reserveOnly, uint32(size>>32), uint32(size), nil)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(section) //nolint:errcheck // the views keep it
	view := func(access uint32) ([]byte, error) {
		address, err := windows.MapViewOfFile(section, access, 0, 0, uintptr(size))
		if err != nil {
			return nil, err
		}
		return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
	}
	var p Pages
	if p.memory, err = view(windows.FILE_MAP_READ | windows.FILE_MAP_EXECUTE); err != nil {
		return nil, err
	}
	if p.writable, err = view(windows.FILE_MAP_WRITE); err != nil {
		return nil, errors.Join(err, windows.UnmapViewOfFile(addressOf(p.memory)))
	}
	return &p, nil
}

func addressOf(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// Bytes returns the pages where they are executed. Only what has been written may be read.
func (p *Pages) Bytes() []byte { return p.memory }

// Write places code at an offset.
func (p *Pages) Write(offset int, code []byte) error {
	if len(code) == 0 {
		return nil
	}
	written, executed, n := p.writable[offset:][:len(code)], p.memory[offset:], uintptr(len(code))
	if _, err := windows.VirtualAlloc(addressOf(written), n, windows.MEM_COMMIT, windows.PAGE_READWRITE); err != nil {
		return err
	}
	if _, err := windows.VirtualAlloc(addressOf(executed), n, windows.MEM_COMMIT, windows.PAGE_EXECUTE_READ); err != nil {
		return err
	}
	copy(written, code)
	return dll.Check(flushInstructionCache.Call(uintptr(windows.CurrentProcess()), addressOf(executed), n))
}

// Close unmaps the pages.
func (p *Pages) Close() error {
	return errors.Join(windows.UnmapViewOfFile(addressOf(p.memory)), windows.UnmapViewOfFile(addressOf(p.writable)))
}
