package strictmath

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"strings"
	"testing"
)

// edges are the boundaries between the algorithms' cases, and the double
// that is nearest to a multiple of π/2.
var edges = []float64{
	0, 0x1p-1022, math.MaxFloat64, math.Inf(1), math.Float64frombits(javaNaN), 0x1p-57, 0x1p-55, 0x1p-54, 0x1p-29,
	0x1p-28, 0x1p-27, 0.2928932188134524, 0.3, 0.34657359027997264, 0.41421356237309503, 0.4375, 0.5, 0.6744, 0.6875,
	0.7071067811865476, 0.78125, 0.7853981633974483, 0.975, 1, 1.0397207708399179, 1.1875, 1.38, 1.4142135623730951, 1.42, 2,
	2.356194490192345, 2.4375, 3, 22, 38.816242111356935, 709.782712893384, 710.4758600739439, 1647099.3291652855,
	0x1p53, 0x1p66, 0x1.6ac5b262ca1ffp849,
}

const javaNaN = 0x7ff8 << 48

// inputs draws the same numbers as testdata/Record.java.
type inputs uint64

func (s *inputs) next() uint64 {
	*s = *s*6364136223846793005 + 1442695040888963407
	return uint64(*s ^ *s>>29)
}

func (s *inputs) nudge(x float64, bits uint64) float64 {
	y := math.Float64frombits(math.Float64bits(x) + uint64(int64(s.next())>>(63-bits)))
	if int64(s.next()) < 0 {
		return -y
	}
	return y
}

func (s *inputs) draw(kind string) float64 {
	switch r := s.next(); kind {
	case "any":
		return math.Float64frombits(r)
	case "unit":
		return float64(int64(r)) * 0x1p-63
	case "tens":
		return float64(int64(r)) * 0x1p-57
	case "scaled":
		return math.Ldexp(float64(int64(r)), int(s.next()>>57)-127)
	case "quadrants":
		return s.nudge(float64(r>>(24+s.next()>>1%40))*(math.Pi/2), s.next()>>59)
	case "edges":
		return s.nudge(edges[r>>1%uint64(len(edges))], 1)
	default:
		return s.nudge(edges[r>>1%uint64(len(edges))], 34)
	}
}

func TestResultsEqualJavas(t *testing.T) {
	unary := map[string]func(float64) float64{
		"sin": Sin, "cos": Cos, "tan": Tan, "asin": asin, "acos": acos, "atan": atan, "sinh": sinh, "cosh": cosh,
		"tanh": tanh, "log": log, "log10": log10, "log1p": log1p, "expm1": expm1, "sqrt": math.Sqrt,
	}
	binary := map[string]func(x, y float64) float64{"atan2": atan2, "IEEEremainder": math.Remainder}
	recorded, err := os.ReadFile("testdata/digests.txt")
	if err != nil || len(recorded) == 0 {
		t.Fatalf("no recorded digests: %v", err)
	}
	for line := range strings.Lines(string(recorded)) {
		var name, kind string
		var count int
		var got, want uint64
		if _, err := fmt.Sscanf(line, "%s %s %d %x", &name, &kind, &count, &want); err != nil {
			t.Fatal(err)
		}
		s := inputs(1)
		for range count {
			y := s.draw(kind)
			if f := binary[name]; f != nil {
				y = f(y, s.draw(kind))
			} else {
				y = unary[name](y)
			}
			result := math.Float64bits(y)
			if math.IsNaN(y) {
				result = javaNaN
			}
			got = bits.RotateLeft64(got, 5)*31 + result
		}
		if got != want {
			t.Errorf("%s on the range %q: digest %x, want %x", name, kind, got, want)
		}
	}
}
