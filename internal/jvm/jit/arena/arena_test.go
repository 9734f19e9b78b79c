package arena

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlicesAreZeroAndApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var a Of[int]
	for round := range 50 {
		var taken [][]int
		for i := range random.IntN(2000) {
			s := a.Make(random.IntN(1 << random.IntN(15)))
			if slices.ContainsFunc(s, func(x int) bool { return x != 0 }) {
				t.Fatalf("round %d: slice %d is not zero", round, i)
			}
			for n := range s {
				s[n] = i + 1
			}
			taken = append(taken, a.Append(s, i+1))
		}
		for i, s := range taken {
			if slices.ContainsFunc(s, func(x int) bool { return x != i+1 }) {
				t.Fatalf("round %d: slice %d has been overwritten", round, i)
			}
		}
		a.Reset()
	}
}

func TestASecondUseAllocatesNothing(t *testing.T) {
	var a Of[*int]
	if n := testing.AllocsPerRun(3, func() {
		for range 10_000 {
			a.New()
		}
		a.Reset()
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
