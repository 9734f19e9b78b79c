//go:build linux

package nio

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var mappedMemory = native.Class("java/nio/MappedMemoryUtils",
	native.Func3("isLoaded0(JJJ)Z", isLoaded),
	native.Proc2("load0(JJ)V", advise(unix.MADV_WILLNEED, "madvise with advise MADV_WILLNEED failed")),
	native.Proc2("unload0(JJ)V", advise(unix.MADV_DONTNEED, "madvise with advise MADV_DONTNEED failed")),
	native.Proc3("force0(Ljava/io/FileDescriptor;JJ)V", func(t *native.Thread, _ native.Handle, address, n int64) error {
		err := posix.Do(t, func() error { return unix.Msync(native.Bytes(address, int(n)), unix.MS_SYNC) })
		return posix.ThrowAbout("java/io/IOException", err, "msync with parameter MS_SYNC failed")
	}),
)

func pageSize(native.Leaf) int64 { return int64(unix.Getpagesize()) }

// mappings are the lengths of the files that a VM has mapped, by address.
type mappings struct{ lengths sync.Map }

func (m *mappings) unmap(address int64) error {
	n, ok := m.lengths.LoadAndDelete(address)
	if !ok {
		return unix.EINVAL
	}
	return unix.MunmapPtr(native.Pointer(address), uintptr(n.(int64)))
}

// Close implements [io.Closer], for when the VM halts.
func (m *mappings) Close() (err error) {
	for address := range m.lengths.Range {
		err = errors.Join(err, m.unmap(address.(int64)))
	}
	return err
}

func mapFile(t *native.Thread, descriptor native.Handle, mode int32, position, n int64, synchronous bool) (int64, error) {
	const readOnly, private = 0, 2
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch mode {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	address, err := posix.With(t, posix.Number(t, descriptor), func(f posix.File) (int64, error) {
		p, err := unix.MmapPtr(f.Host, position, nil, uintptr(n), protection, flags)
		return native.Address(p), err
	})
	switch err {
	case nil:
		vm.State[mappings](t.VM()).lengths.Store(address, n)
		t.VM().MappedFile.Store(1)
	case unix.ENOMEM: // the library collects, which unmaps dead buffers, and tries again
		return 0, vm.Throwf("java/lang/OutOfMemoryError", "Map failed")
	}
	return address, posix.IOException(err)
}

func unmap(t *native.Thread, address, _ int64) (int32, error) {
	m := vm.State[mappings](t.VM())
	return 0, posix.IOException(posix.Do(t, func() error { return m.unmap(address) }))
}

func isLoaded(t *native.Thread, address, n, pages int64) (bool, error) {
	resident := make([]byte, pages)
	_, err := posix.Get(t, func() (int, error) {
		return posix.Result(unix.Syscall(unix.SYS_MINCORE, uintptr(address), uintptr(n), uintptr(unsafe.Pointer(unsafe.SliceData(resident)))))
	})
	return !slices.ContainsFunc(resident, func(b byte) bool { return b&1 == 0 }), posix.IOException(err)
}

func advise(advice int, failure string) func(*native.Thread, int64, int64) error {
	return func(t *native.Thread, address, n int64) error {
		err := posix.Do(t, func() error { return unix.Madvise(native.Bytes(address, int(n)), advice) })
		return posix.ThrowAbout("java/io/IOException", err, failure)
	}
}
