package ssa

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// simplify returns a value that is equal to v and already exists, or else v,
// perhaps rewritten. A check that cannot fail gives its argument, or nothing.
func (f *Func) simplify(v *Value) *Value {
	if v.Op.is(commutative) && v.Args[0].IsConst() && isInteger(v.Kind) {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	switch {
	case v.Op >= Add && v.Op <= Max && isInteger(v.Kind):
		return f.simplifyBinary(v)
	case v.Op == Narrow || v.Op == Convert || v.Op == Bits:
		return f.simplifyConversion(v)
	case v.Op.is(yields) || v.Op == CheckStore:
		return f.simplifyCheck(v)
	}
	switch v.Op {
	case Guard:
		if holds, known := Decide(v); known && holds {
			return f.nothing()
		}
	case Test:
		if holds, known := Decide(v); known {
			return f.Bool(holds)
		}
	case Length:
		if array := v.Args[0].Unchecked(); array.Op == NewArray {
			return array.Args[0]
		}
	case TypeID:
		if x := v.Args[0]; x.Exact {
			f.DependOn(x.Type)
			return f.Int(int64(x.Type.ID))
		}
	case InstanceOf:
		if fits, known := v.Args[0].fits(v.Class); v.Args[0].IsConst() || known && (v.Args[0].NonNull || !fits) {
			return f.Bool(fits && !v.Args[0].IsConst())
		}
	case Finalize:
		if x := v.Args[0]; x.Exact && !x.Type.Finalizable {
			return f.nothing()
		}
	}
	return v
}

// fits reports whether a reference is null or an instance of c, if that is known.
func (v *Value) fits(c *class.Class) (fits, known bool) {
	fits = v.IsConst() || c.Super == nil || v.Type != nil && v.Type.IsSubtypeOf(c)
	return fits, fits || v.Exact
}

func (f *Func) simplifyCheck(v *Value) *Value {
	x, op, passes := v.Args[0], v.Op, false
	if op == Pin && v.Aux != 0 {
		op = Op(v.Aux)
	}
	switch op {
	case CheckStore:
		if passes = v.Args[1].IsConst(); !passes && x.Exact && x.Type.IsArray() {
			passes, _ = v.Args[1].fits(x.Type.Component)
		}
		if passes {
			return f.nothing()
		}
		return v
	case CheckNull:
		passes = x.NonNull
	case CheckBounds:
		passes = x.IsConst() && v.Args[1].IsConst() && 0 <= x.Aux && x.Aux < v.Args[1].Aux
	case CheckCast:
		passes, _ = x.fits(v.Class)
	case CheckClass, Pin:
		passes = x.Exact && x.Type == v.Class && v.Class != nil
	}
	if passes {
		return x
	}
	v.NonNull, v.Exact, v.Type, v.Object = x.NonNull || op == CheckNull, x.Exact, x.Type, x.Object
	if v.Class != nil { // whatever was known before contradicts the check, or says less
		v.Type, v.Object = v.Class, object.Null
		v.Exact = op != CheckCast || v.NoSubclass || v.Class.Flags.Has(classfile.Final) && !v.Class.IsArray()
	}
	return v
}

func (f *Func) simplifyBinary(v *Value) *Value {
	a, b := v.Args[0], v.Args[1]
	if !b.IsConst() {
		f.findRotation(v)
		return v
	}
	if v.Op >= Shl && v.Op <= Ushr {
		b = f.Int(b.Aux & (8*int64(v.Kind.Size()) - 1))
		v.Args[1] = b
	}
	if a.IsConst() && (b.Aux != 0 || v.Op != Div && v.Op != Rem) && v.Op != MulHigh {
		return f.Const(v.Kind, evaluate(v.Op, v.Kind, a.Aux, b.Aux))
	}
	switch k := b.Aux; {
	case k == 0 && (v.Op == Mul || v.Op == And):
		return b
	case k == 0 && (v.Op == Add || v.Op == Sub || v.Op >= Or && v.Op <= Ushr), k == 1 && (v.Op == Mul || v.Op == Div), k == -1 && v.Op == And:
		return a
	case (v.Op == Shr || v.Op == Ushr) && a.Op == And && a.Args[1].IsConst() && a.Args[1].Aux>>k == 0:
		return f.Const(v.Kind, 0)
	case v.Op == Sub:
		v.Op, v.Args[1] = Add, f.Const(v.Kind, -k)
	case v.Op == Mul && k == -1:
		v.Op, v.Args = Neg, v.Args[:1]
	case v.Op == Mul && k > 0 && k&(k-1) == 0:
		v.Op, v.Args[1] = Shl, f.Int(int64(bits.TrailingZeros64(uint64(k))))
	case v.Op == Add && a.Op == Add && a.Args[1].IsConst() && a.Args[0].Op != Phi:
		v.Args[0], v.Args[1] = a.Args[0], f.Const(v.Kind, k+a.Args[1].Aux)
		return f.simplifyBinary(v)
	case v.Op == And && k == 0xff && a.Op == Narrow && a.Memory == class.Byte:
		v.Args[0] = a.Args[0]
	}
	return v
}

// findRotation rewrites a union of two shifts of one value, whose distances add up to its width.
func (f *Func) findRotation(v *Value) {
	left, right := v.Args[0], v.Args[1]
	if left.Op == Ushr {
		left, right = right, left
	}
	if (v.Op == Or || v.Op == Xor || v.Op == Add) && left.Op == Shl && right.Op == Ushr && left.Args[0] == right.Args[0] &&
		left.Args[1].IsConst() && right.Args[1].IsConst() && left.Args[1].Aux+right.Args[1].Aux == 8*int64(v.Kind.Size()) && f.Has(Rotate, v.Kind) {
		v.Op, v.Args[0], v.Args[1] = Rotate, right.Args[0], right.Args[1]
	}
}

func evaluate(op Op, kind class.Kind, a, b int64) int64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Rem:
		return a % b
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << b
	case Shr:
		return a >> b
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	}
	if kind == class.Int {
		return int64(uint32(a) >> b)
	}
	return int64(uint64(a) >> b)
}

