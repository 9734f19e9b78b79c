// Package formula writes Math's elementary functions once, as straight runs of the compiler's
// operations. The compiler copies one into its graph, and a native evaluates the same, so
// interpreted and compiled code agree to the bit.
//
// Each function looks up the nearest point in a table, adds a few terms of Taylor's series for the
// rest, and carries its leading terms in two doubles (Tang 1991).
//
// Invariants:
//
//  1. A formula covers the usual arguments, and says whether it has. On any other it does no harm.
//  2. Its error is under 0.52 units in the last place, where Java allows 1. So a result that a
//     double can hold is exact.
package formula

import (
	"math"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A Formula takes one double or two, which are its first steps. Its result is the last.
type Formula struct {
	Steps []Step
	Below [][2]Index // it applies if the first of each is below the second
}

// An Index names the result of a step.
type Index uint8

// A Step is an operation on doubles or longs. A RawLoad reads Table at the offset that is its argument, plus Aux.
type Step struct {
	Op    ssa.Op
	Kind  class.Kind
	Args  []Index
	Aux   int64
	Table unsafe.Pointer
}

const mostSteps = 160

// Evaluate returns the result, and whether the formula applies.
func (f *Formula) Evaluate(x, y float64) (result float64, ok bool) {
	var words [mostSteps]int64
	numbers := (*[mostSteps]float64)(unsafe.Pointer(&words))
	numbers[0], numbers[1] = x, y
	for i := range f.Steps {
		s := &f.Steps[i]
		if len(s.Args) == 0 {
			if s.Op == ssa.Const {
				words[i] = s.Aux
			}
			continue
		}
		a, b := s.Args[0], s.Args[len(s.Args)-1]
		switch isLong := s.Kind == class.Long; {
		case s.Op == ssa.MulAdd:
			numbers[i] = math.FMA(numbers[a], numbers[s.Args[1]], numbers[b])
		case s.Op == ssa.RawLoad:
			words[i] = *(*int64)(unsafe.Add(s.Table, words[a]+s.Aux))
		case s.Op == ssa.Bits:
			words[i] = words[a]
		case s.Op == ssa.Convert:
			numbers[i] = float64(words[a])
		case isLong:
			words[i] = integral(s.Op, words[a], words[b])
		default:
			numbers[i] = floating(s.Op, numbers[a], numbers[b])
		}
	}
	for _, pair := range f.Below {
		a, b := pair[0], pair[1]
		if isLong := f.Steps[a].Kind == class.Long; isLong && words[a] >= words[b] || !isLong && !(numbers[a] < numbers[b]) {
			return 0, false
		}
	}
	return numbers[len(f.Steps)-1], true
}

func integral(op ssa.Op, a, b int64) int64 {
	switch op {
	case ssa.Add:
		return a + b
	case ssa.And:
		return a & b
	case ssa.Mul:
		return a * b
	case ssa.Shl:
		return a << b
	case ssa.Shr:
		return a >> b
	}
	return int64(uint64(a) >> b)
}

func floating(op ssa.Op, a, b float64) float64 {
	switch op {
	case ssa.Add:
		return a + b
	case ssa.Sub:
		return a - b
	case ssa.Mul:
		return a * b
	case ssa.Div:
		return a / b
	case ssa.Abs:
		return math.Abs(a)
	case ssa.Rint:
		return math.RoundToEven(a)
	}
	return -a
}
