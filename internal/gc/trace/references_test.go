package trace_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// eachTracer runs a test with each way to collect eden. All must treat references alike.
func eachTracer(t *testing.T, name string, test func(r *rig, collect func())) {
	for tracer, collect := range map[string]func(*rig){
		"evacuator": func(r *rig) { r.evacuate(1) },
		"marker":    func(r *rig) { r.slide(1, trace.Compaction{Spaces: []*space.Bump{&r.old, &r.eden}}) },
		"workers":   func(r *rig) { r.slide(4, trace.Compaction{Spaces: []*space.Bump{&r.old, &r.eden}}) },
		"counter":   func(r *rig) { r.recount() },
	} {
		t.Run(name+"/"+tracer, func(t *testing.T) {
			r := newRig(t)
			test(r, func() { collect(r) })
		})
	}
}

func (r *rig) rootReference(strength object.Strength, referent object.Ref) {
	ref := r.Place(&r.eden, r.Reference[strength], 0)
	r.Set(ref, gctest.Referent, referent)
	r.Slots = append(r.Slots, ref)
}

func (r *rig) pending() (list []object.Ref) {
	for ref := r.Pending(); ref != object.Null; ref = r.Memory.Load(ref, gctest.Discovered) {
		list = append(list, ref)
	}
	return list
}

func TestReferentsAreGivenUpStrengthByStrength(t *testing.T) {
	const soft, weak, final, phantom = object.Soft, object.Weak, object.Final, object.Phantom
	type of = []object.Strength
	for _, tt := range []struct {
		name                 string
		references           of // all to one object, which was last used 10 ms ago
		strong               bool
		idleLimit            int64
		pending, stillPoints of
	}{
		{name: "strongly held", references: of{soft, weak, final, phantom}, strong: true, stillPoints: of{soft, weak, final, phantom}},
		{name: "recently used", references: of{soft, weak}, idleLimit: 10, stillPoints: of{soft, weak}},
		{name: "idle too long", references: of{soft, weak}, idleLimit: 9, pending: of{soft, weak}},
		{name: "to be finalized", references: of{weak, final, phantom}, pending: of{weak, final}, stillPoints: of{final, phantom}},
		{name: "phantom alone", references: of{phantom}, pending: of{phantom}},
	} {
		eachTracer(t, tt.name, func(r *rig, collect func()) {
			referent := r.node()
			r.Set(referent, gctest.Left, r.node())
			for _, strength := range tt.references {
				r.rootReference(strength, referent)
			}
			if tt.strong {
				r.Slots = append(r.Slots, referent)
			}
			r.gc.Soft = world.SoftPolicy{Clock: 10, IdleLimit: tt.idleLimit}
			collect()
			var pending, stillPoints of
			for i, strength := range tt.references {
				if slices.Contains(r.pending(), r.Slots[i]) {
					pending = append(pending, strength)
				}
				if now := r.Memory.Load(r.Slots[i], gctest.Referent); now != object.Null {
					stillPoints = append(stillPoints, strength)
					same(r.t, "the referent and its child", r.numbers([]object.Ref{now, r.Memory.Load(now, gctest.Left)}), []int{0, 1})
				}
			}
			same(r.t, "pending", pending, tt.pending)
			same(r.t, "not cleared", stillPoints, tt.stillPoints)
		})
	}
}

func TestUnreachableReferencesNeverBecomePending(t *testing.T) {
	eachTracer(t, "weak", func(r *rig, collect func()) {
		r.rootReference(object.Weak, r.node())
		r.Slots = nil
		collect()
		same(r.t, "pending", r.pending(), nil)
	})
}

func TestPendingOrderDoesNotDependOnWorkers(t *testing.T) {
	for _, n := range []int{100, 5000} { // on both sides of the switch to a radix sort
		for _, workers := range []uint64{1, 5} {
			r := newRig(t)
			for range n {
				r.rootReference(object.Weak, r.node())
			}
			want := slices.Clone(r.Slots)
			slices.Reverse(want)
			rand.New(rand.NewPCG(1, workers)).Shuffle(n, reflect.Swapper(r.Slots))
			r.marker(workers).Mark(r.gc)
			same(t, "pending", r.pending(), want)
		}
	}
}
