package trace_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
)

func (r *rig) evacuate(threshold int) trace.Outcome {
	e := trace.NewEvacuator(r.World, r.remembered, r.starts)
	e.Begin(r.gc, trace.Evacuation{To: &r.to, Old: &r.old, Threshold: threshold, Grow: func(uintptr) bool { return false }})
	e.Roots()
	e.Remembered()
	e.Drain()
	e.WeakRefs()
	return e.End()
}

func (r *rig) age(ref object.Ref) int {
	return int(*r.Memory.Mark(ref) >> object.AgeShift & object.MaxAge)
}

// eachOldToYoung visits the slots of some old objects that refer below old.
func (r *rig) eachOldToYoung(old []object.Ref, visit func(slot uintptr)) {
	for _, ref := range old {
		for _, off := range r.Offsets(ref) {
			if to := r.Memory.Load(ref, off); to != object.Null && to.Offset() < r.old.Bottom {
				visit(ref.Offset() + off)
			}
		}
	}
}

func TestEvacuationCopiesTheLiveBreadthFirst(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		all := r.Scatter(random, 2000, &r.eden)
		picture, order, weak := r.Picture(), r.numbers(r.Reachable()), r.weakly(all, r.Reachable())
		r.evacuate(1)
		r.Memory.Poison(r.eden.Bottom, r.eden.Top)
		same(r.t, "the to-space", r.numbers(r.objects(r.to)), order)
		same(r.t, "the graph", r.Picture(), picture)
		same(r.t, "the weak roots", r.numbers(r.Weak), weak)
	})
}

func TestSurvivorsAgeAndThePromotedDoNot(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		var was []int
		for _, ref := range r.Scatter(random, 1000, &r.eden) {
			was = append(was, random.IntN(object.MaxAge+1))
			*r.Memory.Mark(ref) |= uint64(was[r.Number(ref)]) << object.AgeShift
		}
		threshold := []int{0, 1, 7, object.MaxAge, object.MaxAge + 1}[random.IntN(5)]
		out := r.evacuate(threshold)
		var want trace.Outcome
		for _, ref := range r.Reachable() {
			age := was[r.Number(ref)]
			promoted := age >= threshold
			if promoted {
				want.Promoted += r.Size(ref)
			} else {
				age = min(age+1, object.MaxAge)
				want.Ages[age] += uint64(r.Size(ref))
			}
			if inOld := ref.Offset() >= r.old.Bottom; inOld != promoted || r.age(ref) != age {
				r.t.Fatalf("from age %d under threshold %d: age %d, in old %v", was[r.Number(ref)], threshold, r.age(ref), inOld)
			}
		}
		if out != want {
			r.t.Errorf("got %+v, want %+v", out, want)
		}
	})
}

func TestWhatOverflowsGoesToOldAndWhatFollowsMayStillFit(t *testing.T) {
	r := newRig(t)
	r.to.End = r.to.Bottom + 100
	array := r.Place(&r.eden, r.Refs, 3)          // 32 bytes
	for i, length := range []uintptr{24, 24, 8} { // 40, 40 and 24 bytes
		r.Set(array, r.Offsets(array)[i], r.Place(&r.eden, r.Bytes, length))
	}
	r.Slots = []object.Ref{array}
	r.evacuate(object.MaxAge)
	same(t, "the to-space", r.numbers(r.objects(r.to)), []int{0, 1, 3})
	same(t, "old", r.numbers(r.objects(r.old)), []int{2})
}

func TestFailedEvacuationLeavesAWholeGraph(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		r.Scatter(random, 2000, &r.eden)
		picture, quarter := r.Picture(), r.bytes(r.Reachable())/4
		r.to.End, r.old.End = r.to.Bottom+quarter, r.old.Bottom+quarter
		if out := r.evacuate(1); out.Stranded.Size <= uint64(r.old.Free()) {
			r.t.Fatalf("the stranded object is %+v, with %d bytes free in old", out.Stranded, r.old.Free())
		}
		same(r.t, "the graph", r.Picture(), picture) // it is read from mark words, so those are back too
	})
}

func TestCardsAndListedSlotsAreRootsAndStayRemembered(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		r.Scatter(random, 2500, &r.eden, &r.old)
		old, listed := r.objects(r.old), random.IntN(3) // thirds
		for _, ref := range old {
			r.starts.Record(ref.Offset(), ref.Offset()+r.Size(ref))
		}
		r.eachOldToYoung(old, func(slot uintptr) {
			if random.IntN(3) < listed {
				r.remembered.Add(slot)
			} else {
				r.remembered.Barrier().Wrote(slot)
			}
		})
		r.to.End = r.to.Bottom + 32*K // so that some are promoted
		picture := r.Picture(old...)
		if out := r.evacuate(1); out.Promoted == 0 {
			r.t.Fatal("nothing was promoted")
		}
		r.Memory.Poison(r.eden.Bottom, r.eden.Top)
		same(r.t, "the graph", r.Picture(old...), picture)
		r.checkStarts(r.old)
		r.eachOldToYoung(r.objects(r.old), func(slot uintptr) {
			if !r.remembered.Dirty(slot) && !slices.Contains(r.remembered.Listed(), slot) {
				r.t.Fatalf("the slot at %#x is forgotten", slot)
			}
		})
	})
}

func TestCleanCardsAreNotScanned(t *testing.T) {
	r := newRig(t)
	array := r.Place(&r.old, r.Refs, 1000)
	r.starts.Record(r.old.Bottom, r.old.Top)
	offsets := r.Offsets(array)
	for _, i := range []int{0, 500, 999} {
		r.Set(array, offsets[i], r.node())
	}
	r.remembered.Barrier().Wrote(array.Offset() + offsets[500])
	r.evacuate(1)
	same(t, "the to-space", r.numbers(r.objects(r.to)), []int{2})
}
