package strictmath

import "math"

const (
	expLimit        = 7.09782712893383973096e+02 // the largest x whose exp is finite
	hyperbolicLimit = 7.10475860073943863426e+02 // likewise for sinh and cosh
	oneSided        = 22                         // from here on, e^-x is lost beside e^x
)

// reduceByLn2 writes x as k·ln 2 + high - low, with high within ±ln(2)/2.
func reduceByLn2(x float64) (k int32, high, low float64) {
	switch m := magnitude(x); {
	case m <= top(math.Ln2/2):
		return 0, x, 0
	case m < top(3*math.Ln2/2):
		k = int32(math.Copysign(1, x))
	default:
		k = int32(mul(math.Log2E, x) + math.Copysign(0.5, x))
	}
	return k, x - mul(float64(k), ln2), mul(float64(k), ln2Tail)
}

// exp serves the hyperbolic functions, so x is from ln(2)/2 to expLimit.
func exp(x float64) float64 {
	k, high, low := reduceByLn2(x)
	r := high - low
	c := r - xPoly(r*r, 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
		-1.65339022054652515390e-06, 4.13813679705723846039e-08)
	return scale(1-((low-r*c/(2-c))-high), k)
}

func expm1(x float64) float64 {
	switch {
	case math.IsNaN(x), math.Abs(x) < 0x1p-54:
		return x
	case x > expLimit:
		return math.Inf(1)
	case x < 0 && magnitude(x) >= top(56*math.Ln2):
		return -1
	}
	k, high, low := reduceByLn2(x)
	r := high - low
	half := mul(0.5, r)
	halfSquare := mul(r, half)
	p := poly(halfSquare, 1, -3.33333333333331316428e-02, 1.58730158725481460165e-03, -7.93650757867487942473e-05,
		4.00821782732936239552e-06, -2.01099218183624371326e-07)
	t := 3 - mul(p, half)
	e := mul(halfSquare, (p-t)/(6-mul(r, t)))
	if k == 0 {
		return r - (mul(r, e) - halfSquare)
	}
	lost := (high - r) - low
	e = (mul(r, e-lost) - lost) - halfSquare // now expm1(r) = r - e
	// Subtract the 1 where that rounds least.
	switch {
	case k == -1:
		return mul(0.5, r-e) - 0.5
	case k == 1 && r < -0.25:
		return -2 * (e - (r + 0.5))
	case k == 1:
		return 1 + mul(2, r-e)
	case k < 0 || k > 56:
		return scale(1-(e-r), k) - 1
	case k < 20:
		return scale((1-scale(1, -k))-(e-r), k)
	}
	return scale((r-(e+scale(1, -k)))+1, k)
}

// halfExp returns e^x/2 for x from oneSided on, even where e^x overflows.
func halfExp(x float64) float64 {
	switch {
	case top(x) < top(expLimit):
		return 0.5 * exp(x)
	case x <= hyperbolicLimit:
		root := exp(0.5 * x)
		return 0.5 * root * root
	}
	return x * math.MaxFloat64
}

func sinh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x), size < 0x1p-28:
		return x
	case size >= oneSided:
		return math.Copysign(halfExp(size), x)
	}
	t, half := expm1(size), math.Copysign(0.5, x)
	if size < 1 {
		return half * (mul(2, t) - t*t/(t+1))
	}
	return half * (t + t/(t+1))
}

func cosh(x float64) float64 {
	switch size := math.Abs(x); {
	case magnitude(x) <= top(math.Ln2/2):
		t := expm1(size)
		return 1 + t*t/mul(2, 1+t)
	case size < oneSided:
		t := exp(size)
		return mul(0.5, t) + 0.5/t
	default:
		return halfExp(size)
	}
}

func tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case math.IsNaN(x), size < 0x1p-55:
		return x
	case size < 1:
		t := expm1(-2 * size)
		return math.Copysign(-t/(t+2), x)
	case size < oneSided:
		return math.Copysign(1-2/(expm1(2*size)+2), x)
	}
	return math.Copysign(1, x)
}
