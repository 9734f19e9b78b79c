package arm64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
)

func (r *routine) identityHash() {
	r.object(x0, 0)
	r.Load(8, t0, a64.At(x0, 0))
	r.OpConst(a64.ShiftRight, 8, t0, t0, object.HashShift)
	r.OpConst(a64.And, 4, t0, t0, object.HashMask)
	r.JumpIfZero(a64.Equal, 4, t0, r.decline)
}

// mirrored turns the address of a Class object into the id of the class that it stands for.
func (r *routine) mirrored(reg a64.Reg) {
	r.Load(4, reg, a64.At(reg, int32(r.target.VM.Offsets().ClassID)))
}

func (r *routine) elementSize(size, id a64.Reg) {
	r.recordOf(size, id)
	r.Load(1, size, a64.At(size, backend.RecordElementSize))
}

func (r *routine) isArray() {
	r.object(x0, 0)
	r.mirrored(x0)
	r.elementSize(x0, x0)
	r.CompareConst(4, x0, 0)
	r.SetIf(a64.NotEqual, t0)
}

func (r *routine) isInstance() {
	r.object(x1, 1)
	r.Load(4, x1, a64.At(x1, object.TypeOffset))
	r.isSubtype()
}

func (r *routine) isAssignableFrom() {
	r.object(x1, 1)
	r.mirrored(x1)
	r.isSubtype()
}

// isSubtype returns whether the type with the id X1 is a subtype of the receiver's. Where
// neither its display nor its table says, the native does, and fills the table.
func (r *routine) isSubtype() {
	const wanted, have, record, depth = x0, x1, x2, x3
	done := r.NewLabel()
	r.object(wanted, 0)
	r.mirrored(wanted)
	r.Compare(4, have, wanted)
	r.JumpIf(a64.Equal, done)
	r.recordOf(have, have)
	r.recordOf(record, wanted)
	r.Load(4, depth, a64.At(record, backend.RecordDepth))
	r.CompareConst(4, depth, class.DisplayDepth)
	r.Skip(a64.AboveEqual, func() {
		r.AddScaled(have, have, depth, 4)
		r.Load(4, have, a64.At(have, backend.RecordDisplay))
		r.Compare(4, have, wanted)
		r.Jump(done)
	})
	r.Load(4, wanted, a64.At(record, backend.RecordSerial))
	r.lookup(t0, have, wanted, x2, x3)
	r.JumpIfZero(a64.Equal, 4, t0, r.decline)
	r.CompareConst(4, t0, int64(class.IsSubtype))
	r.Place(done)
	r.SetIf(a64.Equal, t0)
}

func (r *routine) newArray() {
	const id, length, end, scratch = x0, x1, x2, x3
	r.object(id, 0)
	r.Load(4, id, a64.At(id, int32(r.target.VM.Offsets().Array)))
	r.nonNull(id)
	r.mirrored(id)
	r.elementSize(end, id)
	r.Load(4, length, word(1)) // a negative one is too large for any buffer
	r.Op(a64.Multiply, 8, end, end, length)
	r.Load(8, t0, cursor)
	r.Op(a64.Add, 8, end, end, t0)
	r.padArray(end)
	r.reserve(end, scratch, r.decline)
	r.Load(8, scratch, site)
	r.AddScaled(id, id, length, 1<<32)
	r.Op(a64.Add, 8, end, heap, t0)
	r.Pair(a64.Store, scratch, id, end, 0)
	r.OpConst(a64.ShiftRight, 8, t0, t0, 3)
	if r.target.IsRecorded() {
		r.logBirth(0, x0, x1)
	}
}
