package formula

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var samples = flag.Int("samples", 400, "of each function, in each range")

// function returns a formula as one, which gives NaN where it does not apply.
func function(f func() *Formula) func(float64) float64 {
	return func(x float64) float64 { return apply(f, x, 0) }
}

func apply(f func() *Formula, x, y float64) float64 {
	if result, ok := f().Evaluate(x, y); ok {
		return result
	}
	return math.NaN()
}

var exp, log, log10, sin, cos, tan = function(Exp), function(Log), function(Log10), function(Sin), function(Cos), function(Tan)

func pow(x, y float64) float64 {
	switch y {
	case 2:
		return x * x
	case 0.5:
		return math.Sqrt(x)
	}
	return apply(Pow, x, y)
}

// ulps returns how far got is from want, in units of the last place.
func ulps(got float64, want exact) float64 {
	near := math.Abs(rounded(want))
	return math.Abs(rounded(over(minus(of(got), want), of(near-math.Nextafter(near, -1)))))
}

func TestErrorsAreUnderTheirBound(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	within := func(limit float64) func() float64 { return func() float64 { return limit * (2*r.Float64() - 1) } }
	small := func() float64 { return math.Ldexp(within(1)(), -r.IntN(20)) }
	nearOne := func() float64 { return 1 + math.Ldexp(within(1)(), -1-r.IntN(50)) }
	positive := func() float64 { return math.Float64frombits(1 + r.Uint64N(math.Float64bits(math.MaxFloat64))) }
	modest := func() float64 { return 0.5 + 2*r.Float64() }
	nearQuarter := func() float64 { return float64(r.IntN(1e5))*math.Pi/2 + small() }
	angles, positives := []func() float64{small, within(7), within(4e6), within(LargestAngle), nearQuarter}, []func() float64{nearOne, modest, positive}
	var y float64
	power := func(x float64) float64 {
		y = 700 * small() / math.Log(x+0x1p-60)
		if math.IsInf(y, 0) {
			y = 3
		}
		return pow(x, y)
	}
	for _, tt := range []struct {
		name   string
		f      func(float64) float64
		want   func(float64) exact
		ranges []func() float64
	}{
		{"exp", exp, func(x float64) exact { return exactExp(of(x)) }, []func() float64{small, within(1), within(760)}},
		{"log", log, exactLog, positives},
		{"log10", log10, func(x float64) exact { return over(exactLog(x), exactLog(10)) }, positives},
		{"pow", power, func(x float64) exact { return exactExp(times(of(y), exactLog(x))) }, positives},
		{"sin", sin, func(x float64) exact { return exactSin(of(x)) }, angles},
		{"cos", cos, func(x float64) exact { return exactCos(of(x)) }, angles},
		{"tan", tan, func(x float64) exact { return over(exactSin(of(x)), exactCos(of(x))) }, angles},
	} {
		worst, refused := 0.0, 0
		for _, draw := range tt.ranges {
			for range *samples {
				x := draw()
				if got := tt.f(x); got != got {
					refused++
				} else if worst = max(worst, ulps(got, tt.want(x))); !(worst < 0.52) {
					t.Fatalf("%s(%x) = %x is %.3f units off (y = %x)", tt.name, x, got, worst, y)
				}
			}
		}
		if refused > *samples/4 {
			t.Errorf("%s refuses %d arguments", tt.name, refused)
		}
		t.Logf("%s: at most %.4f", tt.name, worst)
	}
}

// nearestToQuarters returns, for each power of two, the doubles above it that are nearest to multiples of π/2.
// They are multiples of the denominators of a continued fraction.
func nearestToQuarters() (angles []float64) {
	for unit := 0x1p-52; unit*0x1p53 <= LargestAngle; unit *= 2 {
		rest, before, q := over(exactPi, of(2*unit)), 0.0, 1.0
		for q < 0x1p53 {
			whole, _ := rest.Int(nil)
			term := fresh().SetInt(whole)
			before, q, rest = q, rounded(term)*q+before, over(of(1), minus(rest, term))
			for k := 1.0; k <= 3 && k*q < 0x1p53; k++ {
				if q > 0x1p44 {
					angles = append(angles, k*q*unit)
				}
			}
		}
	}
	return angles
}

