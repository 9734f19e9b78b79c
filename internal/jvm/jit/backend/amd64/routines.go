package amd64

import (
	"hash/crc32"
	"math"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A routine is machine code, written by hand, for an intrinsic. It is called like
// any compiled method and uses any register but DX. Whatever is unusual it leaves,
// before changing anything, to the native or the bytecode.
type routine struct {
	x64.Assembler
	target  target
	decline x64.Label
	popped  bool
	width   x64.Size // of the widest vector
}

var routines = map[intrinsic.ID]func(*routine){
	intrinsic.IdentityHash:     (*routine).identityHash,
	intrinsic.Clone:            (*routine).clone,
	intrinsic.ArrayCopy:        (*routine).arraycopy,
	intrinsic.IsArray:          (*routine).isArray,
	intrinsic.IsInstance:       (*routine).isInstance,
	intrinsic.IsAssignableFrom: (*routine).isAssignableFrom,
	intrinsic.NewArray:         (*routine).newArray,
	intrinsic.FillBytes:        func(r *routine) { r.fill(1) },
	intrinsic.FillChars:        func(r *routine) { r.fill(2) },
	intrinsic.FillInts:         func(r *routine) { r.fill(4) },
	intrinsic.FillLongs:        func(r *routine) { r.fill(8) },
	intrinsic.EqualBytes:       (*routine).equalBytes,
	intrinsic.IndexOfByte:      func(r *routine) { r.indexOfChar(latin1, false) },
	intrinsic.Inflate:          (*routine).inflate,
	intrinsic.HasNegatives:     func(r *routine) { r.countPositives(true) },
	intrinsic.CountPositives:   func(r *routine) { r.countPositives(false) },

	intrinsic.CopyMemory:           (*routine).copyMemory,
	intrinsic.Mismatch:             (*routine).mismatch,
	intrinsic.CompareLatin1:        func(r *routine) { r.compareTexts(latin1, latin1) },
	intrinsic.CompareUTF16:         func(r *routine) { r.compareTexts(utf16, utf16) },
	intrinsic.CompareLatin1ToUTF16: func(r *routine) { r.compareTexts(latin1, utf16) },
	intrinsic.CompareUTF16ToLatin1: func(r *routine) { r.compareTexts(utf16, latin1) },
	intrinsic.FindLatin1Char:       func(r *routine) { r.indexOfChar(latin1, true) },
	intrinsic.FindUTF16Char:        func(r *routine) { r.indexOfChar(utf16, true) },
	intrinsic.FindLatin1:           func(r *routine) { r.indexOfText(latin1, latin1) },
	intrinsic.FindUTF16:            func(r *routine) { r.indexOfText(utf16, utf16) },
	intrinsic.FindLatin1InUTF16:    func(r *routine) { r.indexOfText(utf16, latin1) },
	intrinsic.CRC32:                func(r *routine) { r.crc(crc32.IEEE, false) },
	intrinsic.CRC32C:               func(r *routine) { r.crc(crc32.Castagnoli, true) },
	intrinsic.EncodeBase64:         (*routine).encodeBase64,
	intrinsic.DecodeBase64:         (*routine).decodeBase64,

	intrinsic.CurrentThread:    threadGetter(0),
	intrinsic.SetCurrentThread: threadSetter(0, 1),
	intrinsic.CarrierThread:    threadGetter(vm.CarrierOffset),
	intrinsic.ScopedValues:     threadGetter(vm.ScopedValuesOffset),
	intrinsic.SetScopedValues:  threadSetter(vm.ScopedValuesOffset, 0),
	intrinsic.Pin:              (*routine).pin,
	intrinsic.Unpin:            (*routine).unpin,
	intrinsic.Nothing:          func(r *routine) { r.Return() },
}

// AssembleRoutine implements [backend.Processor].
func (p Processor) AssembleRoutine(t *backend.Target, id intrinsic.ID) backend.Image {
	if routines[id] == nil {
		return nil
	}
	r := &routine{Assembler: x64.Assembler{Level: p.Level}, target: target{t, p}, width: 16}
	if p.Level == x64.V3 {
		r.width = 32
	}
	r.decline = r.NewLabel()
	if routines[id](r); r.Lacking {
		return nil
	}
	r.Place(r.decline)
	r.JumpAddress(x64.Always, t.Interpret)
	return &r.Assembler
}

const (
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

// broadcast fills a vector with the nth argument. It uses AX and R12.
func (r *routine) broadcast(size x64.Size, y x64.Reg, n int32) {
	if r.Level == x64.V3 {
		r.Vector(x64.Broadcast(size), r.width, y, x64.X0, argument(n))
		return
	}
	r.Op([...]x64.Insn{1: x64.LoadUint8, 2: x64.LoadUint16, 4: x64.Load, 8: x64.Load}[size], max(size, 4), ax, argument(n))
	r.MoveConst(x64.R12, int64(math.MaxUint64/(uint64(1)<<(8*size)-1)))
	r.Op(x64.Multiply, 8, ax, x64.R(x64.R12))
	r.Vector(x64.MoveToVector, 8, y, x64.X0, x64.R(ax))
	r.Vector(x64.JoinHalves, 4, y, y, x64.R(y))
}

// mayFault puts the return address in the frame, as [backend.Faulted] wants it. The routine cannot decline afterwards.
func (r *routine) mayFault() {
	r.Unary(x64.Pop, 4, x64.At(frame, vm.ReturnOffset))
	r.popped = true
}

// Return is the assembler's, after [routine.mayFault] too.
func (r *routine) Return() {
	if r.popped {
		r.Unary(x64.Push, 4, x64.At(frame, vm.ReturnOffset))
	}
	r.Assembler.Return()
}

// raw loads the address that an object or null and an offset stand for, from the argument n on.
func (r *routine) raw(address x64.Reg, n int32) {
	r.Op(x64.Load, 4, address, argument(n))
	if r.Op(x64.Test, 4, address, x64.R(address)); !r.target.CatchesFaults {
		r.JumpIf(x64.Equal, r.decline)
	}
	r.Skip(x64.Equal, func() { r.Op(x64.Lea, 8, address, field(address, 0)) })
	r.Arith(x64.Add, 8, address, argument(n+1))
}

// tick counts a step of a loop towards the caller's next poll.
func (r *routine) tick() { r.Unary(x64.Decrement, 8, x64.R(countdown)) }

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
	r.tick()
	r.ArithConst(x64.Add, 8, x64.R(bx), step)
	r.JumpIf(x64.Always, again)
	r.Place(done)
}
