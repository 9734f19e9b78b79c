// Package elementary holds the intrinsics of java.lang.Math that need not agree with
// StrictMath. Each looks up the nearest point in a table, adds a few terms of Taylor's
// series for the rest, and carries its leading terms in two doubles (Tang 1991).
//
// Invariants:
//
//  1. The error is under 0.52 units in the last place, where Java allows 1. So a result
//     that a double can hold is exact. One below 2⁻¹⁰²² is rounded twice, and has under 1.
//  2. Every processor gets the same result: a product that feeds a sum goes through
//     mul or math.FMA, so Go has no choice of fusing the two.
package elementary

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are this area's intrinsics. They are spelt out so that each is one call of Go.
var Sets = []native.Set{native.Class("java/lang/Math",
	native.RawLeaf("sin(D)D", func(_ native.Leaf, a []vm.Value) (vm.Value, error) { return vm.Double(sin(a[0].Double())), nil }),
	native.RawLeaf("cos(D)D", func(_ native.Leaf, a []vm.Value) (vm.Value, error) { return vm.Double(cos(a[0].Double())), nil }),
	native.RawLeaf("tan(D)D", func(_ native.Leaf, a []vm.Value) (vm.Value, error) { return vm.Double(tan(a[0].Double())), nil }),
	native.RawLeaf("exp(D)D", func(_ native.Leaf, a []vm.Value) (vm.Value, error) { return vm.Double(exp(a[0].Double())), nil }),
	native.RawLeaf("log(D)D", func(_ native.Leaf, a []vm.Value) (vm.Value, error) { return vm.Double(log(a[0].Double())), nil }),
	native.RawLeaf("log10(D)D", func(_ native.Leaf, a []vm.Value) (vm.Value, error) { return vm.Double(log10(a[0].Double())), nil }),
	native.RawLeaf("pow(DD)D", func(_ native.Leaf, a []vm.Value) (vm.Value, error) {
		return vm.Double(pow(a[0].Double(), a[1].Double())), nil
	}),
)}

const (
	steps        = 128 // in each table
	fractionBits = 52
	stepShift    = fractionBits - 7 // from a step to a double's first bits of fraction
)

// A pair is a number to twice the precision: hi + lo, where lo is much the smaller.
type pair struct{ hi, lo float64 }

// sum adds exactly, if a is 0 or no smaller than b.
func sum(a, b float64) pair {
	hi := a + b
	return pair{hi, (a - hi) + b}
}

func mul(x, y float64) float64 { return float64(x * y) }

// nearest rounds x to an integer, which it also returns in the low bits of a word.
func nearest(x float64) (float64, uint64) {
	const noFraction = 0x1.8p52
	shifted := x + noFraction
	return shifted - noFraction, math.Float64bits(shifted)
}

func notANumber() float64 { return math.Float64frombits(0x7ff8 << 48) }
