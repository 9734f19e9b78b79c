// Package elementary holds the intrinsics of java.lang.Math that need not agree with StrictMath.
// Each is a formula that compiled code has inline. What that does not cover is StrictMath's,
// and so is everything on a processor without a fused multiplication.
package elementary

import (
	"math"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/tenure/tenure/internal/jvm/jit/formula"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/strictmath"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are this area's intrinsics. They answer the commonest of the unusual arguments at once.
var Sets = []native.Set{native.Class("java/lang/Math",
	circular("sin", formula.Sin, strictmath.HugeSin, strictmath.Sin),
	circular("cos", formula.Cos, strictmath.HugeCos, strictmath.Cos),
	circular("tan", formula.Tan, strictmath.HugeTan, strictmath.Tan),
	logarithm("log", formula.Log), logarithm("log10", formula.Log10),
	native.TryLeaf1("exp(D)D", func(_ native.Leaf, x float64) (float64, error) {
		if x < -746 {
			return 0, nil
		} else if x > 710 {
			return math.Inf(1), nil
		}
		return evaluate(formula.Exp, x, 0)
	}).When(fuses),
	native.TryLeaf2("pow(DD)D", func(_ native.Leaf, x, y float64) (float64, error) {
		if y == 2 || math.Float64bits(x) == 0 && y > 0 {
			return x * x, nil
		} else if y == 0.5 && x > 0 {
			return math.Sqrt(x), nil
		}
		return evaluate(formula.Pow, x, y)
	}).When(fuses),
)}

func fuses(*vm.VM) bool { return runtime.GOARCH != "amd64" || cpu.X86.HasFMA }

func evaluate(f func() *formula.Formula, x, y float64) (float64, error) {
	if result, ok := f().Evaluate(x, y); ok {
		return result, nil
	}
	return 0, vm.ErrDeclined
}

func logarithm(name string, f func() *formula.Formula) native.Method {
	return native.TryLeaf1(name+"(D)D", func(_ native.Leaf, x float64) (float64, error) {
		if x == 0 {
			return math.Inf(-1), nil
		}
		return evaluate(f, x, 0)
	}).When(fuses)
}

func circular(name string, f func() *formula.Formula, huge, strict func(float64) float64) native.Method {
	return native.Leaf1(name+"(D)D", func(_ native.Leaf, x float64) float64 {
		if size := math.Abs(x); size >= formula.LargestAngle && size <= math.MaxFloat64 {
			return huge(x)
		} else if result, ok := f().Evaluate(x, 0); ok {
			return result
		}
		return strict(x)
	}).When(fuses)
}
