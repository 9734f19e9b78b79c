package strictmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestHugeAnglesAreReducedAsStrictOnesAre(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	angles := []float64{0x1p42, math.MaxFloat64, 6381956970095103 * 0x1p797} // the last is the nearest to a multiple of π/2
	for range 20_000 {
		angles = append(angles, math.Ldexp(1+r.Float64(), 42+r.IntN(981)))
	}
	for _, angle := range angles {
		for _, x := range []float64{angle, -angle} {
			n, y, tail := reduceHuge(x)
			wantN, wantY, wantTail := reduce(x)
			if (n-wantN)%4 != 0 || !(math.Abs((y-wantY)+(tail-wantTail)) < math.Abs(y)*0x1p-62) {
				t.Fatalf("%x is %d quarters and %x + %x, want %d and %x + %x", x, n, y, tail, wantN, wantY, wantTail)
			}
			for _, pair := range [][2]float64{{HugeSin(x), Sin(x)}, {HugeCos(x), Cos(x)}, {HugeTan(x), Tan(x)}} {
				if got, want := pair[0], pair[1]; got != want && math.Nextafter(got, want) != want {
					t.Fatalf("a function of %x is %x, and StrictMath's %x", x, got, want)
				}
			}
		}
	}
}
