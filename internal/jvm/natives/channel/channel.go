// Package channel is what the natives of channels (sun.nio.ch) have in common on
// every system: their statuses, and the record of mapped files.
package channel

import (
	"errors"
	"sync"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// What the natives return in place of a count.
const (
	End             = -1
	Unavailable     = -2 // it would have to wait
	Interrupted     = -3
	UnsupportedCase = -6 // the library must take its slower way
)

// The modes in which a file is mapped.
const (
	MapReadOnly = iota
	MapReadWrite
	MapPrivate
)

// What an attempt to lock part of a file returns.
const (
	LockBusy        = -1
	Locked          = 0
	LockInterrupted = 2
)

// mappings are a VM's mapped files: for each address, what unmaps it.
type mappings struct{ undo sync.Map }

func (m *mappings) unmap(address int64) error {
	undo, ok := m.undo.LoadAndDelete(address)
	if !ok {
		return vm.Throwf("java/io/IOException", "Unmap failed")
	}
	return undo.(func() error)()
}

// Unmap implements [vm.Unmapper].
func (m *mappings) Unmap() (err error) {
	for address := range m.undo.Range {
		err = errors.Join(err, m.unmap(address.(int64)))
	}
	return err
}

// Mapped records that a file lies at an address, and how to unmap it.
func Mapped(v *vm.VM, address int64, undo func() error) {
	vm.State[mappings](v).undo.Store(address, undo)
	v.MappedFile.Store(1)
}

// MapFailed tells that the address space is full. The library then collects, which
// unmaps dead buffers, and tries again.
func MapFailed() error { return vm.Throwf("java/lang/OutOfMemoryError", "Map failed") }

// Unmap is the native that undoes what was recorded with [Mapped].
func Unmap(t *native.Thread, address, _ int64) (_ int32, err error) {
	m := vm.State[mappings](t.VM())
	t.Blocking(func() { err = m.unmap(address) })
	return 0, err
}
