package formula

import (
	"math"
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

const (
	steps        = 128 // in each table
	fractionBits = 52
	stepShift    = fractionBits - 7 // from a step to a double's first bits of fraction
)

// A pair is a number to twice the precision: hi + lo, where lo is much the smaller.
type pair struct{ hi, lo float64 }

// A term is a step of a formula that is being written. An operand is a term, a float64 or an int.
type term struct {
	f *Formula
	Index
}

// terms are a pair.
type terms struct{ hi, lo term }

// write returns a formula that is written at its first use.
func write(body func(x, y term)) func() *Formula {
	return sync.OnceValue(func() *Formula {
		f := &Formula{Steps: []Step{{Op: ssa.Param}, {Op: ssa.Param, Aux: 1}}}
		body(term{f, 0}, term{f, 1})
		return f
	})
}

func (t term) step(s Step) term {
	t.f.Steps = append(t.f.Steps, s)
	return term{t.f, Index(len(t.f.Steps) - 1)}
}

func (t term) of(operand any) term {
	switch k := operand.(type) {
	case float64:
		return t.step(Step{Op: ssa.Const, Kind: class.Double, Aux: int64(math.Float64bits(k))})
	case int:
		return t.step(Step{Op: ssa.Const, Kind: class.Long, Aux: int64(k)})
	}
	return operand.(term)
}

func (t term) op(op ssa.Op, kind class.Kind, operands ...any) term {
	args := []Index{t.Index}
	for _, operand := range operands {
		args = append(args, t.of(operand).Index)
	}
	return t.step(Step{Op: op, Kind: kind, Args: args})
}

func (t term) add(y any) term             { return t.op(ssa.Add, class.Double, y) }
func (t term) sub(y any) term             { return t.op(ssa.Sub, class.Double, y) }
func (t term) mul(y any) term             { return t.op(ssa.Mul, class.Double, y) }
func (t term) mulAdd(y, z any) term       { return t.op(ssa.MulAdd, class.Double, y, z) }
func (t term) unary(op ssa.Op) term       { return t.op(op, class.Double) }
func (t term) bits() term                 { return t.op(ssa.Bits, class.Long) }
func (t term) long(op ssa.Op, y any) term { return t.op(op, class.Long, y) }

// isBelow limits the formula.
func (t term) isBelow(y any) { t.f.Below = append(t.f.Below, [2]Index{t.Index, t.of(y).Index}) }
func (t term) isAbove(y any) { t.of(y).isBelow(t) }

func (t term) notMinusZero() term {
	t.bits().isAbove(t.step(Step{Op: ssa.Const, Kind: class.Long, Aux: math.MinInt64}))
	return t
}

// series is c[0] + c[1]t + c[2]t² + …, by Horner's rule.
func (t term) series(c ...float64) term {
	total := t.of(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		total = total.mulAdd(t, c[i])
	}
	return total
}

// nearest rounds t times a factor to an integer, which it also returns in the low bits of a long.
func (t term) nearest(factor float64) (n, word term) {
	const noFraction = 0x1.8p52
	shifted := t.mulAdd(factor, noFraction)
	return shifted.sub(noFraction), shifted.bits()
}

// row returns a reader of the doubles in the row of a table that the low bits of t choose.
func row[R any](t term, table *[steps]R) func(column int) term {
	offset := t.long(ssa.And, steps-1).long(ssa.Mul, int(unsafe.Sizeof(table[0])))
	return func(column int) term {
		return t.step(Step{Op: ssa.RawLoad, Kind: class.Double, Args: []Index{offset.Index}, Aux: 8 * int64(column), Table: unsafe.Pointer(table)})
	}
}

// sum adds exactly, if a is 0 or no smaller than b.
func sum(a, b term) terms {
	hi := a.add(b)
	return terms{hi, a.sub(hi).add(b)}
}
