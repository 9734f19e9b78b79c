package world_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

func TestEveryRootIsVisitedOnceAndUpdated(t *testing.T) {
	for unloading, want := range map[bool][]object.Ref{false: {1, 2, 3, 4, 5}, true: {1, 3, 4, 5}} {
		h := gctest.NewBare(t, 0)
		def := gctest.NodeType("Unloadable")
		def.Unloadable = true
		owners := h.Types.OwnerTable()
		owners[h.Node], owners[h.Define(def)] = 1, 2
		h.Slots, h.Weak = []object.Ref{3}, []object.Ref{99}
		global := h.Globals.New(4, "global")
		h.SwapPending(5)

		var seen []object.Ref
		h.Roots(unloading, func(slot *object.Ref, _ world.Root) {
			seen = append(seen, *slot)
			*slot += 10
		})
		if !slices.Equal(seen, want) {
			t.Errorf("unloading %v: visited %v, want %v", unloading, seen, want)
		}
		if now := []object.Ref{owners[h.Node], h.Slots[0], global.Get(), h.Pending()}; !slices.Equal(now, []object.Ref{11, 13, 14, 15}) {
			t.Errorf("unloading %v: the roots now hold %v", unloading, now)
		}
	}
}

func TestGlobalsAreRootsUntilReleased(t *testing.T) {
	h, random := gctest.NewBare(t, 0), rand.New(rand.NewPCG(1, 0))
	var made []*world.Global
	want := map[string]object.Ref{}
	for i := range object.Ref(300) {
		made = append(made, h.Globals.New(i+1, fmt.Sprint(i)))
		want[fmt.Sprint(i)] = i + 1
		g := made[random.IntN(len(made))] // perhaps for the second time
		g.Release()
		delete(want, g.RootName(0))
		got := map[string]object.Ref{}
		h.Roots(false, func(slot *object.Ref, root world.Root) {
			if root.Kind == world.RootHandle {
				got[root.Source.RootName(root.Index)] += *slot
			}
		})
		if !maps.Equal(got, want) || g.Get() != object.Null {
			t.Fatalf("the roots are %v, want %v; the released one holds %d", got, want, g.Get())
		}
	}
}

// An object's key is its reference's remainder, which moving keeps.
func TestWeakTableAgreesWithAMap(t *testing.T) {
	const keys, youngEnd = 2000, object.Ref(1000 * 2000)
	for seed := range uint64(5) {
		h, random := gctest.NewBare(t, 0), rand.New(rand.NewPCG(seed, 0))
		table, model := h.NewWeakTable(), map[object.Ref]object.Ref{}
		hash := func(key object.Ref) uint32 { return uint32(key / 3) } // so that some collide
		is := func(key object.Ref) func(object.Ref) bool { return func(r object.Ref) bool { return r%keys == key } }
		for round := range 30 {
			for range 300 {
				key := object.Ref(random.IntN(keys))
				if model[key] == object.Null {
					model[key] = keys + key
				}
				if got := table.Intern(hash(key), keys+key, is(key)); got != model[key] {
					t.Fatalf("interning %d gave %d, want %d", key, got, model[key])
				}
			}
			full, due := round%7 == 6, map[object.Ref]bool{}
			for _, r := range model {
				if full || r < youngEnd {
					due[r] = true
				}
			}
			collect := func(slot *object.Ref) {
				key := *slot % keys
				if !due[*slot] {
					return
				}
				delete(due, *slot)
				*slot = []object.Ref{object.Null, *slot + keys, *slot + youngEnd}[random.IntN(3)]
				if model[key] = *slot; *slot == object.Null {
					delete(model, key)
				}
			}
			if full {
				h.WeakRoots(collect)
			} else {
				h.YoungWeakRoots(func(r object.Ref) bool { return r < youngEnd }, collect)
			}
			if len(due) > 0 {
				t.Fatalf("round %d missed %d entries", round, len(due))
			}
			for key := range object.Ref(keys) {
				if got := table.Find(hash(key), is(key)); got != model[key] {
					t.Fatalf("round %d: found %d for %d, want %d", round, got, key, model[key])
				}
			}
		}
	}
}

func TestMinorCollectionsSkipOldEntries(t *testing.T) {
	h := gctest.NewBare(t, 0)
	table := h.NewWeakTable()
	intern := func(lo, hi object.Ref) {
		for r := lo; r < hi; r++ {
			table.Intern(uint32(r), r, func(object.Ref) bool { return false })
		}
	}
	visits := func() (n int) {
		h.YoungWeakRoots(func(r object.Ref) bool { return r < 1000 }, func(*object.Ref) { n++ })
		return n
	}
	intern(1000, 1200)
	first := visits()
	intern(1, 501) // which rebuilds the table
	if second := visits(); first != 200 || second != 500 {
		t.Errorf("visited %d and then %d entries, want 200 and 500", first, second)
	}
}
