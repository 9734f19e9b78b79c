package world

import (
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
)

// Roots visits every strong root. With unloading, it leaves out the owners of
// unloadable types.
func (w *World) Roots(unloading bool, visit RootVisitor) {
	owners := w.Types.Owners()
	shapes := w.Types.Shapes()
	for id := range owners {
		if owners[id] != object.Null && !(unloading && shapes[id].Traits&object.Unloadable != 0) {
			visit(&owners[id], Root{Kind: RootStatic, Source: w.Types, Index: id})
		}
	}
	w.Runtime.Roots(visit)
	w.Globals.visit(visit)
	pending := w.Pending()
	visit(&pending, Root{Kind: RootVM, Source: rootName("pending references")})
	w.SwapPending(pending)
}

// Pending returns the head of the list of references that collections have
// given up. They are linked through their Discovered fields.
func (w *World) Pending() object.Ref { return object.Ref(w.pending.Load()) }

// SwapPending replaces the head of that list, and returns the old one.
func (w *World) SwapPending(head object.Ref) object.Ref {
	return object.Ref(w.pending.Swap(uint32(head)))
}

// WeakRoots visits every slot that keeps nothing alive. The visitor updates it,
// or stores Null.
func (w *World) WeakRoots(visit func(slot *object.Ref)) {
	w.Runtime.WeakRoots(visit)
	for _, t := range w.tables() {
		t.visitAll(visit)
	}
}

// YoungWeakRoots is WeakRoots for a minor collection: it may skip slots that
// have been seen to hold an object that no minor collection can move or free.
func (w *World) YoungWeakRoots(mortal func(object.Ref) bool, visit func(slot *object.Ref)) {
	w.Runtime.WeakRoots(visit)
	for _, t := range w.tables() {
		t.visitYoung(mortal, visit)
	}
}

// Keep makes the marking in progress, if there is one, reach an object that a
// running mutator has got by some other way than a strong reference.
func (w *World) Keep(r object.Ref) {
	if w.Marking {
		w.Collector.Barrier().Sink.Logged([]object.Ref{r}, nil)
	}
}

type rootName string

func (n rootName) RootName(int) string { return string(n) }

// Globals is a set of strong, named roots.
type Globals struct {
	mu  sync.Mutex
	all []*Global
}

// A Global is a root that any running mutator may use.
type Global struct {
	ref   object.Ref
	name  string
	set   *Globals
	index int // in set.all; -1 once released
}

// New adds a root.
func (s *Globals) New(r object.Ref, name string) *Global {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := &Global{ref: r, name: name, set: s, index: len(s.all)}
	s.all = append(s.all, g)
	return g
}

func (s *Globals) visit(visit RootVisitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, g := range s.all {
		visit(&g.ref, Root{Kind: RootHandle, Source: g})
	}
}

// Get returns the object.
func (g *Global) Get() object.Ref { return object.Ref(atomic.LoadUint32((*uint32)(&g.ref))) }

// Set replaces the object.
func (g *Global) Set(r object.Ref) { atomic.StoreUint32((*uint32)(&g.ref), uint32(r)) }

// RootName returns the name that the root was given.
func (g *Global) RootName(int) string { return g.name }

// Release ends the root, which then holds Null. It may be called from any
// goroutine, and more than once.
func (g *Global) Release() {
	s := g.set
	s.mu.Lock()
	defer s.mu.Unlock()
	if g.index < 0 {
		return
	}
	last := len(s.all) - 1
	s.all[last].index = g.index
	s.all[g.index], s.all[last] = s.all[last], nil
	s.all = s.all[:last]
	g.index = -1
	g.Set(object.Null)
}
