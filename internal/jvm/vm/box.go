package vm

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// BoxCache returns the static field with the array in which a wrapper class keeps its small
// values, and the first of those. The field is nil until the array has been filled.
func (vm *VM) BoxCache(wrapper *class.Class) (array *class.Field, lowest int64) {
	holder := vm.Classes.Boot.Find(wrapper.Name + "$" + wrapper.Name[len("java/lang/"):] + "Cache")
	if holder == nil || !holder.IsInitialized() {
		return nil, 0
	}
	if wrapper != vm.Wrapper(class.Char) {
		lowest = -128
	}
	return holder.LibraryField(library.BoxCache), lowest
}

// ValueOf is that of a wrapper class that has a [VM.BoxCache].
func (t *Thread) ValueOf(wrapper *class.Class, v Value) (Handle, error) {
	field, lowest := t.vm.BoxCache(wrapper)
	cache := t.Get(Null, field).Handle()
	if index := uint64(v.Long() - lowest); index < uint64(t.Length(cache)) {
		return t.Element(cache, int(index)).Handle(), nil
	}
	return t.Box(wrapper.LibraryField(library.BoxValue).Kind, v)
}