func TestAnglesNearestToZerosAndPoles(t *testing.T) {
	angles := nearestToQuarters()
	if !slices.Contains(angles, math.Pi) || !slices.Contains(angles, 6411027962775774*0x1p-47) {
		t.Fatalf("the %d angles lack the known ones", len(angles))
	}
	for _, x := range angles {
		s, c := exactSin(of(x)), exactCos(of(x))
		if worst := max(ulps(sin(x), s), ulps(cos(x), c), ulps(tan(x), over(s, c))); !(worst < 0.52) {
			t.Errorf("a function of %x is %.3f units off", x, worst)
		}
	}
}

// TestNoStepGoesBackwards looks where one row of a table gives way to the next.
func TestNoStepGoesBackwards(t *testing.T) {
	rises := func(name string, f func(float64) float64, x float64) {
		x = math.Float64frombits(math.Float64bits(x) - 20)
		for range 40 {
			next := math.Float64frombits(math.Float64bits(x) + 1)
			if (f(next)-f(x))*(next-x) < 0 {
				t.Fatalf("%s falls from %x to %x", name, x, next)
			}
			x = next
		}
	}
	for i := -1000.5; i < 1000; i++ {
		angle, at := i*angleHi, math.Float64frombits(firstLogStep+uint64(int64(i+0.5))<<stepShift)
		rises("exp", exp, i*math.Ln2/steps)
		rises("log", log, at)
		rises("log10", log10, at)
		rises("pow of x", func(x float64) float64 { return pow(x, 0.3) }, at)
		rises("pow of y", func(y float64) float64 { return pow(2, y) }, i/steps)
		rises("sin", func(x float64) float64 { return sin(x) * math.Copysign(1, math.Cos(angle)) }, angle)
		rises("cos", func(x float64) float64 { return cos(x) * math.Copysign(1, -math.Sin(angle)) }, angle)
		rises("tan", tan, angle)
	}
}

func TestResultsThatADoubleCanHoldAreExact(t *testing.T) {
	cases := [][2]float64{{exp(0), 1}, {log(1), 0}, {cos(0), 1}, {sin(0), 0}, {tan(0), 0}, {pow(7, 0), 1}, {pow(-2, 3), -8}, {pow(-2, -4), 0.0625}, {pow(-1, 1e300), 1}, {pow(2, 1023), 0x1p1023}}
	for n := range 23 {
		cases = append(cases, [2]float64{log10(math.Pow10(n)), float64(n)}, [2]float64{pow(10, float64(n)), math.Pow10(n)})
	}
	for base := 2.0; base < 300; base++ {
		for n, want := 1.0, base; want < 0x1p53; n, want = n+1, want*base {
			cases = append(cases, [2]float64{pow(base, n), want})
		}
	}
	for i, c := range cases {
		if got, want := c[0], c[1]; math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("case %d gives %v, want %v", i, got, want)
		}
	}
}

func TestUnusualArgumentsAreRefused(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), [2]float64{math.Copysign(0, -1)}
	angles, logs := [][2]float64{{inf}, {nan}, {-1e22}}, [][2]float64{{0}, {-1}, {inf}, {nan}, {0x1p-1030}}
	for f, arguments := range map[*Formula][][2]float64{
		Exp(): {{710}, {-709}, {nan}, {inf}, {-1e300}}, Log(): logs, Log10(): logs,
		Sin(): append(angles, minusZero), Cos(): angles, Tan(): append(angles, minusZero),
		Pow(): {{3, 2}, {3, 0.5}, {0, 1}, {-2, 1.5}, {-2, 1e-30}, {1, nan}, {1, inf}, {-1, -inf}, {nan, 0}, {inf, 0}, {2, 1024}, {2, -1030}, {9, 1e308}},
	} {
		for _, a := range arguments {
			if got, ok := f.Evaluate(a[0], a[1]); ok {
				t.Errorf("the formula of %d steps gives %v for %v", len(f.Steps), got, a)
			}
		}
	}
}
