package trace_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
)

func (r *rig) slide(workers uint64, c trace.Compaction) {
	s := trace.NewSlider(r.marker(workers), r.starts, &r.tables, limit)
	s.Mark(r.gc)
	s.Plan(c)
	s.Adjust()
	s.Move()
	for _, in := range c.Spaces {
		r.Memory.Poison(in.Top, in.End)
	}
	if at := s.NextLive(0, limit); at != limit {
		r.t.Errorf("%#x is still marked", at)
	}
}

// scatterForSliding fills old and eden, and returns the live objects in that order.
func (r *rig) scatterForSliding(random *rand.Rand) (all, live []object.Ref) {
	all = r.Scatter(random, 2000, &r.old, &r.eden)
	for _, ref := range all {
		r.starts.Record(ref.Offset(), ref.Offset()+r.Size(ref))
	}
	return all, r.liveAmong(all)
}

func (r *rig) liveAmong(all []object.Ref) []object.Ref {
	reached := setOf(r.Reachable())
	return slices.DeleteFunc(slices.Clone(all), func(ref object.Ref) bool { return !reached[ref] })
}

func TestSlidingPacksTheLiveInTheirOrder(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		all, live := r.scatterForSliding(random)
		if random.IntN(2) == 0 {
			r.old.End = r.old.Top // the rest may have to stay in eden
			r.Slots = slices.Clone(all[len(all)/4:])
			live = r.liveAmong(all)
		}
		picture, order, bytes, weak := r.Picture(), r.numbers(live), r.bytes(live), r.weakly(all, live)
		r.slide(1+random.Uint64N(5), trace.Compaction{Spaces: []*space.Bump{&r.old, &r.eden}})

		left := r.objects(r.eden)
		same(r.t, "the spaces", r.numbers(append(r.objects(r.old), left...)), order)
		same(r.t, "the graph", r.Picture(), picture)
		same(r.t, "the weak roots", r.numbers(r.Weak), weak)
		r.checkStarts(r.old)
		if used := r.old.Used() + r.eden.Used(); used != bytes {
			r.t.Errorf("%d bytes are in use, and %d live", used, bytes)
		}
		if len(left) > 0 && r.Size(left[0]) <= r.old.Free() {
			r.t.Errorf("%d bytes were left in eden, with %d free in old", r.Size(left[0]), r.old.Free())
		}
	})
}

func TestDeadSpaceStaysWithinItsBudget(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		_, live := r.scatterForSliding(random)
		budget, picture, bytes := uintptr(random.IntN(32*K)), r.Picture(), r.bytes(live)
		var dead uintptr // whole runs, from the bottom
		end := r.old.Bottom
		for _, ref := range live {
			gap := ref.Offset() - end
			if dead+gap > budget {
				break
			}
			dead, end = dead+gap, ref.Offset()+r.Size(ref)
		}
		r.slide(2, trace.Compaction{Spaces: []*space.Bump{&r.old, &r.eden}, DeadBudget: budget})
		same(r.t, "the graph", r.Picture(), picture)
		r.checkStarts(r.old)
		if got := r.old.Used() - bytes; got != dead {
			r.t.Errorf("%d dead bytes stayed of a budget of %d, want %d", got, budget, dead)
		}
	})
}

func TestLiftingMovesEveryObject(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		_, live := r.scatterForSliding(random)
		picture, order, top := r.Picture(), r.numbers(live), r.old.Top
		r.slide(2, trace.Compaction{Spaces: []*space.Bump{&r.old, &r.eden}, Lift: true})
		same(r.t, "old", r.numbers(r.objects(r.old)), order)
		same(r.t, "the graph", r.Picture(), picture)
		if first := r.objects(r.old)[0].Offset(); first != top {
			r.t.Errorf("the first object is at %#x, want %#x", first, top)
		}
	})
}
