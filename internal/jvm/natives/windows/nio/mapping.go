//go:build windows

package nio

import (
	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// mappingAlignment is the allocation granularity of every version of Windows.
const mappingAlignment = 64 << 10

// As under java, no page is known to be resident, and the library loads one by reading it.
var mappedMemory = native.Class("java/nio/MappedMemoryUtils",
	native.Constant("isLoaded0(JJJ)Z", vm.Bool(false)),
	native.Nothing("load0(JJ)V"),
	native.Nothing("unload0(JJ)V"),
	native.Proc3("force0("+descriptor+"JJ)V", force),
)

func mapFile(t *native.Thread, file native.Handle, mode int32, position, n int64, _ bool) (int64, error) {
	var protection, access uint32 = windows.PAGE_READWRITE, windows.FILE_MAP_WRITE
	switch mode {
	case channel.MapReadOnly:
		protection, access = windows.PAGE_READONLY, windows.FILE_MAP_READ
	case channel.MapPrivate:
		protection, access = windows.PAGE_WRITECOPY, windows.FILE_MAP_COPY
	}
	address, err := win32.With(t, win32.HandleOf(t, file), func(f win32.File) (uintptr, error) {
		end := position + n
		section, err := windows.CreateFileMapping(f.Handle, nil, protection, uint32(end>>32), uint32(end), nil)
		if err != nil {
			return 0, err
		}
		defer windows.CloseHandle(section) //nolint:errcheck // the view keeps it
		return windows.MapViewOfFile(section, access, uint32(position>>32), uint32(position), uintptr(n))
	})
	switch err {
	case nil:
		channel.Mapped(t.VM(), int64(address), func() error { return win32.IOException(windows.UnmapViewOfFile(address)) })
	case windows.ERROR_NOT_ENOUGH_MEMORY:
		return 0, channel.MapFailed()
	}
	return int64(address), win32.IOException(err)
}

// force gives the pages to the file, and the file to the disk.
func force(t *native.Thread, file native.Handle, address, n int64) error {
	err := win32.Do(t, func() (err error) {
		for range 3 { // it fails while the system itself is writing the pages
			if err = windows.FlushViewOfFile(uintptr(address), uintptr(n)); err != windows.ERROR_LOCK_VIOLATION {
				break
			}
		}
		return err
	})
	if err != nil || file == native.Null {
		return win32.IOException(err)
	}
	return flush(t, file)
}
