//go:build windows

package nio

import (
	"path/filepath"
	"syscall"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

var (
	findFirstFile   = dll.Kernel32("FindFirstFileW")
	findNextFile    = dll.Kernel32("FindNextFileW")
	findFirstStream = dll.Kernel32("FindFirstStreamW")
	findNextStream  = dll.Kernel32("FindNextStreamW")
)

var searches = native.Class(dispatcher,
	native.Proc2("FindFirstFile0(J"+nested+"FirstFile;)V", func(t *native.Thread, pattern int64, into native.Handle) error {
		var first foundFile
		h, err := search(t, pattern, &first)
		if err != nil {
			return err
		}
		t.SetField(into, library.FoundAttributes, vm.Int(int32(first.attributes)))
		return setFound(t, into, h, first.name[:])
	}),
	native.Func2("FindFirstFile1(JJ)J", func(t *native.Thread, pattern, into int64) (int64, error) {
		return search(t, pattern, at[foundFile](into))
	}),
	native.Proc2("FindFirstStream0(J"+nested+"FirstStream;)V", firstStream),
	native.Proc1("FindClose(J)V", func(t *native.Thread, h int64) error { return windowsException(t, win32.Close(t, h)) }),
).With(
	native.Renamed(native.Func2("FindNextFile(JJ)"+aString, nextFile)),
	native.Renamed(native.Func1("FindNextStream(J)"+aString, nextStream)),
)

// foundFile is WIN32_FIND_DATAW, which package windows declares too short.
type foundFile struct {
	attributes                 uint32
	created, accessed, written windows.Filetime
	sizeHigh, sizeLow          uint32
	_                          [2]uint32
	name                       [windows.MAX_PATH]uint16
	_                          [14]uint16
}

// foundStream is WIN32_FIND_STREAM_DATA.
type foundStream struct {
	_    int64
	name [windows.MAX_PATH + 36]uint16
}

// adoptSearch takes what a function that begins a search returns.
func adoptSearch(t *native.Thread, begin func() (uintptr, uintptr, error)) (int64, error) {
	h, err := win32.Get(t, func() (windows.Handle, error) {
		h, _, err := begin()
		return windows.Handle(h), err
	})
	if h == windows.InvalidHandle {
		return win32.Invalid, err
	}
	return win32.Adopt(t, h, windows.FindClose), nil
}

func search(t *native.Thread, pattern int64, first *foundFile) (h int64, err error) {
	if path := win32.NameAt(pattern); win32.Mounted(t, path) {
		h, err = searchMount(t, path, first)
	} else {
		h, err = adoptSearch(t, func() (uintptr, uintptr, error) {
			return findFirstFile.Call(uintptr(pattern), uintptr(unsafe.Pointer(first)))
		})
	}
	return h, windowsException(t, err)
}

func setFound(t *native.Thread, into native.Handle, h int64, name []uint16) error {
	t.SetField(into, library.FoundHandle, vm.Long(h))
	err := win32.SetTexts(t, into, map[*library.Field]string{library.FoundName: syscall.UTF16ToString(name)})
	if err != nil {
		_ = win32.Close(t, h) // the first failure is the one to tell
	}
	return err
}

// nextName returns the name that a step of a search found, or null if it ended as it should.
func nextName(t *native.Thread, name []uint16, err error, end windows.Errno) (native.Handle, error) {
	switch err {
	case nil:
		return t.NewString(syscall.UTF16ToString(name))
	case end:
		return native.Null, nil
	}
	return native.Null, windowsException(t, err)
}

func nextFile(t *native.Thread, h, into int64) (native.Handle, error) {
	found := at[foundFile](into)
	err := win32.Use(t, h, func(f win32.File) error {
		if list, mounted := f.State().(*listing); mounted {
			return list.next(t, found)
		}
		return dll.Check(findNextFile.Call(uintptr(f.Handle), uintptr(into)))
	})
	return nextName(t, found.name[:], err, windows.ERROR_NO_MORE_FILES)
}

func firstStream(t *native.Thread, path int64, into native.Handle) error {
	var first foundStream
	h, err := adoptSearch(t, func() (uintptr, uintptr, error) {
		return findFirstStream.Call(uintptr(path), 0, uintptr(unsafe.Pointer(&first)), 0)
	})
	if err != nil && err != windows.ERROR_HANDLE_EOF { // a folder may have none
		return windowsException(t, err)
	}
	return setFound(t, into, h, first.name[:])
}

func nextStream(t *native.Thread, h int64) (native.Handle, error) {
	var found foundStream
	err := win32.Use(t, h, func(f win32.File) error {
		return dll.Check(findNextStream.Call(uintptr(f.Handle), uintptr(unsafe.Pointer(&found))))
	})
	return nextName(t, found.name[:], err, windows.ERROR_HANDLE_EOF)
}

// A listing is what is left of a search in the VM's mount.
type listing struct {
	folder string
	names  []string
}

func (l *listing) next(t *native.Thread, into *foundFile) error {
	if len(l.names) == 0 {
		return windows.ERROR_NO_MORE_FILES
	}
	name := l.names[0]
	l.names = l.names[1:]
	data, err := win32.Attributes(t, l.folder+name)
	*into = foundFile{
		attributes: data.FileAttributes, sizeHigh: data.FileSizeHigh, sizeLow: data.FileSizeLow,
		created: data.CreationTime, accessed: data.LastAccessTime, written: data.LastWriteTime,
	}
	copy(into.name[:len(into.name)-1], utf16.Encode([]rune(name)))
	return err
}

// searchMount takes the library's two patterns: one name, or all in a folder. An event stands for the search.
func searchMount(t *native.Thread, pattern string, first *foundFile) (int64, error) {
	folder, name := filepath.Split(pattern)
	list := &listing{folder, []string{name}}
	h, err := win32.Get(t, func() (windows.Handle, error) {
		if name == "*" {
			if data, err := win32.Attributes(t, folder); err == nil && data.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY == 0 {
				return 0, windows.ERROR_DIRECTORY
			}
			names, err := win32.MountedNames(t, folder)
			if err != nil {
				return 0, err
			}
			list.names = append([]string{"."}, names...)
		}
		if err := list.next(t, first); err != nil {
			return 0, err
		}
		return windows.CreateEvent(nil, 0, 0, nil)
	})
	if err != nil {
		return win32.Invalid, err
	}
	return win32.AdoptWith(t, h, windows.CloseHandle, list), nil
}
