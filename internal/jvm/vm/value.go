package vm

import (
	"math"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A Handle names an object for one thread, and follows it when it moves. It
// lasts until the native that got it returns, or until [Thread.Release].
type Handle uint32

// Null is the handle of the null reference.
const Null Handle = 0

// A Value is any Java value, in a register's form. A reference is a [Handle],
// except where a [Leaf] takes or returns it.
type Value uint64

// Int makes an int, or a byte, char or short.
func Int[T ~int | ~int8 | ~int16 | ~uint16 | ~int32](v T) Value { return Value(int32(v)) }

// Long makes a long.
func Long(v int64) Value { return Value(v) }

// Float makes a float.
func Float(v float32) Value { return Int(int32(math.Float32bits(v))) }

// Double makes a double.
func Double(v float64) Value { return Value(math.Float64bits(v)) }

// Bool makes a boolean.
func Bool(v bool) Value {
	if v {
		return 1
	}
	return 0
}

// Value makes a reference.
func (h Handle) Value() Value { return Value(h) }

// Int reads an int, or a byte, char or short.
func (v Value) Int() int32 { return int32(v) }

// Long reads a long.
func (v Value) Long() int64 { return int64(v) }

// Float reads a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double reads a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Bool reads a boolean.
func (v Value) Bool() bool { return v != 0 }

// Handle reads a reference.
func (v Value) Handle() Handle { return Handle(v) }

// Narrow cuts v down to a kind, and extends it again as a register holds it.
func (v Value) Narrow(k class.Kind) Value {
	switch k {
	case class.Boolean:
		return v & 1
	case class.Byte:
		return Value(int8(v))
	case class.Char:
		return Value(uint16(v))
	case class.Short:
		return Value(int16(v))
	case class.Int, class.Float:
		return Value(int32(v))
	}
	return v
}

func (t *Thread) handle(r object.Ref) Handle {
	if r == object.Null {
		return Null
	}
	t.handles = append(t.handles, r)
	return Handle(len(t.handles) - 1)
}

func (t *Thread) ref(h Handle) object.Ref { return t.handles[h] }

// wrap turns a raw value into one that survives a safepoint.
func (t *Thread) wrap(k class.Kind, raw Value) Value {
	if k == class.Reference {
		return t.handle(object.Ref(raw)).Value()
	}
	return raw
}

func (t *Thread) unwrap(k class.Kind, v Value) Value {
	if k == class.Reference {
		return Value(t.ref(v.Handle()))
	}
	return v.Narrow(k)
}

// Mark starts a scope of handles. A loop that makes handles ends each round
// with Release(mark).
func (t *Thread) Mark() int { return len(t.handles) }

// Release drops the handles made since the mark.
func (t *Thread) Release(mark int) { t.handles = t.handles[:mark] }

// Same reports whether two handles name one object.
func (t *Thread) Same(a, b Handle) bool { return t.ref(a) == t.ref(b) }

// NewGlobal makes a named root for an object that outlives a native call.
func (t *Thread) NewGlobal(h Handle, name string) *world.Global {
	return t.vm.Heap.NewGlobal(t.ref(h), name)
}

// Local returns a handle for the object in a global root.
func (t *Thread) Local(g *world.Global) Handle { return t.handle(g.Get()) }
