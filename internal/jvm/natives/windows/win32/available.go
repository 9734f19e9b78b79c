//go:build windows

package win32

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
	"github.com/tenure/tenure/internal/platform/files"
)

var peekConsoleInput = dll.Kernel32("PeekConsoleInputW")

// Available returns how much can be read at once. It is negative past the end.
func (f File) Available() (int64, error) {
	if f.Stored() {
		at, err := Seek(f.Handle, 0, windows.FILE_CURRENT)
		if err != nil {
			return 0, err
		}
		size, err := Size(f.Handle)
		return size - at, err
	}
	if f.Type() == windows.FILE_TYPE_CHAR {
		if n, err := typed(f.Handle); err == nil {
			return n, nil
		}
	}
	n, err := files.Queued(f.Handle)
	if err == windows.ERROR_BROKEN_PIPE {
		return 0, nil
	}
	return int64(n), err
}

// An inputRecord is INPUT_RECORD, as it is for a key.
type inputRecord struct {
	kind                     uint16
	down                     int32
	repeats, key, scan, char uint16
	modifiers                uint32
}

// typed counts the keys up to the last Enter, since a console gives only whole lines.
func typed(input windows.Handle) (inLines int64, _ error) {
	const keyEvent = 1
	var n uint32
	if err := windows.GetNumberOfConsoleInputEvents(input, &n); err != nil || n == 0 {
		return 0, err
	}
	events := make([]inputRecord, n)
	if err := dll.Check(peekConsoleInput.Call(uintptr(input), uintptr(unsafe.Pointer(&events[0])), uintptr(n), uintptr(unsafe.Pointer(&n)))); err != nil {
		return 0, err
	}
	var keys int64
	for _, e := range events[:n] {
		if e.kind == keyEvent && e.down != 0 {
			if keys++; e.char == '\r' {
				inLines = keys
			}
		}
	}
	return inLines, nil
}
