package ssa

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// run evaluates the integer operations that a division expands to.
func run(v *Value, param int64) int64 {
	var result int64
	switch v.Op {
	case Param:
		return param
	case Const:
		return v.Aux
	case Convert:
		result = run(v.Args[0], param)
	case MulHigh:
		product := new(big.Int).Mul(big.NewInt(run(v.Args[0], param)), big.NewInt(run(v.Args[1], param)))
		result = product.Rsh(product, 64).Int64()
	default:
		result = evaluate(v.Op, v.Kind, run(v.Args[0], param), run(v.Args[1], param))
	}
	return vm.Value(result).Narrow(v.Kind).Long()
}

func TestDivisionByConstantsIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		kind, op := []class.Kind{class.Int, class.Long}[random.IntN(2)], []Op{Div, Rem}[random.IntN(2)]
		most := int64(1)<<(8*kind.Size()-1) - 1
		d := max(2, []int64{most >> random.IntN(64), 1 << random.IntN(30), random.Int64N(most) >> random.IntN(64)}[random.IntN(3)])
		f := NewFunc()
		b := f.Blocks[0]
		end := f.NewValue(Return, class.Void, f.Append(b, f.NewValue(op, kind, f.Append(b, f.NewValue(Param, kind)), f.Const(kind, d))))
		f.Append(b, end)
		if err := f.Optimize(true, nil); err != nil || slices.ContainsFunc(b.Values, dividesByConstant) {
			t.Fatalf("%v:\n%s", err, f)
		}
		for _, n := range []int64{0, most, -most - 1, d - 1, -d, most / d * d, most/d*d - 1, -random.Int64N(most)} {
			if got, want := run(end.Args[0], n), evaluate(op, kind, n, d); got != want {
				t.Fatalf("%s %c of %d and %d = %d, want %d", op, kind, n, d, got, want)
			}
		}
	}
}

func TestCheckFindsBrokenGraphs(t *testing.T) {
	for want, damage := range map[string]func(f *Func, x, sum *Value){
		"not available":   func(_ *Func, _, sum *Value) { sum.Args[0] = sum },
		"wrong kind":      func(_ *Func, x, _ *Value) { x.Kind = class.Long },
		"misplaced":       func(f *Func, _, _ *Value) { f.Blocks[0].End().Op = KeepAlive },
		"lacks its state": func(_ *Func, _, sum *Value) { sum.Op = CheckBounds },
	} {
		f := NewFunc()
		b := f.Blocks[0]
		x := f.Append(b, f.NewValue(Param, class.Int))
		sum := f.Append(b, f.NewValue(Add, class.Int, x, x))
		f.Append(b, f.NewValue(Return, class.Void, sum))
		if err := f.Optimize(true, nil); err != nil {
			t.Fatal(err)
		}
		damage(f, x, sum)
		if err := f.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check() = %v, want an error with %q", err, want)
		}
	}
}

func TestTwoWaysIntoALoopAreRefused(t *testing.T) {
	f := NewFunc()
	entry, a, b := f.Blocks[0], f.NewBlock(), f.NewBlock()
	entry.Link(a)
	entry.Link(b)
	a.Link(b)
	b.Link(a)
	if err := f.order(); err != ErrIrreducible {
		t.Errorf("order() = %v, want %v", err, ErrIrreducible)
	}
}
