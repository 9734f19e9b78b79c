package graph_test

import (
	"flag"
	"maps"
	"math/rand/v2"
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

// The first field of a node is a holder, and the others are not.
type firstField struct{}

const (
	byRoot  graph.Field = 1 + iota // and the next few, one for each root
	byFirst graph.Field = 9
)

func (firstField) FieldsOf(object.TypeID) []graph.Field             { return []graph.Field{byFirst, 0, 0} }
func (firstField) EntryOf(object.TypeID) graph.Entry                { return graph.Entry{} }
func (firstField) IsStack(object.TypeID) bool                       { return false }
func (firstField) LocalsOf(object.Ref) []graph.Field                { return nil }
func (firstField) StaticsOf(object.Ref, graph.Holder) []graph.Field { return nil }

// reachable is the plain model: what some roots reach.
func reachable(edges [][fields]int, roots ...int) map[int]bool {
	seen := map[int]bool{}
	for work := slices.Clone(roots); len(work) > 0; work = work[1:] {
		if n := work[0]; n >= 0 && !seen[n] {
			seen[n] = true
			work = append(work, edges[n][:]...)
		}
	}
	return seen
}

// Each node has a site of its own, so a holding's contents tell which it has.
func TestHoldingsDivideWhatIsReached(t *testing.T) {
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

		w, err := graph.New(heap, uintptr(len(words)*8), firstField{})
		if err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		tops := make([]graph.Holder, len(roots))
		for tag, root := range roots {
			tops[tag] = w.Under(0, byRoot+graph.Field(tag))
			w.Root(refOf(root), tag, tops[tag])
		}
		w.Drain(nil)
		for i := range w.Len() {
			if parent, root := w.Parent(i); root && refOf(roots[parent]) != w.Object(i) || !root && w.SlotOf(w.Object(parent), w.Object(i)) == 0 {
				t.Fatalf("object %d is not held by its parent", i)
			}
		}

		counted := map[int]bool{}
		for h, holding := range w.Holdings() {
			for e := range holding.Contents.All() {
				node := int(e.Key.Site())
				if counted[node] || e.Bytes != nodeSize || w.HolderOf(refOf(node)) != graph.Holder(h) {
					t.Fatalf("node %d is counted twice, or not whole, or not by its holder", node)
				}
				counted[node] = true
				tag := slices.IndexFunc(tops, func(top graph.Holder) bool { return w.Within(graph.Holder(h), top) })
				if !reachable(edges, roots[tag])[node] {
					t.Fatalf("node %d is charged to root %d, which does not reach it", node, tag)
				}
				// A field of a class holds only what one of its instances reaches.
				var firsts []int
				for from := range reachable(edges, roots[tag]) {
					firsts = append(firsts, edges[from][0])
				}
				if holding.Field == byFirst && !reachable(edges, firsts...)[node] {
					t.Fatalf("node %d is charged to a field that does not reach it", node)
				}
			}
		}
		if all := reachable(edges, roots...); !maps.Equal(counted, all) {
			t.Fatalf("counted %v, want %v", counted, all)
		}

		// What is said to be shared between two roots, both do reach.
		shared := map[[2]int]uint64{}
		for _, s := range w.Shares() {
			rootOf := func(h graph.Holder) int {
				return slices.IndexFunc(tops, func(top graph.Holder) bool { return w.Within(h, top) })
			}
			shared[[2]int{rootOf(s.Holder), rootOf(s.Other)}] += s.Bytes
		}
		for pair, bytes := range shared {
			both, other := reachable(edges, roots[pair[0]]), reachable(edges, roots[pair[1]])
			maps.DeleteFunc(both, func(node int, _ bool) bool { return !other[node] })
			if bytes > uint64(len(both))*nodeSize {
				t.Fatalf("roots %v are said to share %d bytes, and share %d nodes", pair, bytes, len(both))
			}
		}
	})
}

// Every field of a node is a holder, so that a large heap has more than a mark can number.
type everyField struct{ firstField }

func (everyField) FieldsOf(id object.TypeID) []graph.Field {
	return []graph.Field{graph.Field(3*id + 10), graph.Field(3*id + 11), graph.Field(3*id + 12)}
}

func TestHelpersAndRestartsChangeNothing(t *testing.T) {
	const n, kinds = 200_000, 2
	types, err := object.NewTypes()
	if err != nil {
		t.Fatal(err)
	}
	defer types.Close()
	for range kinds {
		if _, err := types.Define(object.Type{Name: "node", Size: nodeSize, RefOffsets: []uint32{12, 16, 20}}); err != nil {
			t.Fatal(err)
		}
	}
	words := make([]uint64, (n+2)*nodeSize/8)
	heap := census.NewHeap(object.NewMemory(unsafe.Pointer(&words[0])), types)
	random, edges := rand.New(rand.NewPCG(1, 0)), make([][fields]int, n)
	for node := range edges {
		*heap.Mark(refOf(node)) = random.Uint64N(3) << object.SiteShift
		*heap.Uint32(refOf(node), object.TypeOffset) = 1 + random.Uint32N(kinds)
		for f := range fields {
			edges[node][f] = random.IntN(n)
			*heap.Uint32(refOf(node), uintptr(12+4*f)) = uint32(refOf(edges[node][f]))
		}
	}
	w, err := graph.New(heap, uintptr(len(words)*8), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	type reached struct {
		object object.Ref
		parent graph.Index
		holder graph.Holder
	}
	walk := func(helpers int) (all []reached, entries []census.Entry, shares []graph.Share) {
		w.Restart(everyField{})
		w.Helpers = helpers
		w.Root(refOf(0), 0, w.Under(0, byRoot))
		w.Drain(nil)
		held := map[graph.Holder]uint64{}
		for i, r := range w.Objects(w.Len()) {
			parent, _ := w.Parent(i)
			all = append(all, reached{r, parent, w.HolderOf(r)})
			held[w.HolderOf(r)]++
		}
		for h, holding := range w.Holdings() {
			if entries = slices.AppendSeq(entries, holding.Contents.All()); holding.Contents.Total().Objects != held[graph.Holder(h)] {
				t.Fatalf("holder %d has %d objects, and counts %+v", h, held[graph.Holder(h)], holding.Contents.Total())
			}
		}
		return all, entries, w.Shares()
	}
	alone, entries, shares := walk(0)
	if want := len(reachable(edges, 0)); len(alone) != want || len(w.Holdings()) <= 256 {
		t.Fatalf("reached %d nodes of %d, through %d holders", len(alone), want, len(w.Holdings()))
	}
	if all, itsEntries, itsShares := walk(3); !slices.Equal(all, alone) || !slices.Equal(itsEntries, entries) || !slices.Equal(itsShares, shares) {
		t.Error("a second walk, with helpers, differs from the first")
	}
}
