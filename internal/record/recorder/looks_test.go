package recorder

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// simulate runs a program that allocates in steps and is collected now and then.
// It returns the clock at each look, and the objects that they visited.
func simulate(steps int, stepBytes uint64, kept func(step int) uint64) (looks []uint64, visits uint64) {
	const objectBytes, stepsPerCollection = 64, 8
	var l looking
	var last uint64
	for step := range steps {
		clock := l.clock.Add(stepBytes)
		if step%stepsPerCollection == 0 {
			l.collected(kept(step))
		}
		if l.lookDue(last, clock/objectBytes) {
			last = kept(step) / objectBytes
			l.lookVisits += last
			l.saw()
			looks = append(looks, clock)
		}
	}
	return looks, l.lookVisits
}

func TestASteadyHeapIsLeftAlone(t *testing.T) {
	if looks, _ := simulate(10_000, 4<<20, func(int) uint64 { return 8 << 20 }); len(looks) > 6 {
		t.Errorf("%d looks at a heap that never changed", len(looks))
	}
}

func TestALeakThatStartsLateIsSeen(t *testing.T) {
	const steps, start = 4000, 3400
	looks, _ := simulate(steps, 1<<20, func(step int) uint64 { return 2<<20 + uint64(max(0, step-start))*(16<<10) })
	if late := slices.DeleteFunc(looks, func(clock uint64) bool { return clock < start<<20 }); len(late) < 4 {
		t.Errorf("%d looks at a leak in the last seventh of the run", len(late))
	}
}

func TestALeakAfterACostlyStartIsSeen(t *testing.T) {
	const steps, start = 400, 240
	looks, _ := simulate(steps, 4<<20, func(step int) uint64 {
		return 8<<20 + uint64(min(step, start))*(64<<10) + uint64(max(0, step-start))*(400<<10)
	})
	if late := slices.DeleteFunc(looks, func(clock uint64) bool { return clock <= start*4<<20 }); len(late) < 4 {
		t.Errorf("%d looks at a leak that follows a framework's start", len(late))
	}
}

func TestLooksCostABoundedShare(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		const steps, stepBytes = 2000, 8 << 20
		peak := 1<<20 + random.Uint64N(4<<30)
		_, visits := simulate(steps, stepBytes, func(step int) uint64 { return peak/2/steps*uint64(step) + random.Uint64N(peak/2) })
		// Beyond the budget are one look whose size was not foreseen, and the doublings.
		if most := lookVisits + steps*stepBytes/64/birthsPerVisit + 3*peak/64; visits > most {
			t.Errorf("seed %d: %d visits, want at most %d", seed, visits, most)
		}
	}
}
