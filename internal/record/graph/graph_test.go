package graph_test

import (
	"flag"
	"maps"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
)

// The property test has a fixed seed, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const (
	fields   = 3
	nodeSize = 24
)

func refOf(node int) object.Ref { return object.At(uintptr(node+1) * nodeSize) }

// reachable is the plain model: what the roots reach without passing one node.
func reachable(edges [][fields]int, roots []int, without int) map[int]bool {
	seen := map[int]bool{}
	for work := slices.Clone(roots); len(work) > 0; work = work[1:] {
		if n := work[0]; n >= 0 && n != without && !seen[n] {
			seen[n] = true
			work = append(work, edges[n][:]...)
		}
	}
	return seen
}

// Each node has a site of its own, so a dominion is one object's.
func TestDominionsAreWhatWouldBeFreed(t *testing.T) {
	types, err := object.NewTypes()
	if err != nil {
		t.Fatal(err)
	}
	defer types.Close()
	id, err := types.Define(object.Type{Name: "node", Size: nodeSize, RefOffsets: []uint32{12, 16, 20}})
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 40).Draw(t, "nodes")
		words := make([]uint64, (n+2)*nodeSize/8)
		heap := census.NewHeap(object.NewMemory(unsafe.Pointer(&words[0])), types)
		edges := make([][fields]int, n)
		for node := range edges {
			*heap.Mark(refOf(node)) = uint64(node) << object.SiteShift
			*heap.Uint32(refOf(node), object.TypeOffset) = uint32(id)
			for f := range fields {
				to := rapid.OneOf(rapid.Just(-1), rapid.Just((node+1+f)%n), rapid.IntRange(0, n-1)).Draw(t, "edge")
				if edges[node][f] = to; to >= 0 {
					*heap.Uint32(refOf(node), uintptr(12+4*f)) = uint32(refOf(to))
				}
			}
		}
		roots := rapid.SliceOfN(rapid.IntRange(0, n-1), 1, 3).Draw(t, "roots")

		w, err := graph.New(heap, uintptr(len(words)*8))
		if err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		var live census.Table
		for tag, root := range roots {
			w.Root(refOf(root), tag)
			w.Drain(&live)
		}
		all := reachable(edges, roots, -1)
		if got := live.Total(); got.Objects != uint64(len(all)) || got.Bytes != nodeSize*got.Objects {
			t.Fatalf("reached %+v, want %d objects", got, len(all))
		}
		for i := range w.Len() {
			if parent, root := w.Parent(i); root && refOf(roots[parent]) != w.Object(i) || !root && w.SlotOf(w.Object(parent), w.Object(i)) == 0 {
				t.Fatalf("object %d is not held by its parent", i)
			}
		}

		want := map[int][]int{}
		for top := range all {
			rest := reachable(edges, roots, top)
			want[top] = slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(n int) bool { return rest[n] })
		}
		for top, freed := range maps.Clone(want) {
			maps.DeleteFunc(want, func(n int, _ []int) bool { return n != top && slices.Contains(freed, n) })
		}
		dominions, err := w.Dominions(func(object.Ref) bool { return false })
		if err != nil {
			t.Fatal(err)
		}
		got := map[int][]int{}
		for _, d := range dominions {
			top := int(heap.KeyOf(w.Object(d.First)).Site())
			for e := range d.Contents.All() {
				got[top] = append(got[top], int(e.Key.Site()))
			}
			slices.Sort(got[top])
		}
		if !maps.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("dominions are %v, want %v", got, want)
		}
	})
}
