package graph

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
)

// edgeBatch is how many references are claimed at a time, so that their cache misses overlap.
const edgeBatch = 256

// Drain follows all that has been added. It counts each new object in its Holding
// and, unless that is nil, in also. An entry's example is an index.
func (w *Walk) Drain(also *census.Table) {
	var crew *crew
	for w.scanned < len(w.order) {
		if crew == nil && w.Helpers > 0 && len(w.order)-w.scanned >= crewPieces*pieceSize {
			crew = w.hire()
		}
		var p *piece
		if crew != nil {
			p = crew.next(w.order, w.scanned)
		}
		if p == nil {
			p = w.own
			p.first, p.objects = Index(w.scanned), w.order[w.scanned:min(w.scanned+pieceSize, len(w.order))]
			w.scan(p)
		}
		if p.unplanned {
			w.plan(p)
			w.scan(p)
		}
		for edges := p.edges; len(edges) > 0; edges = edges[min(edgeBatch, len(edges)):] {
			w.claim(edges[:min(edgeBatch, len(edges))], p)
		}
		w.count(p)
		w.scanned += len(p.objects)
	}
	if crew != nil {
		crew.dismiss()
	}
	w.settle(also)
}

// claim follows some edges of a piece.
func (w *Walk) claim(edges []edge, p *piece) {
	var sum uint8
	for i := range edges {
		sum += *at(w.marks, uint32(edges[i].to/2))
	}
	w.touched = sum
	for edges = w.claimPlain(edges); len(edges) > 0; edges = w.claimPlain(edges[1:]) {
		e := edges[0]
		if e.link == wholeObject {
			w.takeWhole(e.from, p)
			continue
		}
		l := &w.links[e.link]
		if l.mark == 0 {
			w.open(l)
		}
		if w.Follow(e.from, e.to, l.holder) {
			*l.slots++
		} else if h := w.HolderOf(e.to); w.Within(l.holder, h) {
			l.above = h
		}
	}
}

// claimPlain does what Follow does, and makes no call. It returns the edges from the
// first whose link is not open, or which may be a new crossing.
func (w *Walk) claimPlain(edges []edge) []edge {
	n, i := uint32(len(w.order)), 0
	for ; i < len(edges); i++ {
		e := &edges[i]
		l, mark := at(w.links, e.link), at(w.marks, uint32(e.to/2))
		if l.mark == 0 {
			break
		}
		if *mark != 0 {
			h := Holder(*mark) - 1
			if *mark == wideMark {
				h = *at(w.wide, uint32(e.to/2))
			}
			if h != l.holder && h != l.above && !w.shared.has(e.to) {
				break
			}
		} else if !w.YoungOnly || !w.InOld(e.to) {
			if *mark = l.mark; l.mark == wideMark {
				*at(w.wide, uint32(e.to/2)) = l.holder
			}
			*at(w.order, n), *at(w.parents, n), *at(w.queued, n) = e.to, e.from, l.mark
			if n++; l.field != 0 {
				*l.slots++
			}
		}
	}
	w.order, w.parents = w.order[:n], w.parents[:n]
	return edges[i:]
}

// takeWhole scans any object of a piece, and follows what it holds strongly: its
// fields, and its elements or statics.
func (w *Walk) takeWhole(i Index, p *piece) {
	r := w.order[i]
	sized := &p.sized[i-p.first]
	sized.words = uint32(w.SizeOf(r) / object.WordSize)
	plan, t := &w.plans[sized.plan], w.Types.Lookup(w.TypeOf(r))
	var skip uint32
	if w.isToldOf(r, t, plan) {
		skip = w.OnReference(i, t)
	}
	edges := w.whole[:0]
	for l := plan.self + 1; l <= plan.last; l++ {
		offset := w.links[l].offset
		if to := w.Load(r, uintptr(offset)); to != object.Null && offset != skip {
			edges = append(edges, edge{i, to, l})
		}
	}
	w.claim(edges, nil)
	_, run := w.Run(r, t)
	if t.HasTail() && len(run) > 0 && w.namer != nil {
		if statics := w.namer.StaticsOf(r, w.HolderOf(r)); statics != nil {
			w.followFields(i, run, statics, w.HolderOf(r))
			return
		}
	} else if t.ElemRefs && w.types[w.TypeOf(r)].stack {
		w.followFields(i, run, w.namer.LocalsOf(r), 0) // as a running frame's are, whatever the thread waits for
		return
	}
	for part := range slices.Chunk(run, edgeBatch) {
		w.claim(w.edgesTo(part, i, plan.self), nil)
	}
}

// edgesTo takes up to a batch of elements. It has no branch to mispredict in a sparse table.
func (w *Walk) edgesTo(elements []object.Ref, from Index, link uint32) []edge {
	n := uint32(0)
	for _, to := range elements {
		w.whole[n%edgeBatch] = edge{from, to, link}
		n += isSome(to)
	}
	return w.whole[:n]
}

// followFields puts each Field under a Holder. A value without one stays with its object's.
func (w *Walk) followFields(from Index, values []object.Ref, fields []Field, above Holder) {
	for n, to := range values {
		if to == object.Null {
			continue
		}
		h := w.HolderOf(w.order[from])
		if fields[n] != 0 {
			h = w.Under(above, fields[n])
		}
		if w.Follow(from, to, h) && w.holdings[h].Field == fields[n] {
			w.holdings[h].Slots++
		}
	}
}

func (w *Walk) isToldOf(r object.Ref, t *object.Type, p *plan) bool {
	return w.OnReference != nil && (t.Strength == object.Soft || t.Strength == object.Final || p.value != 0) &&
		w.Load(r, uintptr(p.referent)) != object.Null
}
