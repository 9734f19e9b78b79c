//go:build windows

package nio

import (
	"cmp"
	"math"
	"runtime"
	"time"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var fileDispatcher = native.Class("sun/nio/ch/FileDispatcherImpl",
	native.Func3("read0("+descriptor+"JI)I", func(t *native.Thread, file native.Handle, address int64, n int32) (int32, error) {
		got, err := read(t, file, native.Bytes(address, int(n)))
		return int32(got), err
	}),
	native.Func3("readv0("+descriptor+"JI)J", func(t *native.Thread, file native.Handle, address int64, count int32) (int64, error) {
		return read(t, file, channel.Buffers(address, count)...)
	}),
	native.Func4("write0("+descriptor+"JIZ)I", func(t *native.Thread, file native.Handle, address int64, n int32, appending bool) (int32, error) {
		put, err := write(t, file, appending, native.Bytes(address, int(n)))
		return int32(put), err
	}),
	native.Func4("writev0("+descriptor+"JIZ)J", func(t *native.Thread, file native.Handle, address int64, count int32, appending bool) (int64, error) {
		return write(t, file, appending, channel.Buffers(address, count)...)
	}),
	native.Func4("pread0("+descriptor+"JIJ)I", func(t *native.Thread, file native.Handle, address int64, n int32, position int64) (int32, error) {
		got, err := readStatus(positioned(t, file, windows.ReadFile, native.Bytes(address, int(n)), position))
		return int32(got), err
	}),
	native.Func4("pwrite0("+descriptor+"JIJ)I", func(t *native.Thread, file native.Handle, address int64, n int32, position int64) (int32, error) {
		put, err := positioned(t, file, windows.WriteFile, native.Bytes(address, int(n)), position)
		return int32(put), win32.IOException(err)
	}),
	native.Func2("seek0("+descriptor+"J)J", seek),
	native.Func1("size0("+descriptor+")J", func(t *native.Thread, file native.Handle) (int64, error) { return onChannel(t, file, size) }),
	native.Func2("force0("+descriptor+"Z)I", func(t *native.Thread, file native.Handle, _ bool) (int32, error) { return 0, flush(t, file) }),
	native.Func2("truncate0("+descriptor+"J)I", func(t *native.Thread, file native.Handle, n int64) (int32, error) {
		return onChannel(t, file, func(f win32.File) (int32, error) {
			return 0, win32.SetSize(f.Handle, n)
		})
	}),
	native.Func5("lock0("+descriptor+"ZJJZ)I", lock),
	native.Proc3("release0("+descriptor+"JJ)V", unlock),
	native.Proc1("close0("+descriptor+")V", func(t *native.Thread, file native.Handle) error {
		if h := win32.HandleOf(t, file); h != win32.Invalid {
			return win32.IOException(win32.Close(t, h))
		}
		return nil
	}),
	native.Func1("duplicateHandle(J)J", func(t *native.Thread, h int64) (int64, error) {
		copied, err := win32.With(t, h, func(f win32.File) (windows.Handle, error) { return win32.Duplicate(f.Handle, false) })
		if err != nil {
			return win32.Invalid, win32.IOException(err)
		}
		return win32.Adopt(t, copied, windows.CloseHandle), nil
	}),
	native.Func2("setDirect0("+descriptor+"Ljava/nio/CharBuffer;)I", alignment),
	native.Func1("available0("+descriptor+")I", func(t *native.Thread, file native.Handle) (int32, error) {
		n, err := onChannel(t, file, win32.File.Available)
		return int32(min(max(n, 0), math.MaxInt32)), err
	}),
	native.Func1("isOther0("+descriptor+")Z", func(t *native.Thread, file native.Handle) (bool, error) {
		return onChannel(t, file, func(f win32.File) (bool, error) { return !f.Stored(), nil })
	}),
	native.Constant("allocationGranularity0()J", mappingAlignment),
	native.Func5("map0("+descriptor+"IJJZ)J", mapFile),
	native.Constant("transferTo0("+descriptor+"JJ"+descriptor+"Z)J", vm.Long(channel.UnsupportedCase)),
).With(mappingMethods)

// Windows moves bytes within the kernel only to a blocking socket, beyond waking; so transferTo0
// leaves all to the library, which by default never asks for that.
var fileChannel = native.Class("sun/nio/ch/FileChannelImpl",
	native.Constant("initIDs()J", mappingAlignment),
	native.Func5("map0(IJJZ)J", channel.OfChannel(mapFile)),
	native.Constant("transferTo0("+descriptor+"JJ"+descriptor+")J", vm.Long(channel.UnsupportedCase)),
).With(mappingMethods)

var mappingMethods = []native.Method{
	native.Func2("unmap0(JJ)I", channel.Unmap),
	native.Constant("maxDirectTransferSize0()I", math.MaxInt32-1),
}

var fileKey = native.Class("sun/nio/ch/FileKey",
	native.Proc2("init("+descriptor+")V", func(t *native.Thread, this, file native.Handle) error {
		key, err := onChannel(t, file, identity)
		for i, field := range []*library.Field{library.FileKeyVolume, library.FileKeyIndexHigh, library.FileKeyIndexLow} {
			t.SetField(this, field, vm.Value(key[i]))
		}
		return err
	}),
	native.Proc2("init("+descriptor+"[I)V", func(t *native.Thread, file, into native.Handle) error {
		key, err := onChannel(t, file, identity)
		for i, part := range key {
			t.SetElement(into, i, vm.Int(int32(part)))
		}
		return err
	}),
)

func identity(f win32.File) ([3]uint32, error) {
	var info windows.ByHandleFileInformation
	err := windows.GetFileInformationByHandle(f.Handle, &info)
	return [...]uint32{info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow}, err
}

// onChannel runs call on a channel's file, and throws what goes wrong.
func onChannel[R any](t *native.Thread, file native.Handle, call func(win32.File) (R, error)) (R, error) {
	result, err := win32.With(t, win32.HandleOf(t, file), call)
	return result, win32.IOException(err)
}

// A transfer is ReadFile or WriteFile.
type transfer func(windows.Handle, []byte, *uint32, *windows.Overlapped) error

func offset(position int64) windows.Overlapped {
	return windows.Overlapped{Offset: uint32(position), OffsetHigh: uint32(position >> 32)}
}

// each moves the buffers in turn, until one is left unfinished. It fails only if nothing was moved.
func each(t *native.Thread, file native.Handle, move transfer, where *windows.Overlapped, buffers [][]byte) (total int64, _ error) {
	err := win32.Use(t, win32.HandleOf(t, file), func(f win32.File) error {
		for _, b := range buffers {
			var n uint32
			err := f.Wait(func() error { return move(f.Handle, b, &n, where) })
			if total += int64(n); err != nil || int(n) < len(b) {
				return err
			}
		}
		return nil
	})
	if total > 0 && err != vm.ErrHalted {
		err = nil
	}
	return total, err
}

func readStatus(n int64, err error) (int64, error) {
	switch {
	case err == nil && n == 0, err == windows.ERROR_BROKEN_PIPE, err == windows.ERROR_HANDLE_EOF:
		return channel.End, nil
	case err == windows.ERROR_NO_DATA:
		return channel.Unavailable, nil
	}
	return n, win32.IOException(err)
}

func read(t *native.Thread, file native.Handle, buffers ...[]byte) (int64, error) {
	return readStatus(each(t, file, windows.ReadFile, nil, buffers))
}

func write(t *native.Thread, file native.Handle, appending bool, buffers ...[]byte) (int64, error) {
	var where *windows.Overlapped
	if appending {
		where = new(offset(-1))
	}
	n, err := each(t, file, windows.WriteFile, where, buffers)
	return n, win32.IOException(err)
}

// positioned puts the file's position back, which Windows moves all the same. The library holds a lock meanwhile.
func positioned(t *native.Thread, file native.Handle, move transfer, b []byte, position int64) (int64, error) {
	return win32.With(t, win32.HandleOf(t, file), func(f win32.File) (int64, error) {
		before, err := win32.Seek(f.Handle, 0, windows.FILE_CURRENT)
		if err != nil {
			return 0, err
		}
		var n uint32
		err = f.Wait(func() error { return move(f.Handle, b, &n, new(offset(position))) })
		_, restored := win32.Seek(f.Handle, before, windows.FILE_BEGIN)
		return int64(n), cmp.Or(err, restored)
	})
}

// seek only asks for the position if it is given a negative one.
func seek(t *native.Thread, file native.Handle, position int64) (int64, error) {
	from := uint32(windows.FILE_BEGIN)
	if position < 0 {
		position, from = 0, windows.FILE_CURRENT
	}
	return onChannel(t, file, func(f win32.File) (int64, error) { return win32.Seek(f.Handle, position, from) })
}

func size(f win32.File) (int64, error) { return win32.Size(f.Handle) }

func flush(t *native.Thread, file native.Handle) error {
	err := win32.Use(t, win32.HandleOf(t, file), func(f win32.File) error { return windows.FlushFileBuffers(f.Handle) })
	if err == windows.ERROR_ACCESS_DENIED { // it is open only for reading
		return nil
	}
	return win32.IOException(err)
}

// alignment returns the size of the volume's sectors. As under java, the open file keeps its cache.
func alignment(t *native.Thread, file, _ native.Handle) (int32, error) {
	return onChannel(t, file, func(f win32.File) (int32, error) {
		path, err := win32.FinalPath(f.Handle)
		if err == nil {
			path, err = win32.Volume(path)
		}
		if err != nil {
			return -1, err
		}
		return sectorSize(win32.Wide(path))
	})
}

func lockRange(f win32.File, n int64, shared bool, flags uint32, where *windows.Overlapped) error {
	if !shared {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	return windows.LockFileEx(f.Handle, flags, 0, uint32(n), uint32(n>>32), where)
}

// finished makes a call at a position and waits for its end, also on the file of an asynchronous
// channel. The lowest bit of the event keeps the completion from the channel's port.
func finished(f win32.File, position int64, call func(*windows.Overlapped) error) error {
	event, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(event) //nolint:errcheck // it is open
	where := new(offset(position))
	var pinner runtime.Pinner // the system may write to it after the call has returned
	pinner.Pin(where)
	defer pinner.Unpin()
	where.HEvent = event | 1
	if err = call(where); err == windows.ERROR_IO_PENDING {
		err = windows.GetOverlappedResult(f.Handle, where, new(uint32), true)
	}
	return err
}

// lock asks again and again, because a thread that waits for the lock in the system cannot be woken.
func lock(t *native.Thread, file native.Handle, blocking bool, position, n int64, shared bool) (int32, error) {
	return onChannel(t, file, func(f win32.File) (int32, error) {
		for pause := time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
			if err := finished(f, position, func(where *windows.Overlapped) error {
				return lockRange(f, n, shared, windows.LOCKFILE_FAIL_IMMEDIATELY, where)
			}); err != windows.ERROR_LOCK_VIOLATION {
				return channel.Locked, err
			}
			if !blocking {
				return channel.LockBusy, nil
			}
			time.Sleep(pause)
			if err := f.Stopped(); err == windows.ERROR_OPERATION_ABORTED {
				return channel.LockInterrupted, nil
			} else if err != nil {
				return channel.LockBusy, err
			}
		}
	})
}

func unlock(t *native.Thread, file native.Handle, position, n int64) error {
	err := win32.Use(t, win32.HandleOf(t, file), func(f win32.File) error {
		return finished(f, position, func(where *windows.Overlapped) error {
			return windows.UnlockFileEx(f.Handle, 0, uint32(n), uint32(n>>32), where)
		})
	})
	if err == windows.ERROR_NOT_LOCKED {
		return nil
	}
	return win32.IOException(err)
}
