package arm64

import (
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A routine is machine code, written by hand, for an intrinsic. It is called like
// any compiled method, and uses any scratch register but t1 and t2. Whatever is unusual
// it leaves, before changing anything, to the native or the bytecode.
type routine struct {
	assembler
	decline a64.Label
}

var routines = map[intrinsic.ID]func(*routine){
	intrinsic.IdentityHash: (*routine).identityHash, intrinsic.NewArray: (*routine).newArray, intrinsic.IsArray: (*routine).isArray,
	intrinsic.IsInstance: (*routine).isInstance, intrinsic.IsAssignableFrom: (*routine).isAssignableFrom,

	intrinsic.ArrayCopy: (*routine).arraycopy,
	intrinsic.FillBytes: fill(1), intrinsic.FillChars: fill(2), intrinsic.FillInts: fill(4), intrinsic.FillLongs: fill(8),

	intrinsic.EqualBytes: (*routine).equalBytes, intrinsic.Inflate: (*routine).inflate,
	intrinsic.HasNegatives: (*routine).hasNegatives, intrinsic.CountPositives: (*routine).countPositives, intrinsic.Mismatch: (*routine).mismatch,
	intrinsic.CompareLatin1: compareTexts(latin1, latin1), intrinsic.CompareLatin1ToUTF16: compareTexts(latin1, utf16),
	intrinsic.CompareUTF16: compareTexts(utf16, utf16), intrinsic.CompareUTF16ToLatin1: compareTexts(utf16, latin1),
	intrinsic.IndexOfByte: findChar(latin1, false), intrinsic.FindLatin1Char: findChar(latin1, true), intrinsic.FindUTF16Char: findChar(utf16, true),
	intrinsic.FindLatin1: findText(latin1, latin1), intrinsic.FindUTF16: findText(utf16, utf16), intrinsic.FindLatin1InUTF16: findText(utf16, latin1),

	intrinsic.CurrentThread: getsWord(0), intrinsic.CarrierThread: getsWord(vm.CarrierOffset), intrinsic.ScopedValues: getsWord(vm.ScopedValuesOffset),
	intrinsic.SetCurrentThread: setsWord(0, 1), intrinsic.SetScopedValues: setsWord(vm.ScopedValuesOffset, 0),
	intrinsic.Pin: (*routine).pin, intrinsic.Unpin: (*routine).unpin, intrinsic.Nothing: func(*routine) {},
}

// AssembleRoutine implements [backend.Processor].
func (p Processor) AssembleRoutine(t *backend.Target, id intrinsic.ID) backend.Image {
	body, r := routines[id], &routine{assembler: assembler{Processor: p, target: t}}
	if body == nil {
		return nil
	}
	r.decline = r.NewLabel()
	body(r)
	r.Return()
	r.Place(r.decline)
	r.JumpAddress(t.Interpret)
	return r
}

// object loads the address of a reference argument, declining null.
func (r *routine) object(address a64.Reg, n int32) {
	r.Load(4, address, word(n))
	r.nonNull(address)
}

func (r *routine) nonNull(ref a64.Reg) {
	r.JumpIfZero(a64.Equal, 4, ref, r.decline)
	r.decode(ref, ref)
}

func getsWord(offset int32) func(*routine) {
	return func(r *routine) { r.Load(4, t0, r.threadWord(x0, offset)) }
}

// setsWord stores the nth argument.
func setsWord(offset, n int32) func(*routine) {
	return func(r *routine) {
		r.Load(4, t0, word(n))
		r.Store(4, t0, r.threadWord(x0, offset))
	}
}

func (r *routine) pin() { r.increase(4, r.threadWord(x0, vm.PinsOffset), 1, t0) }

func (r *routine) unpin() {
	pins := r.threadWord(x0, vm.PinsOffset)
	r.Load(4, t0, pins)
	r.JumpIfZero(a64.Equal, 4, t0, r.decline)
	r.increase(4, pins, -1, t0)
}
