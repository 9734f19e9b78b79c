// Package strictmath holds the natives of java.lang.StrictMath, whose results
// Java defines as those of fdlibm 5.3. Each function reduces its argument to a
// small interval and evaluates a minimax polynomial there.
//
// Invariants:
//
//  1. The order of the operations, and so every rounding, is part of the result.
//     No expression here may be simplified.
//  2. A product that feeds a sum goes through mul, because Go may otherwise fuse
//     the two into one rounding.
//  3. Intervals are chosen by the top 32 bits of the argument, which is where
//     the algorithms put their boundaries.
package strictmath

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are this area's natives.
var Sets = []native.Set{native.Class("java/lang/StrictMath",
	unary("sin", Sin), unary("cos", Cos), unary("tan", Tan),
	unary("asin", asin), unary("acos", acos), unary("atan", atan), binary("atan2", atan2),
	unary("sinh", sinh), unary("cosh", cosh), unary("tanh", tanh),
	unary("log", log), unary("log10", log10), unary("log1p", log1p), unary("expm1", expm1),
	// IEEE 754 allows these two only one result.
	native.Leaf1("sqrt(D)D", func(_ native.Leaf, x float64) float64 { return math.Sqrt(x) }), binary("IEEEremainder", math.Remainder),
)}

func unary(name string, f func(float64) float64) native.Method {
	return native.Leaf1(name+"(D)D", func(_ native.Leaf, x float64) float64 { return f(x) }).When(isNative(name))
}

func binary(name string, f func(x, y float64) float64) native.Method {
	return native.Leaf2(name+"(DD)D", func(_ native.Leaf, x, y float64) float64 { return f(x, y) }).When(isNative(name))
}

// isNative leaves a function to a JDK that has it in Java, which compiles to quicker code than a call of Go.
func isNative(name string) func(*vm.VM) bool {
	return func(machine *vm.VM) bool {
		return machine.Classes.Boot.Find("java/lang/StrictMath").MethodNamed(name).Flags.Has(classfile.Native)
	}
}

// notFinite is the least magnitude of an infinity or a NaN.
const notFinite = 0x7ff00000

// top returns the sign, the exponent and the first 20 bits of the fraction.
func top(x float64) int32 { return int32(math.Float64bits(x) >> 32) }

// magnitude is top without the sign.
func magnitude(x float64) int32 { return top(x) & math.MaxInt32 }

func fromTop(word int32) float64 { return math.Float64frombits(uint64(word) << 32) }

func withTop(x float64, word int32) float64 {
	return math.Float64frombits(uint64(word)<<32 | math.Float64bits(x)&math.MaxUint32)
}

// head returns x cut to 21 significant bits, so that its square is exact.
func head(x float64) float64 { return fromTop(top(x)) }

// scale adds k to the exponent of x. Both x and the result must be normal.
func scale(x float64, k int32) float64 { return withTop(x, top(x)+k<<20) }

func mul(x, y float64) float64 { return float64(x * y) }

// poly evaluates c[0] + c[1]x + c[2]x² + … by Horner's rule.
func poly(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + mul(x, sum)
	}
	return sum
}

// xPoly is x times poly.
func xPoly(x float64, c ...float64) float64 { return mul(x, poly(x, c...)) }

// invalid is the NaN that this processor makes of an invalid operation on x,
// or x itself if it is a NaN.
func invalid(x float64) float64 {
	zero := mul(x, 0)
	return zero / zero
}
