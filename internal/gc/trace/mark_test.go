package trace_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
)

func TestMarkingFindsExactlyTheLiveWithAnyWorkers(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		all := r.Scatter(random, 3000, &r.eden, &r.old)
		long := r.Place(&r.old, r.Refs, 20000) // worth splitting
		for range 200 {
			r.Set(long, r.Offsets(long)[random.IntN(20000)], all[random.IntN(len(all))])
		}
		all, r.Slots = append(all, long), append(r.Slots, long)
		before := slices.Clone(r.Memory.Words(0, limit))
		for _, workers := range []uint64{1, 2, 7} {
			m := r.marker(workers)
			m.Mark(r.gc)
			r.checkMarks(m, all, r.Reachable())
			m.Forget(0, limit)
			if at := m.NextLive(0, limit); at != limit {
				r.t.Errorf("%#x is still marked", at)
			}
		}
		same(r.t, "the heap's words", r.Memory.Words(0, limit), before)
	})
}

// The program rewires the graph between slices, and logs as the snapshot barrier does.
func TestSnapshotKeepsWhatWasReachableAtItsStart(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		all := r.Scatter(random, 3000, &r.eden)
		live, m := r.Reachable(), r.marker(1)
		m.Snapshot(r.gc)
		steps := 0
		for ; !m.Advance(50); steps++ {
			for range 100 {
				ref := live[random.IntN(len(live))]
				if offsets := r.Offsets(ref); len(offsets) > 0 {
					off := offsets[random.IntN(len(offsets))]
					if old := r.Memory.Load(ref, off); old != object.Null {
						m.Log([]object.Ref{old})
					}
					r.Set(ref, off, live[random.IntN(len(live))])
				}
			}
		}
		m.Finish()
		r.checkMarks(m, all, live)
		if steps < 3 {
			r.t.Errorf("%d objects took only %d slices", len(live), steps)
		}
	})
}

func TestBlackObjectsAreLiveAndNeverScanned(t *testing.T) {
	r := newRig(t)
	dead, m := r.node(), r.marker(1)
	m.Snapshot(r.gc)
	black := r.Place(&r.eden, r.Refs, 300)
	m.Blacken(black.Offset(), r.eden.Top)
	r.Set(black, object.ElementsOffset, dead)
	m.Shade([]object.Ref{black})
	m.Finish()
	if lo := m.NextLive(0, limit); lo != black.Offset() || m.NextDead(lo, limit) != r.eden.Top {
		t.Errorf("the first marks are [%#x, %#x), want [%#x, %#x)", lo, m.NextDead(lo, limit), black.Offset(), r.eden.Top)
	}
}

func TestAnOwnerLivesAsLongAsAnInstance(t *testing.T) {
	for _, unloading := range []bool{true, false} {
		r := newRig(t)
		r.Config.ClassUnloading = unloading
		def := gctest.NodeType("Unloadable")
		def.Unloadable = true
		used, unused := r.Define(def), r.Define(def)
		for _, id := range []object.TypeID{used, unused, r.Wide} {
			r.Types.OwnerTable()[id] = r.node()
		}
		r.Slots = []object.Ref{r.Place(&r.eden, used, 0)}
		r.Place(&r.eden, unused, 0)
		m := r.marker(1)
		m.Mark(r.gc)
		var want []object.TypeID
		if unloading {
			want = append(want, unused)
		}
		same(t, "the dead types", m.DeadTypes(), want)
	}
}
