package graph

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
	"github.com/tenure/tenure/internal/record/census"
)

// maxSingles bounds the dominions of single objects.
const maxSingles = 1 << 14

// A Dominion is an object that a root holds, or the other objects of one site and
// type that only the roots dominate, with all that they dominate in turn.
type Dominion struct {
	Tops     uint64
	First    Index
	Contents census.Table
}

// A node is a shared object, with the unshared ones that hang from it. Node 0
// stands for the roots.
type node = uint32

type edge struct{ from, to node }

// Dominions divides the reached objects among the top level of the dominator
// tree. The slots of the open objects, which must be roots, count as roots
// themselves: those are the statics of a class.
//
// By invariant 3 only shared objects need be nodes, which leaves few in a tree
// or a table. The result is good until the walk is closed.
func (w *Walk) Dominions(open func(object.Ref) bool) ([]*Dominion, error) {
	for i, r := range w.order {
		if parent := w.parents[i]; parent&byRoot != 0 && open(r) {
			for _, refs := range w.targets(r, 0) {
				for _, to := range refs {
					if to != object.Null {
						w.holdByRoot(to)
					}
				}
			}
		}
	}
	var tables mem.Group
	defer tables.Close()
	region, scratch := mem.Table[node](&tables, uintptr(len(w.order)+1)), mem.Table[uint64](&tables, uintptr(len(w.seen)))
	if err := tables.Err(); err != nil {
		return nil, err
	}
	w.unshareBulk(region, scratch)
	nodeOf, nodes := w.numberNodes()
	entry := make([]node, nodes)
	for i, r := range w.order {
		region[i] = 0
		if parent := w.parents[i]; parent&byRoot == 0 {
			region[i] = region[parent]
		}
		if w.shared.has(r) {
			n := nodeOf(r)
			entry[n], region[i] = region[i], n
		}
	}
	singles := map[node]bool{}
	for _, r := range w.rooted {
		if entry[nodeOf(r)] = 0; len(singles) < maxSingles {
			singles[nodeOf(r)] = true
		}
	}
	top := topDominators(entry, w.otherEdges(nodeOf, region, entry))
	return w.divide(region, top, singles), nil
}

// unshareBulk spares the search most of a heap that is one large structure. It
// takes the root's object under which most was reached. Whatever of that cannot be
// reached from outside is dominated by it, however tangled, and need be no node.
func (w *Walk) unshareBulk(under []Index, inner bitmap) {
	for _, r := range w.rooted {
		inner.set(r)
	}
	for i, r := range w.order {
		if under[i] = Index(i); !inner.has(r) {
			under[i] = under[w.parents[i]]
		}
	}
	for _, r := range w.rooted {
		inner.unset(r)
	}
	bulk, votes := Index(0), 0 // Boyer and Moore's majority: without one, there is little to gain
	for _, top := range under[:len(w.order)] {
		if votes == 0 {
			bulk = top
		}
		if votes--; top == bulk {
			votes += 2
		}
	}
	for i, r := range w.order {
		if under[i] == bulk && Index(i) != bulk {
			inner.set(r)
		}
	}

	var exposed []object.Ref
	expose := func(to object.Ref) {
		if inner.has(to) {
			inner.unset(to)
			exposed = append(exposed, to)
		}
	}
	for i, r := range w.order {
		if under[i] == bulk {
			continue
		}
		for exposed = append(exposed, r); len(exposed) > 0; {
			from := exposed[len(exposed)-1]
			exposed = exposed[:len(exposed)-1]
			for _, refs := range w.targets(from, 0) {
				for _, to := range refs {
					expose(to)
				}
			}
			if t := w.Types.Lookup(w.TypeOf(from)); t.Strength != object.Strong && from != r {
				expose(w.Load(from, uintptr(t.Reference.Referent)))
			}
		}
	}
	for i, r := range w.order {
		if under[i] == bulk && inner.has(r) {
			w.shared.unset(r)
		}
	}
}

// numberNodes numbers the shared objects by address, from 1.
func (w *Walk) numberNodes() (nodeOf func(object.Ref) node, nodes int) {
	var last object.Ref
	for _, r := range w.order {
		last = max(last, r)
	}
	before := make([]node, last/128+1)
	nodes = 1
	for i := range before {
		before[i] = node(nodes)
		nodes += bits.OnesCount64(w.shared[i])
	}
	return func(r object.Ref) node {
		return before[r/128] + node(bits.OnesCount64(w.shared[r/128]&(1<<(r/2%64)-1)))
	}, nodes
}

