package elementary

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"
)

var samples = flag.Int("samples", 400, "of each function, in each range")

// ulps returns how far got is from want, in units of the last place.
func ulps(got float64, want exact) float64 {
	near := math.Abs(rounded(want))
	if math.IsInf(near, 0) || math.IsInf(got, 0) || got != got {
		if got == rounded(want) {
			return 0
		}
		return math.Inf(1)
	}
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
	angles, positives := []func() float64{small, within(7), within(4e6), nearQuarter}, []func() float64{nearOne, modest, positive}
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
		worst := 0.0
		for _, draw := range tt.ranges {
			for range *samples {
				x := draw()
				got := tt.f(x)
				off, bound := ulps(got, tt.want(x)), 0.52
				if size := math.Abs(got); size < 0x1p-1022 || len(tt.ranges) == len(angles) && min(size, 1/size) < 2*leastSine {
					bound = 1
				} else {
					worst = max(worst, off)
				}
				if off >= bound {
					t.Fatalf("%s(%x) = %x is %.3f units off (y = %x)", tt.name, x, got, off, y)
				}
			}
		}
		t.Logf("%s: at most %.4f", tt.name, worst)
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

func TestResultsThatJavaSpecifies(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	cases := [][2]float64{
		{exp(0), 1}, {exp(1), math.E}, {exp(inf), inf}, {exp(-inf), 0}, {exp(nan), nan}, {exp(710), inf}, {exp(-745), 0x1p-1074}, {exp(1e300), inf},
		{log(1), 0}, {log(0), -inf}, {log(minusZero), -inf}, {log(-1), nan}, {log(inf), inf}, {log(nan), nan}, {log(math.E), 1}, {log10(-inf), nan},
		{sin(0), 0}, {sin(minusZero), minusZero}, {sin(inf), nan}, {sin(math.Pi / 2), 1}, {sin(math.Pi), 1.2246467991473532e-16},
		{cos(0), 1}, {cos(nan), nan}, {cos(math.Pi), -1}, {tan(minusZero), minusZero}, {tan(-inf), nan}, {sin(1e22), -0.8522008497671888},
		{pow(nan, 0), 1}, {pow(1, nan), nan}, {pow(1, inf), nan}, {pow(-1, -inf), nan}, {pow(2, inf), inf}, {pow(0.5, inf), 0}, {pow(7, 0), 1},
		{pow(minusZero, 3), minusZero}, {pow(minusZero, -3), -inf}, {pow(minusZero, 0.5), 0}, {pow(-inf, 0.5), inf}, {pow(-inf, -3), minusZero},
		{pow(-2, 3), -8}, {pow(-2, -4), 0.0625}, {pow(-2, 0.5), nan}, {pow(-1, 1e300), 1}, {pow(1, 1e308), 1}, {pow(9, 1e308), inf}, {pow(9, -1e308), 0},
		{pow(2, -1074), 0x1p-1074}, {pow(2, 1023), 0x1p1023}, {pow(2, 1024), inf}, {pow(0x1p-1074, 1), 0x1p-1074}, {pow(math.MaxFloat64, 1), math.MaxFloat64},
	}
	for n := range 23 {
		cases = append(cases, [2]float64{log10(math.Pow10(n)), float64(n)}, [2]float64{pow(10, float64(n)), math.Pow10(n)})
	}
	for base := 2.0; base < 300; base++ {
		for n, want := 1.0, base; want < 0x1p53; n, want = n+1, want*base {
			cases = append(cases, [2]float64{pow(base, n), want})
		}
	}
	for i, c := range cases {
		if got, want := c[0], c[1]; math.Float64bits(got) != math.Float64bits(want) && (got == got || want == want) {
			t.Errorf("case %d gives %v, want %v", i, got, want)
		}
	}
}
