package misc

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/offheap"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

// perfAttach reads the counters of this VM or of another, as jps and jstat do.
var perfAttach = native.Class("jdk/internal/perf/Perf",
	native.Func4("attach(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", func(t *native.Thread, _, user native.Handle, pid, mode int32) (native.Handle, error) {
		if readOnly := mode == 0; !readOnly && !isSelf(pid) {
			return native.Null, class.Errorf("IllegalArgumentException", "Unsupported access mode")
		}
		return attach(t, t.GoString(user), pid)
	}),
	native.Func2("attach0(I)Ljava/nio/ByteBuffer;", func(t *native.Thread, _ native.Handle, pid int32) (native.Handle, error) { return attach(t, "", pid) }),
	native.Proc2("detach(Ljava/nio/ByteBuffer;)V", func(t *native.Thread, _, buffer native.Handle) error {
		vm.State[attachments](t.VM()).remove(t.Field(buffer, library.BufferAddress).Long())
		return nil
	}),
)

func isSelf(pid int32) bool { return pid == 0 || int(pid) == os.Getpid() }

func attach(t *native.Thread, user string, pid int32) (native.Handle, error) {
	if isSelf(pid) {
		return attachToSelf(t)
	}
	path := findCounterFile(user, pid)
	if path == "" {
		return native.Null, class.Errorf("IllegalArgumentException", "Process not found")
	}
	memory, err := files.Map(path)
	if err != nil {
		return native.Null, class.Errorf("IllegalArgumentException", "%s", files.Reason(err))
	} else if memory == nil {
		return native.Null, vm.Throwf("java/io/IOException", "Invalid PerfMemory size")
	}
	t.VM().MappedFile.Store(1)
	vm.State[attachments](t.VM()).add(memory)
	return offheap.NewDirectBuffer(t, memory)
}

// attachToSelf gives an empty buffer if the VM keeps no counters.
func attachToSelf(t *native.Thread) (_ native.Handle, err error) {
	var memory []byte
	if counters := t.VM().Hooks().Counters; counters != nil {
		if memory, err = counters.Memory(); err != nil {
			return native.Null, class.Errorf("OutOfMemoryError", "Could not map PerfMemory: %v", err)
		}
	}
	return offheap.NewDirectBuffer(t, memory)
}

// findCounterFile returns the newest of a process's files, or "". It follows no link,
// and looks in no folder that others than its owner can write in.
func findCounterFile(user string, pid int32) (path string) {
	folders, _ := os.ReadDir(files.SharedTemp()) // then there is no such process
	var newest os.FileInfo
	for _, folder := range folders {
		owner, ok := strings.CutPrefix(folder.Name(), "hsperfdata_")
		if !ok || !folder.IsDir() || owner != cmp.Or(user, owner) {
			continue
		}
		if info, err := folder.Info(); err != nil || info.Mode()&0o022 != 0 {
			continue
		}
		name := filepath.Join(files.SharedTemp(), folder.Name(), strconv.Itoa(int(pid)))
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() && (newest == nil || info.ModTime().After(newest.ModTime())) {
			path, newest = name, info
		}
	}
	return path
}

// attachments are the mapped files of other processes, by address.
type attachments struct{ mapped sync.Map }

func (a *attachments) add(memory []byte) {
	a.mapped.Store(native.Address(unsafe.Pointer(unsafe.SliceData(memory))), memory)
}

func (a *attachments) remove(address int64) {
	if memory, ok := a.mapped.LoadAndDelete(address); ok {
		_ = files.Unmap(memory.([]byte)) // it fails only for what is not mapped
	}
}

// Close unmaps those that are left.
func (a *attachments) Close() error {
	for address := range a.mapped.Range {
		a.remove(address.(int64))
	}
	return nil
}
