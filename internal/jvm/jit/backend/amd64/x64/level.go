package x64

// A Level is one of the System V ABI's sets of extensions.
type Level uint8

// The levels, from the newest.
const (
	V3 Level = iota // AVX2, FMA, BMI and LZCNT
	V2              // SSE4.2 and POPCNT
	V1              // SSE2, which every processor has
)

// Has reports whether a level includes another.
func (l Level) Has(other Level) bool { return l <= other }

// An oldForm is how a vector instruction was before AVX.
type oldForm struct {
	since    Level
	combines bool // its register is a source too
}

var oldForms = func() map[Insn]oldForm {
	forms := map[Insn]oldForm{WidenBytes: {since: V2}, RoundDouble: {since: V2}}
	add := func(form oldForm, insns []Insn, scalars ...Scalar) {
		for _, s := range scalars {
			insns = append(insns, s.insn(false), s.insn(true))
		}
		for _, i := range insns {
			forms[i] = form
		}
	}
	add(oldForm{V1, false}, []Insn{MoveToVector, MoveFromVector, CopyVector, LoadVector, StoreVector, ByteMask, Load8.Insn},
		LoadScalar, StoreScalar, FromInteger, ToInteger, CompareScalar, SquareRoot, ToOtherPrecision)
	add(oldForm{V1, true}, []Insn{XorVector, AndVector, OrVector, EqualBytes, EqualLanes.Of(2).Insn, JoinHalves, Interleave[0].Insn, Interleave[1].Insn, Interleave[2].Insn},
		AddScalar, SubScalar, MultiplyScalar, DivideScalar, MinScalar, MaxScalar)
	return forms
}()

// oldVector is [Assembler.Vector] without AVX. It may use X15.
func (a *Assembler) oldVector(i Insn, size Size, r, first Reg, o Operand) {
	form, known := oldForms[i]
	if !known || !a.Level.Has(form.since) || size == 32 || form.combines && o.memory { // which would have to be aligned
		a.Lacking = true
		return
	}
	if form.combines && r != first {
		if o == R(r) {
			a.Op(CopyVector, 4, X15, o)
			o = R(X15)
		}
		a.Op(CopyVector, 4, r, R(first))
	}
	a.Op(i, size, r, o)
}
