package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// A Routine is machine code, written by hand, for a method of the JDK. It is
// called like any compiled method and uses any register but DX. Whatever is
// unusual it leaves, before changing anything, to the native or the bytecode.
type Routine struct {
	Class, Name, Descriptor string
	body                    func(*routine)
}

// Routines lists them all. One that this JDK lacks is never used.
var Routines = []Routine{
	{"java/lang/Object", "hashCode", "()I", (*routine).identityHash},
	{"java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", (*routine).identityHash},
	{"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", (*routine).arraycopy},
	{"java/lang/Class", "isArray", "()Z", (*routine).isArray},
	{"java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z", (*routine).isInstance},
	{"java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", (*routine).newArray},
	{"java/util/Arrays", "fill", "([BB)V", func(r *routine) { r.fill(1) }},
	{"java/util/Arrays", "fill", "([CC)V", func(r *routine) { r.fill(2) }},
	{"java/util/Arrays", "fill", "([II)V", func(r *routine) { r.fill(4) }},
	{"java/util/Arrays", "fill", "([JJ)V", func(r *routine) { r.fill(8) }},
	{"java/lang/StringLatin1", "equals", "([B[B)Z", (*routine).equalBytes},
	{"java/lang/StringLatin1", "indexOfChar", "([BII)I", (*routine).indexOfByte},
	{"java/lang/StringLatin1", "inflate", "([BI[CII)V", (*routine).inflate},
	{"java/lang/StringCoding", "hasNegatives", "([BII)Z", func(r *routine) { r.countPositives(true) }},
	{"java/lang/StringCoding", "countPositives", "([BII)I", func(r *routine) { r.countPositives(false) }},
}

type routine struct {
	x64.Assembler
	target  *Target
	decline x64.Label
}

// AssembleRoutine returns a routine's code.
func (t *Target) AssembleRoutine(which Routine) *x64.Assembler {
	r := &routine{target: t}
	r.decline = r.NewLabel()
	which.body(r)
	r.Place(r.decline)
	r.JumpAddress(x64.Always, t.Interpret)
	return &r.Assembler
}

const (
	vectorBytes = 32
	// mostRoutineBytes is the longest copy; past it, Go's is faster.
	mostRoutineBytes = 1 << 20

	cx, bx, si, di = x64.CX, x64.BX, x64.SI, x64.DI
	y0, y1         = x64.X0, x64.X0 + 1
)

func argument(n int32) x64.Operand { return x64.At(frame, 8*n) }

// object loads a reference argument, declining null.
func (r *routine) object(reg x64.Reg, n int32) {
	r.Op(x64.Load, 4, reg, argument(n))
	r.Op(x64.Test, 4, reg, x64.R(reg))
	r.JumpIf(x64.Equal, r.decline)
}

// span loads the index argument n, declining unless CX elements from there lie in an array.
func (r *routine) span(array, index x64.Reg, n int32) {
	r.Op(x64.Load, 4, index, argument(n))
	r.Op(x64.Lea, 8, ax, x64.Indexed(index, cx, 1, 0)) // negative ints are large here
	r.Op(x64.Load, 4, x64.R12, field(array, object.LengthOffset))
	r.Arith(x64.Cmp, 8, ax, x64.R(x64.R12))
	r.JumpIf(x64.Above, r.decline)
}

// elements turns an array into the address of an element.
func (r *routine) elements(array, index x64.Reg, size uintptr) {
	r.Op(x64.Lea, 8, array, field(array, object.ElementsOffset))
	r.Op(x64.Lea, 8, array, x64.Indexed(array, index, size, 0))
}

func (r *routine) finish() {
	r.ZeroUpper()
	r.Return()
}

// each runs body with BX at every whole step below CX, and leaves BX after the last.
func (r *routine) each(step int32, body func()) {
	again, done := r.Here(), r.NewLabel()
	r.Op(x64.Lea, 8, ax, x64.At(bx, step))
	r.Arith(x64.Cmp, 8, ax, x64.R(cx))
	r.JumpIf(x64.Above, done)
	body()
	r.ArithConst(x64.Add, 8, x64.R(bx), step)
	r.JumpIf(x64.Always, again)
	r.Place(done)
}
