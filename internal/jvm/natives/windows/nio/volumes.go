//go:build windows

package nio

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

var getDiskFreeSpace = dll.Kernel32("GetDiskFreeSpaceW")

var volumes = native.Class(dispatcher,
	native.Func0("GetLogicalDrives()I", func(t *native.Thread) (int32, error) {
		drives, err := ask(t, windows.GetLogicalDrives)
		return int32(drives), err
	}),
	native.Func1("GetDriveType0(J)I", func(t *native.Thread, root int64) (int32, error) {
		return ask(t, func() (int32, error) { return int32(windows.GetDriveType(win32.Pointer(root))), nil })
	}),
	native.Func1("GetVolumePathName0(J)"+aString, func(t *native.Thread, path int64) (native.Handle, error) {
		return text(t, func() (string, error) { return win32.Volume(win32.NameAt(path)) })
	}),
	native.Proc2("GetVolumeInformation0(J"+nested+"VolumeInformation;)V", describeVolume),
	native.Proc2("GetDiskFreeSpaceEx0(J"+nested+"DiskFreeSpace;)V", func(t *native.Thread, folder int64, into native.Handle) error {
		var available, size, free uint64
		err := system(t, func() error { return windows.GetDiskFreeSpaceEx(win32.Pointer(folder), &available, &size, &free) })
		t.SetField(into, library.DiskAvailable, vm.Value(available))
		t.SetField(into, library.DiskSize, vm.Value(size))
		t.SetField(into, library.DiskFree, vm.Value(free))
		return err
	}),
	native.Proc2("GetDiskFreeSpace0(J"+nested+"DiskFreeSpace;)V", func(t *native.Thread, root int64, into native.Handle) error {
		n, err := ask(t, func() (int32, error) { return sectorSize(win32.Pointer(root)) })
		t.SetField(into, library.DiskSectorSize, vm.Long(int64(n)))
		return err
	}),
)

func sectorSize(root *uint16) (bytes int32, err error) {
	var unwanted uint32
	other := unsafe.Pointer(&unwanted)
	err = dll.Check(getDiskFreeSpace.Call(uintptr(unsafe.Pointer(root)), uintptr(other), uintptr(unsafe.Pointer(&bytes)), uintptr(other), uintptr(other)))
	return bytes, err
}

func describeVolume(t *native.Thread, root int64, into native.Handle) error {
	const room = windows.MAX_PATH + 1
	var label, format [room]uint16
	var serial, flags uint32
	if err := system(t, func() error {
		return windows.GetVolumeInformation(win32.Pointer(root), &label[0], room, &serial, nil, &flags, &format[0], room)
	}); err != nil {
		return err
	}
	t.SetField(into, library.VolumeSerial, vm.Int(int32(serial)))
	t.SetField(into, library.VolumeFlags, vm.Int(int32(flags)))
	return win32.SetTexts(t, into, map[*library.Field]string{
		library.VolumeName: syscall.UTF16ToString(label[:]), library.VolumeFileSystem: syscall.UTF16ToString(format[:]),
	})
}
