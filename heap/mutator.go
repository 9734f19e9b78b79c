package heap

import (
	"slices"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Mutator is one goroutine's access to a heap. A collection waits until every
// other mutator is at a safepoint, so a mutator that does not allocate must Poll,
// one that waits must do so in Blocking, and a goroutine must not run two.
type Mutator struct {
	raw    *core.Mutator
	memory object.Memory
	stamp  uint32
	state  state
	usable *Heap // heap, or nil unless it is running
	heap   *Heap
	stack  []object.Ref
}

// NewMutator adds a mutator.
func (h *Heap) NewMutator() *Mutator {
	m := &Mutator{heap: h}
	h.whileOpen(func() {
		m.raw, m.memory = h.raw.Attach(), h.raw.Memory()
		h.mutators.Store(new(append(slices.Clip(*h.mutators.Load()), m)))
	})
	m.raw.Unblock()
	m.resume()
	return m
}

// Close drops the mutator's stack, and lets collections go on without it.
func (m *Mutator) Close() {
	if m.state == closed {
		return
	}
	m.mustRun()
	m.disable(closed)
	m.stack = nil
	m.raw.Detach()
	m.heap.mu.Lock()
	defer m.heap.mu.Unlock()
	m.heap.mutators.Store(new(slices.DeleteFunc(slices.Clone(*m.heap.mutators.Load()), func(other *Mutator) bool { return other == m })))
}

// resume follows every safepoint.
func (m *Mutator) resume() {
	if m.stamp == m.heap.stamp {
		return
	}
	m.state, m.stamp, m.usable = running, m.heap.stamp, m.heap
	// The list of weak references that were cleared is a root, until it is taken apart.
	for r := m.raw.TakePending(); r != object.Null; {
		r = m.raw.Swap(r, weakDiscovered, object.Null)
	}
}

// Poll is a safepoint, and otherwise does nothing.
func (m *Mutator) Poll() {
	m.mustRun()
	m.raw.Poll()
	m.resume()
}

// Blocking runs f, which must not use the mutator, while others may collect.
func (m *Mutator) Blocking(f func()) {
	m.mustRun()
	m.disable(blocking)
	m.raw.Block()
	defer func() {
		if m.state != closed {
			m.raw.Unblock()
			m.resume()
		}
	}()
	f()
}

// Collect runs a full collection.
func (m *Mutator) Collect() {
	m.mustRun()
	m.raw.Collect(world.CauseExplicit)
	m.resume()
}

// Push puts a reference on the mutator's stack, whose entries are roots, and
// returns its index for [Mutator.At].
func (m *Mutator) Push(r Ref) int {
	m.stack = append(m.stack, m.value(r))
	return len(m.stack) - 1
}

// Pop removes the stack's top entry and returns it.
func (m *Mutator) Pop() Ref {
	top := len(m.stack) - 1
	r := m.At(top)
	m.stack = m.stack[:top]
	return r
}

// At returns an entry of the stack, counting from the bottom.
func (m *Mutator) At(i int) Ref {
	if m.state != running || uint(i) >= uint(len(m.stack)) {
		m.badEntry(i)
	}
	return m.ref(m.stack[i])
}

// SetAt replaces an entry of the stack.
func (m *Mutator) SetAt(i int, r Ref) {
	m.At(i)
	m.stack[i] = m.value(r)
}

// Depth returns the number of entries on the stack.
func (m *Mutator) Depth() int { return len(m.stack) }

// Truncate pops entries until depth are left.
func (m *Mutator) Truncate(depth int) {
	if m.state != running || uint(depth) > uint(len(m.stack)) {
		m.badEntry(depth)
	}
	m.stack = m.stack[:depth]
}

func (m *Mutator) badEntry(i int) {
	m.mustRun()
	panic(misuse(WrongIndex, "entry %d of a stack that has %d", i, len(m.stack)))
}

// A Handle is a root that lasts until it is released, and that any mutator of
// its heap may use.
type Handle struct {
	heap     *Heap
	root     *world.Global
	released atomic.Bool
}

// NewHandle returns a handle that holds r.
func (m *Mutator) NewHandle(r Ref) *Handle {
	return &Handle{heap: m.heap, root: m.heap.raw.NewGlobal(m.value(r), "a handle")}
}

// Get returns what a handle holds.
func (m *Mutator) Get(h *Handle) Ref { return m.ref(m.rootOf(h).Get()) }

// Set changes what a handle holds.
func (m *Mutator) Set(h *Handle, r Ref) { m.rootOf(h).Set(m.value(r)) }

// Release ends the handle. Any goroutine may call it, more than once.
func (h *Handle) Release() {
	h.released.Store(true)
	h.root.Release()
}

func (m *Mutator) rootOf(h *Handle) *world.Global {
	m.mustRun()
	switch {
	case h == nil || h.released.Load():
		panic(misuse(WrongState, "the handle is nil or released"))
	case h.heap != m.heap:
		panic(misuse(WrongHeap, "the handle belongs to another heap"))
	}
	return h.root
}
