package arm64

import (
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (e *emitter) Optional(v *ssa.Value, r a64.Reg, args []a64.Reg) {
	switch v.Op {
	case ssa.Select:
		e.Select(a64.Either, e.compare(v, args), v.Kind.Size(), r, args[2], args[3])
	case ssa.Address:
		e.addressOrZero(r, v.Args[0], args[0])
	case ssa.LoadAt:
		from := e.at(v, args)
		e.mayFault(v, func() { e.load(v.Memory, r, from) })
	case ssa.StoreAt:
		to := e.at(v, args)
		kind, value := stored(v, args)
		e.mayFault(v, func() { e.write(kind, value, to) })
	case ssa.Spend:
		e.Op(a64.Sub, 8, countdown, countdown, args[0])
	case ssa.VectorLoop:
		e.vectorLoop(v, args)
	default:
		e.load(v.Kind, r, e.outgoing(v.Aux))
	}
}

// at returns the memory of a LoadAt or StoreAt. It may use t0.
func (e *emitter) at(v *ssa.Value, args []a64.Reg) a64.Operand {
	last := len(args) - 1
	switch index := v.Args[last]; {
	case index.IsConst():
		return a64.At(args[0], int32(v.Aux+index.Aux*int64(v.Scale)))
	case v.Aux == 0 && a64.Size(v.Scale) == v.Memory.Size():
		return a64.Scaled(args[0], args[last])
	}
	e.AddScaled(t0, args[0], args[last], uintptr(v.Scale))
	return a64.At(t0, int32(v.Aux))
}

// addressOrZero finds where the object x is, or 0 for null. It may use t0.
func (e *emitter) addressOrZero(address a64.Reg, x *ssa.Value, ref a64.Reg) {
	if x.NonNull {
		e.decode(address, ref)
		return
	}
	e.decode(t0, ref)
	e.CompareConst(4, ref, 0)
	e.Select(a64.Either, a64.NotEqual, 8, address, t0, a64.Zero)
}

// mayFault emits the access of v, which leaves for the interpreter if it can and a mapped file has gone.
func (e *emitter) mayFault(v *ssa.Value, access func()) {
	if !v.Restores {
		access()
		return
	}
	e.expectFault()
	e.recovering(e.Leaving(v), access)
}

// expectFault has Go's runtime take any other fault for a bad call from where it entered, and panic as usual.
func (a *assembler) expectFault() { a.Load(8, a64.Link, a64.At(context, backend.ContextGoFrame)) }

// recovering emits some instructions, of which any may fault.
func (e *emitter) recovering(recovery a64.Label, access func()) {
	start := e.Len()
	access()
	for offset := start; offset < e.Len(); offset += a64.InstructionSize {
		e.MayHaveFaulted(offset, recovery)
	}
}
