package strictmath

import "math"

const (
	quarterPi     float64 = math.Pi / 4
	quarterPiTail float64 = 3.06161699786838301793e-17
	negligible            = 0x3e400000 // 2⁻²⁷: below it, x² is lost beside 1
)

// Sin is StrictMath.sin.
func Sin(x float64) float64 {
	switch m := magnitude(x); {
	case m <= top(quarterPi):
		return sinSmall(x)
	case m >= notFinite:
		return invalid(x)
	}
	return sinOfQuadrant(reduce(x))
}

// Cos is StrictMath.cos.
func Cos(x float64) float64 {
	switch m := magnitude(x); {
	case m <= top(quarterPi):
		return cosNear(x, 0)
	case m >= notFinite:
		return invalid(x)
	}
	n, y, tail := reduce(x)
	return sinOfQuadrant(n+1, y, tail)
}

// Tan is StrictMath.tan.
func Tan(x float64) float64 {
	switch m := magnitude(x); {
	case m <= top(quarterPi):
		return tanNear(x, 0, false)
	case m >= notFinite:
		return invalid(x)
	}
	n, y, tail := reduce(x)
	return tanNear(y, tail, n&1 != 0)
}

// sinOfQuadrant returns sin(nπ/2 + x + tail).
func sinOfQuadrant(n int32, x, tail float64) float64 {
	var y float64
	if n&1 == 0 {
		y = sinNear(x, tail)
	} else {
		y = cosNear(x, tail)
	}
	if n&2 != 0 {
		return -y
	}
	return y
}

// The sine is x + sinCubic·x³ + x⁵·sinRest(x²).
const sinCubic float64 = -1.66666666666666324348e-01

func sinRest(z float64) float64 {
	return poly(z, 8.33333333332248946124e-03, -1.98412698298579493134e-04, 2.75573137070700676789e-06,
		-2.50507602534068634195e-08, 1.58969099521155010221e-10)
}

// sinSmall returns the sine of an exact x within ±π/4.
func sinSmall(x float64) float64 {
	if magnitude(x) < negligible {
		return x
	}
	z := x * x
	return x + mul(z*x, sinCubic+mul(z, sinRest(z)))
}

// sinNear returns sin(x + tail) for x within ±π/4.
func sinNear(x, tail float64) float64 {
	if magnitude(x) < negligible {
		return x
	}
	z := x * x
	cube := z * x
	return x - ((mul(z, mul(0.5, tail)-mul(cube, sinRest(z))) - tail) - mul(cube, sinCubic))
}

// cosNear returns cos(x + tail) for x within ±π/4.
func cosNear(x, tail float64) float64 {
	m := magnitude(x)
	if m < negligible {
		return 1
	}
	z := x * x
	r := xPoly(z, 4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
		-2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11)
	// A part of x²/2 comes off 1 exactly, which leaves less to round.
	var exact float64
	switch {
	case m > top(0.78125):
		exact = 0.28125
	case m >= top(0.3):
		exact = scale(fromTop(m), -2)
	}
	return (1 - exact) - ((mul(0.5, z) - exact) - (mul(z, r) - mul(x, tail)))
}

// tanNear returns tan(x + tail) for x within ±π/4 or, in an odd quadrant, -1 over it.
func tanNear(x, tail float64, odd bool) float64 {
	if magnitude(x) < top(0x1p-28) {
		if odd {
			return minusReciprocal(x, tail)
		}
		return x
	}
	// Near π/4 the series converges slowly, so take the tangent of the distance.
	mirrored, sign := magnitude(x) >= 0x3fe59428, math.Copysign(1, x)
	if mirrored {
		x, tail = (quarterPi-mul(sign, x))+(quarterPiTail-mul(sign, tail)), 0
	}
	z := x * x
	w, cube := z*z, z*x
	terms := poly(w, 1.33333333333201242699e-01, 2.18694882948595424599e-02, 3.59207910759131235356e-03,
		5.88041240820264096874e-04, 7.81794442939557092300e-05, -1.85586374855275456654e-05) +
		mul(z, poly(w, 5.39682539762260521377e-02, 8.86323982359930005737e-03, 1.45620945432529025516e-03,
			2.46463134818469906812e-04, 7.14072491382608190305e-05, 2.59073051863633712884e-05))
	rest := tail + mul(z, mul(cube, terms)+tail) + mul(3.33333333333334091986e-01, cube)
	y := x + rest
	switch {
	case mirrored:
		unit := 1.0
		if odd {
			unit = -1
		}
		return sign * (unit - mul(2, x-(y*y/(y+unit)-rest)))
	case odd:
		return minusReciprocal(x, rest)
	}
	return y
}

// minusReciprocal returns -1/(x + tail), refined by one step in split precision.
func minusReciprocal(x, tail float64) float64 {
	sum := x + tail
	high := head(sum)
	low := tail - (high - x)
	guess := -1 / sum
	short := head(guess)
	return short + mul(guess, (1+mul(short, high))+mul(short, low))
}