func (f *Func) simplifyConversion(v *Value) *Value {
	switch x := v.Args[0]; {
	case v.Op == Narrow && x.IsConst():
		return f.Int(vm.Value(x.Aux).Narrow(v.Memory).Long())
	case v.Op == Narrow && (x.Op == Narrow || x.Op == Load || x.Op == LoadElement) && x.Memory == v.Memory:
		return x
	case v.Op == Narrow && v.Memory != class.Boolean && x.Op == And && x.fitsIn(v.Memory.Size(), v.Memory != class.Char):
		return x
	case v.Op == Narrow:
	case x.IsConst() && (v.Op == Bits || isInteger(x.Kind) && isInteger(v.Kind)):
		return f.Const(v.Kind, x.Aux)
	case v.Op == Convert && v.Kind == class.Int && x.Op == Convert && x.Kind == class.Long && x.Args[0].Kind == class.Int:
		return x.Args[0]
	}
	return v
}

// Decide reports whether the condition of an If, Guard or Test holds, if that
// is known. It also puts the comparison in its normal form.
func Decide(v *Value) (holds, known bool) {
	if v.Args[0].IsFloat() {
		return false, false
	}
	if v.Args[0].IsConst() {
		v.Args[0], v.Args[1], v.Cond = v.Args[1], v.Args[0], v.Cond.swapped()
	}
	a, b := v.Args[0], v.Args[1]
	switch {
	case a.IsConst():
		return v.Cond.holds(a.Aux, b.Aux), true
	case a.Unchecked() == b.Unchecked():
		return v.Cond.holds(0, 0), true
	case a.Object != object.Null && b.Object != object.Null:
		return v.Cond.holds(int64(a.Object), int64(b.Object)), true
	case a.Kind == class.Reference && a.NonNull && (b.IsConst() || a.Exact && b.Exact && a.Type != b.Type):
		return v.Cond == Ne, true
	case a.Op == Test && b.IsConst() && b.Aux == 0 && v.Cond <= Ne && !a.Args[0].IsFloat() && !a.Args[0].Volatile:
		// Not for a weak referent, which would stay alive until here.
		v.Args[0], v.Args[1], v.Cond = a.Args[0], a.Args[1], a.Cond^v.Cond^Ne
	case a.Op == Length && b.IsConst() && b.Aux <= 0 && (v.Cond == Ge || v.Cond == Lt):
		return v.Cond == Ge, true
	}
	return false, false
}
