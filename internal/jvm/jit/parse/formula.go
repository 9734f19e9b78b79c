package parse

import (
	"math"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/formula"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

var formulas = map[intrinsic.ID]func() *formula.Formula{
	intrinsic.Sin: formula.Sin, intrinsic.Cos: formula.Cos, intrinsic.Tan: formula.Tan,
	intrinsic.Exp: formula.Exp, intrinsic.Log: formula.Log, intrinsic.Log10: formula.Log10, intrinsic.Power: formula.Pow,
}

// elementary copies a function's formula, and calls its native where that does not apply.
func (a *activation) elementary(m *class.Method, args []*ssa.Value) (*ssa.Value, bool) {
	f, last := formulas[m.Traits().Intrinsic](), args[len(args)-1]
	switch {
	case len(args) == 2 && last.IsConst() && uint64(last.Aux) == math.Float64bits(2):
		return a.op(ssa.Mul, class.Double, args[0], args[0]), true
	case len(args) == 2 && last.IsConst() && uint64(last.Aux) == math.Float64bits(0.5):
		return a.quickly(m, args, func(q *quickPath) *ssa.Value { // unlike a root, such a power of -0 or -∞ is positive
			q.require(ssa.Lt, a.f.Const(class.Double, int64(math.Float64bits(math.Inf(-1)))), args[0])
			return a.op(ssa.Sqrt, class.Double, a.op(ssa.Add, class.Double, args[0], a.f.Const(class.Double, 0)))
		}), true
	case !a.f.Has(ssa.MulAdd, class.Double) || !a.f.Has(ssa.Rint, class.Double) || a.f.Parsed > forcedBudget:
		return nil, false
	case args[0].IsConst() && last.IsConst():
		result, ok := f.Evaluate(math.Float64frombits(uint64(args[0].Aux)), math.Float64frombits(uint64(last.Aux)))
		return a.f.Const(class.Double, int64(math.Float64bits(result))), ok
	}
	a.f.Parsed += len(f.Steps) / 4
	return a.quickly(m, args, func(q *quickPath) *ssa.Value {
		values := []*ssa.Value{args[0], last}
		for i, s := range f.Steps[len(values):] {
			values = append(values, a.formulaStep(s, values))
			for _, pair := range f.Below {
				if int(slices.Max(pair[:])) == i+2 {
					q.require(ssa.Lt, values[pair[0]], values[pair[1]])
				}
			}
		}
		return values[len(values)-1]
	}), true
}

func (a *activation) formulaStep(s formula.Step, values []*ssa.Value) *ssa.Value {
	args := make([]*ssa.Value, len(s.Args))
	for i, index := range s.Args {
		args[i] = values[index]
	}
	switch s.Op {
	case ssa.Const:
		return a.f.Const(s.Kind, s.Aux)
	case ssa.RawLoad:
		return a.readFixed(uintptr(unsafe.Add(s.Table, s.Aux)), s.Kind, args[0])
	}
	return a.op(s.Op, s.Kind, args...)
}
