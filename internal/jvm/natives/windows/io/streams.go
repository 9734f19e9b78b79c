//go:build windows

package io

import (
	"math"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/streams"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

var fileDescriptor = native.Class("java/io/FileDescriptor",
	native.Proc1("close0()V", func(t *native.Thread, this native.Handle) error {
		h := win32.HandleOf(t, this)
		win32.SetHandle(t, this, win32.Invalid)
		return closeHandle(t, h)
	}),
	native.Constant("getAppend(I)Z", vm.Bool(false)), // a shell that appends has only moved to the end
	native.Leaf1("getHandle(I)J", func(l native.Leaf, stream int32) int64 { return win32.StandardHandle(l.VM(), stream) }),
).With(native.Renamed(native.Proc1("sync()V", syncDescriptor)))

var fileCleanable = native.Class("java/io/FileCleanable",
	native.Proc2("cleanupClose0(IJ)V", func(t *native.Thread, _ int32, h int64) error { return closeHandle(t, h) }),
)

var fileInputStream = native.Class("java/io/FileInputStream",
	native.Proc2("open0(Ljava/lang/String;)V", func(t *native.Thread, this, name native.Handle) error {
		return open(t, this, name, windows.GENERIC_READ, windows.OPEN_EXISTING, 0)
	}),
	native.Func1("available0()I", func(t *native.Thread, this native.Handle) (int32, error) {
		n, err := onStream(t, this, win32.File.Available)
		return int32(min(max(n, 0), math.MaxInt32)), err
	}),
	native.Func1("length0()J", ifStored(sizeOf)),
	native.Func1("position0()J", ifStored(positionOf)),
	native.Func2("skip0(J)J", skip),
	native.Func2("isRegularFile0(Ljava/io/FileDescriptor;)Z", func(t *native.Thread, this, _ native.Handle) (bool, error) { return isStored(t, this), nil }),
)

var fileOutputStream = native.Class("java/io/FileOutputStream",
	native.Proc3("open0(Ljava/lang/String;Z)V", func(t *native.Thread, this, name native.Handle, appending bool) error {
		disposition := uint32(windows.CREATE_ALWAYS)
		if appending {
			disposition = windows.OPEN_ALWAYS
		}
		t.SetField(descriptorOf(t, this), library.DescriptorAppends, vm.Bool(appending))
		return open(t, this, name, windows.GENERIC_WRITE, disposition, 0)
	}),
)

var randomAccessFile = native.Class("java/io/RandomAccessFile",
	native.Proc3("open0(Ljava/lang/String;I)V", openRandomAccess),
	native.Func1("getFilePointer()J", position),
	native.Proc2("seek0(J)V", func(t *native.Thread, this native.Handle, to int64) error {
		_, err := onStream(t, this, func(f win32.File) (int64, error) { return win32.Seek(f.Handle, to, windows.FILE_BEGIN) })
		return err
	}),
).With(
	native.Renamed(native.Func1("length()J", length)),
	native.Renamed(native.Proc2("setLength(J)V", setLength)),
)

var transfers = streams.System{Read: read, Write: write, Stored: isStored}

func closeHandle(t *native.Thread, h int64) error {
	if h == win32.Invalid {
		return nil
	}
	return win32.IOException(win32.Close(t, h))
}

func syncDescriptor(t *native.Thread, this native.Handle) error {
	err := win32.Use(t, win32.HandleOf(t, this), func(f win32.File) error { return windows.FlushFileBuffers(f.Handle) })
	if err != nil && err != windows.ERROR_ACCESS_DENIED { // which says that it is open only for reading
		return vm.Throwf("java/io/SyncFailedException", "sync failed")
	}
	return nil
}

func descriptorOf(t *native.Thread, stream native.Handle) native.Handle {
	return t.Field(stream, library.FileDescriptor).Handle()
}

func open(t *native.Thread, stream, name native.Handle, access, disposition, flags uint32) error {
	path, err := win32.Name(t, name)
	if err != nil {
		return err
	}
	if flags == 0 {
		flags = windows.FILE_ATTRIBUTE_NORMAL
	}
	h, err := win32.Create(t, func() (windows.Handle, error) {
		return win32.CreateFile(t, win32.Long(path), access, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil, disposition, flags)
	})
	switch {
	case err != nil && path == "":
		return vm.Throwf("java/io/FileNotFoundException", "")
	case err != nil:
		return vm.Throwf("java/io/FileNotFoundException", "%s (%s)", path, files.Reason(err))
	}
	win32.SetHandle(t, descriptorOf(t, stream), h)
	return nil
}

func openRandomAccess(t *native.Thread, this, name native.Handle, mode int32) error {
	const readOnly, syncAll, syncData, temporary = 1, 4, 8, 16
	var flags uint32
	if mode&(syncAll|syncData) != 0 {
		flags |= windows.FILE_FLAG_WRITE_THROUGH
	}
	if mode&temporary != 0 {
		flags |= windows.FILE_FLAG_DELETE_ON_CLOSE
	}
	if mode&readOnly != 0 {
		return open(t, this, name, windows.GENERIC_READ, windows.OPEN_EXISTING, flags)
	}
	return open(t, this, name, windows.GENERIC_READ|windows.GENERIC_WRITE, windows.OPEN_ALWAYS, flags)
}

// onStream runs call on a stream's file, and throws what goes wrong.
func onStream[R any](t *native.Thread, stream native.Handle, call func(win32.File) (R, error)) (none R, _ error) {
	h := win32.HandleOf(t, descriptorOf(t, stream))
	if h == win32.Invalid {
		return none, streams.Closed()
	}
	result, err := win32.With(t, h, call)
	return result, win32.IOException(err)
}

func isStored(t *native.Thread, stream native.Handle) bool {
	stored, _ := onStream(t, stream, func(f win32.File) (bool, error) { return f.Stored(), nil }) // a closed file is not
	return stored
}

func read(t *native.Thread, stream native.Handle, b []byte) (n int, more bool, err error) {
	n, err = onStream(t, stream, func(f win32.File) (int, error) {
		var n uint32
		switch err := f.Wait(func() error { return windows.ReadFile(f.Handle, b, &n, nil) }); err {
		case nil:
		case windows.ERROR_BROKEN_PIPE, windows.ERROR_OPERATION_ABORTED:
			return 0, nil
		default:
			return 0, err
		}
		if more = n == streams.Piece; more && !f.Stored() {
			queued, _ := files.Queued(f.Handle) // if in doubt, the read is short
			more = queued > 0
		}
		return int(n), nil
	})
	return n, more, err
}

func write(t *native.Thread, stream native.Handle, b []byte) (int, error) {
	var place *windows.Overlapped
	if t.Field(descriptorOf(t, stream), library.DescriptorAppends).Bool() {
		place = &windows.Overlapped{Offset: math.MaxUint32, OffsetHigh: math.MaxUint32} // the end, wherever that is by then
	}
	return onStream(t, stream, func(f win32.File) (int, error) {
		var n uint32
		err := f.Wait(func() error { return windows.WriteFile(f.Handle, b, &n, place) })
		if err == windows.ERROR_OPERATION_ABORTED {
			return 0, streams.Closed()
		}
		return int(n), err
	})
}

func positionOf(f win32.File) (int64, error) { return win32.Seek(f.Handle, 0, windows.FILE_CURRENT) }

func sizeOf(f win32.File) (int64, error) { return win32.Size(f.Handle) }

// ifStored makes a native that answers 0 for a pipe or a device, which the library then reads to its end.
func ifStored(measure func(win32.File) (int64, error)) func(*native.Thread, native.Handle) (int64, error) {
	return func(t *native.Thread, this native.Handle) (int64, error) {
		return onStream(t, this, func(f win32.File) (int64, error) {
			if !f.Stored() {
				return 0, nil
			}
			return measure(f)
		})
	}
}

func length(t *native.Thread, this native.Handle) (int64, error) { return onStream(t, this, sizeOf) }

func position(t *native.Thread, this native.Handle) (int64, error) {
	return onStream(t, this, positionOf)
}

func skip(t *native.Thread, this native.Handle, n int64) (int64, error) {
	return onStream(t, this, func(f win32.File) (int64, error) {
		from, err := positionOf(f)
		if err != nil {
			return 0, err
		}
		to, err := win32.Seek(f.Handle, n, windows.FILE_CURRENT)
		return to - from, err
	})
}

// setLength also pulls back a position that would lie beyond the end.
func setLength(t *native.Thread, this native.Handle, size int64) error {
	_, err := onStream(t, this, func(f win32.File) (int64, error) {
		at, err := positionOf(f)
		if err == nil {
			err = win32.SetSize(f.Handle, size)
		}
		if err != nil || at <= size {
			return at, err
		}
		return win32.Seek(f.Handle, 0, windows.FILE_END)
	})
	return err
}
