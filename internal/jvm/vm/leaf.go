package vm

import (
	"iter"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A Leaf is a running thread's raw access to the heap. It offers no way to
// collect, block or call Java, so its references and slices stay valid.
type Leaf struct{ t *Thread }

// WithLeaf runs f between safepoints. f must not use t, or let a reference or
// a slice of the heap escape.
func (t *Thread) WithLeaf(f func(Leaf)) { f(Leaf{t}) }

// VM returns the thread's VM.
func (l Leaf) VM() *VM { return l.t.vm }

// Ref returns the object that a handle names.
func (l Leaf) Ref(h Handle) object.Ref { return l.t.ref(h) }

// Handle returns a handle for an object.
func (l Leaf) Handle(r object.Ref) Handle { return l.t.handle(r) }

// CurrentThread returns the virtual thread that is mounted, or else the carrier.
func (l Leaf) CurrentThread() object.Ref { return l.t.current }

// SetCurrentThread mounts a virtual thread, or with the carrier unmounts it.
func (l Leaf) SetCurrentThread(thread object.Ref) { l.t.current = thread }

// CarrierThread returns the thread's own java.lang.Thread.
func (l Leaf) CarrierThread() object.Ref { return l.t.object }

// ScopedValues returns the root in which the JDK caches the thread's scoped values.
func (l Leaf) ScopedValues() *object.Ref { return &l.t.scoped }

// ClassOf returns the class of an object.
func (l Leaf) ClassOf(r object.Ref) *class.Class { return l.t.vm.Classes.ByID(l.t.vm.memory.TypeOf(r)) }

// Mirror returns the Class object of a class.
func (l Leaf) Mirror(c *class.Class) object.Ref { return l.t.vm.Heap.Owner(c.ID) }

// FromMirror returns the class that a Class object stands for.
func (l Leaf) FromMirror(mirror object.Ref) *class.Class {
	return l.t.vm.Classes.ByID(*(*object.TypeID)(l.Addr(mirror, l.t.vm.known.classID.Offset)))
}

// TryNew allocates an instance of an initialised class other than Class, or an array. It returns
// Null if the thread's buffer lacks the room, since getting more may collect.
func (l Leaf) TryNew(c *class.Class, length int32) object.Ref {
	return l.t.stack.Mutator.TryNew(c.ID, length)
}

// HasRoom reports whether [Leaf.TryNew] can make objects of so many bytes in all.
func (l Leaf) HasRoom(bytes uintptr) bool {
	return l.t.stack.Mutator.Cursor+bytes <= l.t.stack.Mutator.Limit
}

// TryClone is [Leaf.TryNew] for a shallow copy, and also returns Null if that needs a finalizer.
func (l Leaf) TryClone(r object.Ref) object.Ref {
	c, length := l.ClassOf(r), int32(0)
	if c.IsArray() {
		length = l.Length(r)
	} else if c.Finalizable {
		return object.Null
	}
	dup := l.TryNew(c, length)
	if dup != object.Null {
		l.t.stack.Mutator.CopyObject(dup, r)
	}
	return dup
}

// Frames is [Walker.Frames] for the thread itself.
func (l Leaf) Frames() iter.Seq[Frame] { return l.t.Walker.Frames() }

// Length returns the length of an array.
func (l Leaf) Length(array object.Ref) int32 { return l.t.vm.memory.Length(array) }

// Addr returns the address of a part of an object. References must be written
// with Store and its kin, never through this.
func (l Leaf) Addr(r object.Ref, offset uintptr) unsafe.Pointer { return l.t.vm.memory.Addr(r, offset) }

// IdentityHash returns an object's hash, giving it one at first use.
func (l Leaf) IdentityHash(r object.Ref) int32 { return l.t.stack.Mutator.IdentityHash(r) }

// Load reads a reference.
func (l Leaf) Load(r object.Ref, offset uintptr) object.Ref { return l.t.vm.memory.Load(r, offset) }

// LoadWeak reads a reference that may be a referent, for use as a strong one.
func (l Leaf) LoadWeak(r object.Ref, offset uintptr) object.Ref {
	return l.t.stack.Mutator.LoadWeak(r, offset)
}

// Store writes a reference.
func (l Leaf) Store(r object.Ref, offset uintptr, v object.Ref) {
	l.t.stack.Mutator.Store(r, offset, v)
}

// Swap writes a reference atomically, and returns the old one.
func (l Leaf) Swap(r object.Ref, offset uintptr, v object.Ref) object.Ref {
	return l.t.stack.Mutator.Swap(r, offset, v)
}

// CompareAndSwap writes v if the slot holds old, and returns what it held.
func (l Leaf) CompareAndSwap(r object.Ref, offset uintptr, old, v object.Ref) object.Ref {
	return l.t.stack.Mutator.CompareAndSwap(r, offset, old, v)
}

// CopyRange copies references; the ranges may overlap.
func (l Leaf) CopyRange(dst object.Ref, dstOffset uintptr, src object.Ref, srcOffset uintptr, count int) {
	l.t.stack.Mutator.CopyRange(dst, dstOffset, src, srcOffset, count)
}

// Read returns the raw value at an offset.
func (l Leaf) Read(r object.Ref, offset uintptr, k class.Kind) Value {
	p := l.Addr(r, offset)
	switch k {
	case class.Reference:
		return Value(*(*object.Ref)(p))
	case class.Boolean, class.Byte:
		return Value(*(*int8)(p))
	case class.Char:
		return Value(*(*uint16)(p))
	case class.Short:
		return Value(*(*int16)(p))
	case class.Int, class.Float:
		return Value(*(*int32)(p))
	}
	return *(*Value)(p)
}

// Write stores a raw value at an offset.
func (l Leaf) Write(r object.Ref, offset uintptr, k class.Kind, v Value) {
	p := l.Addr(r, offset)
	switch k {
	case class.Reference:
		l.Store(r, offset, object.Ref(v))
	case class.Boolean, class.Byte:
		*(*int8)(p) = int8(v.Narrow(k))
	case class.Char, class.Short:
		*(*int16)(p) = int16(v)
	case class.Int, class.Float:
		*(*int32)(p) = int32(v)
	default:
		*(*Value)(p) = v
	}
}

func (l Leaf) holder(r object.Ref, f *class.Field) object.Ref {
	if f.IsStatic() {
		return l.Mirror(f.Class)
	}
	return r
}

// Get returns the raw value of a field of r, which a static field ignores.
func (l Leaf) Get(r object.Ref, f *class.Field) Value {
	return l.Read(l.holder(r, f), f.Offset, f.Kind)
}

// Set stores a raw value in a field of r, which a static field ignores.
func (l Leaf) Set(r object.Ref, f *class.Field, v Value) {
	l.Write(l.holder(r, f), f.Offset, f.Kind, v)
}

// A Primitive is a Go type that can be an element of a primitive array.
type Primitive interface {
	~bool | ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Elements returns an array's elements in place. T must have their size.
func Elements[T Primitive](l Leaf, array object.Ref) []T {
	return unsafe.Slice((*T)(l.Addr(array, object.ElementsOffset)), l.Length(array))
}

// ElementOffset returns where an element lies in an array of some kind.
func ElementOffset(k class.Kind, index int) uintptr {
	return object.ElementsOffset + uintptr(index)*k.Size()
}
