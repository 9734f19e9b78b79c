package strictmath

import "math"

const (
	halfPi     float64 = math.Pi / 2
	halfPiTail float64 = 6.12323399573676603587e-17
	piTail     float64 = 1.2246467991473531772e-16
)

// asinRatio approximates (asin(x) - x)/x, given z = x² up to 1/4.
func asinRatio(z float64) float64 {
	return xPoly(z, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05) /
		poly(z, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
			-6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// splitRoot refines root, the square root of z, to a sum of two parts.
func splitRoot(z, root float64) (high, low float64) {
	high = head(root)
	return high, (z - mul(high, high)) / (root + high)
}

// Beyond 1/2, asin and acos use asin(x) = π/2 - 2·asin(√((1-x)/2)).

func asin(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size == 1:
		return x * halfPi
	case !(size < 1):
		return invalid(x)
	case magnitude(x) < negligible:
		return x
	case size < 0.5:
		return x + mul(x, asinRatio(x*x))
	}
	z := mul(1-size, 0.5)
	root, ratio := math.Sqrt(z), asinRatio(z)
	if magnitude(x) >= top(0.975) {
		return math.Copysign(halfPi-(mul(2, root+mul(root, ratio))-halfPiTail), x)
	}
	high, low := splitRoot(z, root)
	small := mul(2*root, ratio) - (halfPiTail - mul(2, low))
	return math.Copysign(quarterPi-(small-(quarterPi-mul(2, high))), x)
}

func acos(x float64) float64 {
	size := math.Abs(x)
	switch {
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	case !(size < 1):
		return invalid(x)
	case magnitude(x) <= top(0x1p-57):
		return halfPi
	case size < 0.5:
		return halfPi - (x - (halfPiTail - mul(x, asinRatio(x*x))))
	}
	z := mul(1-size, 0.5)
	root := math.Sqrt(z)
	excess := mul(asinRatio(z), root)
	if x < 0 {
		return math.Pi - mul(2, root+(excess-halfPiTail))
	}
	high, low := splitRoot(z, root)
	return 2 * (high + (excess + low))
}

// atanDeficit approximates x - atan(x) for x within ±7/16.
func atanDeficit(x float64) float64 {
	z := x * x
	w := z * z
	return mul(x, mul(z, poly(w, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02))+
		xPoly(w, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
			-5.83357013379057348645e-02, -3.65315727442169155270e-02))
}

// atan measures from the nearest of 0, 1/2, 1, 3/2 and ∞, whose angles are known.
func atan(x float64) float64 {
	var angle, tail, t float64
	switch size := math.Abs(x); {
	case math.IsNaN(x), size < 0x1p-29:
		return x
	case size >= 0x1p66:
		return math.Copysign(halfPi, x)
	case size < 7.0/16:
		return x - atanDeficit(x)
	case size < 11.0/16:
		angle, tail, t = 4.63647609000806093515e-01, 2.26987774529616870924e-17, (mul(2, size)-1)/(2+size)
	case size < 19.0/16:
		angle, tail, t = quarterPi, quarterPiTail, (size-1)/(size+1)
	case size < 39.0/16:
		angle, tail, t = 9.82793723247329054082e-01, 1.39033110312309984516e-17, (size-1.5)/(1+mul(1.5, size))
	default:
		angle, tail, t = halfPi, halfPiTail, -1/size
	}
	return math.Copysign(angle-((atanDeficit(t)-tail)-t), x)
}

func atan2(y, x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case x == 1:
		return atan(y)
	case x == 0 || y == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Atan2(y, x) // a multiple of π/4
	}
	var angle float64
	switch gap := (magnitude(y) - magnitude(x)) >> 20; {
	case gap > 60:
		angle = halfPi
	case x > 0 || gap >= -60:
		angle = atan(math.Abs(y / x))
	}
	if x < 0 {
		angle = math.Pi - (angle - piTail)
	}
	return math.Copysign(angle, y)
}