// otherEdges lists the edges besides the one by which each node was entered,
// without those into a node that a root holds anyway.
func (w *Walk) otherEdges(nodeOf func(object.Ref) node, region, entry []node) (edges []edge) {
	for i, r := range w.order {
		w.touch(i)
		if shape := w.Shapes.Of(w.TypeOf(r)); shape.Traits == 0 && !w.holdsShared(r, shape.RefMap) {
			continue
		}
		from, last := region[i], object.Null
		for _, refs := range w.targets(r, 0) {
			for _, target := range refs {
				if target == object.Null || target == last || !w.shared.has(target) {
					continue
				}
				last = target
				if to := nodeOf(target); to != from && entry[to] != from && entry[to] != 0 {
					edges = append(edges, edge{from, to})
				}
			}
		}
	}
	return edges
}

func (w *Walk) holdsShared(r object.Ref, refMap uint64) bool {
	for ; refMap != 0; refMap &= refMap - 1 {
		if w.shared.has(w.Load(r, uintptr(bits.TrailingZeros64(refMap))*object.RefSize)) {
			return true
		}
	}
	return false
}

// divide relies on a dominator being reached before what it dominates.
func (w *Walk) divide(region, top []node, singles map[node]bool) []*Dominion {
	var all []*Dominion
	byKey := map[census.Key]uint32{}
	dominion := make([]uint32, len(top)) // of each top node: 1 + its index in all
	for i, r := range w.order {
		w.touch(i)
		key, n := w.KeyOf(r), top[region[i]]
		if dominion[n] == 0 {
			if dominion[n] = byKey[key]; dominion[n] == 0 || singles[n] {
				all = append(all, &Dominion{First: Index(i)})
				if dominion[n] = uint32(len(all)); !singles[n] {
					byKey[key] = dominion[n]
				}
			}
			all[dominion[n]-1].Tops++
		}
		all[dominion[n]-1].Contents.Add(key, w.SizeOf(r), Index(i))
	}
	return all
}

// adjacency holds, for each node, the far ends of its edges.
type adjacency struct{ starts, ends []uint32 }

func (a *adjacency) of(n node) []node { return a.ends[a.starts[n]:a.starts[n+1]] }

// fill sorts the edges by counting, forwards or backwards.
func (a *adjacency) fill(entry []node, others []edge, backwards bool) {
	each := func(visit func(from, to node)) {
		orient := visit
		if backwards {
			orient = func(from, to node) { visit(to, from) }
		}
		for to := 1; to < len(entry); to++ {
			orient(entry[to], node(to))
		}
		for _, e := range others {
			orient(e.from, e.to)
		}
	}
	clear(a.starts)
	each(func(from, _ node) { a.starts[from]++ })
	for n := 1; n < len(a.starts); n++ {
		a.starts[n] += a.starts[n-1]
	}
	each(func(from, to node) {
		a.starts[from]--
		a.ends[a.starts[from]] = to
	})
}

// topDominators returns for each node its dominator nearest the roots, which may
// be itself. It finds semidominators (Lengauer and Tarjan 1979). A node is then
// at the top if its semidominator comes before the top of its parent in the
// depth-first tree, as follows from Georgiadis's semi-NCA.
func topDominators(entry []node, others []edge) []node {
	n := len(entry)
	a := adjacency{make([]uint32, n+1), make([]node, n+len(others))}
	a.fill(entry, others, false)

	// From here on, all but number are indexed by depth-first number.
	number, vertex, parent := make([]uint32, n), make([]node, 1, n), make([]uint32, n)
	next := make([]uint32, n)
	for v := uint32(0); ; {
		if rest := a.of(vertex[v])[next[v]:]; len(rest) > 0 {
			if next[v]++; number[rest[0]] == 0 {
				child := uint32(len(vertex))
				number[rest[0]], parent[child], vertex, v = child, v, append(vertex, rest[0]), child
			}
		} else if v == 0 {
			break
		} else {
			v = parent[v]
		}
	}

	a.fill(entry, others, true)
	semi, least, ancestor := next, entry, make([]uint32, n) // least is the lowest semi on the way up to ancestor
	var path []uint32
	for v := uint32(n - 1); v > 0; v-- {
		semi[v] = parent[v]
		for _, pred := range a.of(vertex[v]) {
			u := number[pred]
			if u <= v {
				semi[v] = min(semi[v], u)
				continue
			}
			for x := u; ancestor[x] > v; x = ancestor[x] {
				path = append(path, x)
			}
			for ; len(path) > 0; path = path[:len(path)-1] {
				x := path[len(path)-1]
				least[x], ancestor[x] = min(least[x], least[ancestor[x]]), ancestor[ancestor[x]]
			}
			semi[v] = min(semi[v], least[u])
		}
		least[v], ancestor[v] = semi[v], parent[v]
	}

	top, byNode := ancestor, least
	for v := uint32(1); v < uint32(n); v++ {
		if top[v] = top[parent[v]]; parent[v] == 0 || semi[v] < top[v] {
			top[v] = v
		}
		byNode[vertex[v]] = vertex[top[v]]
	}
	return byNode
}
