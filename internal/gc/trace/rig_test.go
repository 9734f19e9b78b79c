package trace_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

const (
	K     = gctest.K
	limit = 4 * gctest.M
)

// A rig is a bare heap with a generational layout, and the tables of every tracer.
type rig struct {
	*gctest.Bare
	t             *testing.T
	tables        mem.Group
	eden, to, old space.Bump
	remembered    *barrier.Remembered
	starts        space.Starts
	gc            *world.Collection
}

func newRig(t *testing.T) *rig {
	r := &rig{
		Bare: gctest.NewBare(t, limit), t: t, gc: new(world.Collection),
		eden: space.NewBump(trace.ChunkSize, 1504*K), to: space.NewBump(1536*K, 512*K), old: space.NewBump(2048*K, 2048*K),
	}
	t.Cleanup(func() { _ = r.tables.Close() })
	r.remembered, r.starts = barrier.NewRemembered(&r.tables, limit, 4096), space.NewStarts(&r.tables, limit)
	r.gc.Soft.IdleLimit = -1
	return r
}

// eachSeed runs a property on some random heaps.
func eachSeed(t *testing.T, test func(*rig, *rand.Rand)) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(newRig(t), rand.New(rand.NewPCG(seed, 0))) })
	}
}

func (r *rig) node() object.Ref { return r.Place(&r.eden, r.Node, 0) }

func (r *rig) marker(workers uint64) *trace.Marker {
	r.Config.ParallelGCThreads, r.gc.Before.Used = workers, 1<<30 // enough to wake them all
	return trace.NewMarker(r.World, &r.tables, limit)
}

// objects walks a space without gaps.
func (r *rig) objects(in space.Bump) (all []object.Ref) {
	for at := in.Bottom; at < in.Top; at += r.Types.SizeOf(r.Memory, object.At(at)) {
		if r.Memory.TypeOf(object.At(at)) != object.Filler {
			all = append(all, object.At(at))
		}
	}
	return all
}

func (r *rig) numbers(refs []object.Ref) (numbers []int) {
	for _, ref := range refs {
		if ref == object.Null {
			numbers = append(numbers, -1)
		} else {
			numbers = append(numbers, r.Number(ref))
		}
	}
	return numbers
}

func (r *rig) bytes(refs []object.Ref) (sum uintptr) {
	for _, ref := range refs {
		sum += r.Size(ref)
	}
	return sum
}

// weakly makes weak roots of some objects, and returns the numbers that they
// should hold once only the live ones are left.
func (r *rig) weakly(all, live []object.Ref) []int {
	r.Weak = slices.Clone(all)
	want, kept := r.numbers(all), setOf(live)
	for i, ref := range all {
		if !kept[ref] {
			want[i] = -1
		}
	}
	return want
}

// checkStarts requires that every card of a space begins in the object that the table says.
func (r *rig) checkStarts(in space.Bump) {
	r.t.Helper()
	for at := in.Bottom; at < in.Top; {
		end := at + r.Types.SizeOf(r.Memory, object.At(at))
		for card := mem.AlignUp(at, barrier.CardSize); card < end; card += barrier.CardSize {
			if got := r.starts.Covering(card); got != at {
				r.t.Fatalf("the card at %#x is said to begin in %#x, not %#x", card, got, at)
			}
		}
		at = end
	}
}

// checkMarks requires that exactly the words of the live objects are marked.
func (r *rig) checkMarks(m *trace.Marker, all, live []object.Ref) {
	r.t.Helper()
	want := setOf(live)
	for _, ref := range all {
		for at := ref.Offset(); at < ref.Offset()+r.Size(ref); at += object.WordSize {
			if m.IsLive(at) != want[ref] {
				r.t.Fatalf("byte %d of object %d: marked is %v", at-ref.Offset(), r.Number(ref), !want[ref])
			}
		}
	}
	if got, want := m.Marked(), r.bytes(live); got != want {
		r.t.Errorf("%d bytes are said to be marked, want %d", got, want)
	}
}

func setOf(refs []object.Ref) map[object.Ref]bool {
	set := map[object.Ref]bool{}
	for _, r := range refs {
		set[r] = true
	}
	return set
}

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s: entry %d is %v, want %v", what, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: %d entries, want %d", what, len(got), len(want))
	}
}
