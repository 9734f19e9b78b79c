package core

import (
	"slices"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Mutator is one thread's access to the heap. One goroutine drives it at a time.
type Mutator struct {
	// Cursor and Limit are the byte offsets, from the heap's base, of zeroed
	// memory. The owner may allocate by advancing Cursor up to Limit, and then
	// writes the type id and length before objects can next move.
	Cursor, Limit uintptr

	// Site is the mark word of new objects: their allocation site, shifted by SiteShift.
	Site uint64
	// Births, unless it is nil, must be told of each object that is taken from [Cursor, Limit).
	Births *world.Births

	memory  object.Memory
	barrier barrier.Barrier
	thread  world.Thread
	heap    *Heap
	buffer  buffer
	index   int    // in heap.mutators
	number  int    // counts the mutators ever attached
	pins    int    // guarded by heap.pins.mu
	hashes  uint64 // the state of the generator of identity hashes

	// Log belongs to the Snapshot and Coalescing barriers.
	Log barrier.Log
}

// Attach adds a mutator, in the blocked state.
func (h *Heap) Attach() *Mutator {
	m := h.newMutator()
	m.memory, m.barrier, m.heap = h.Memory(), h.Barrier(), h
	h.world.Join(&m.thread)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.attached++
	m.index, m.number, m.hashes = len(h.mutators), int(h.attached), h.attached<<40
	m.Log.Marking = h.marking
	h.mutators = append(h.mutators, m)
	return m
}

// Detach removes a running mutator for good.
func (m *Mutator) Detach() {
	m.retireBuffer()
	m.settleBirths()
	m.barrier.Flush(&m.Log)
	h := m.heap
	h.mu.Lock()
	h.detachedBytes += m.AllocatedBytes()
	last := len(h.mutators) - 1
	h.mutators[last].index = m.index
	h.mutators[m.index] = h.mutators[last]
	h.mutators = slices.Delete(h.mutators, last, last+1)
	h.mu.Unlock()
	m.thread.Leave()
}

// Block leaves the running state, so that pauses do not wait for the mutator.
func (m *Mutator) Block() { m.thread.Block() }

// Unblock enters the running state, after any pause in progress.
func (m *Mutator) Unblock() { m.thread.Unblock() }

// Poll stops here if a pause is requested.
func (m *Mutator) Poll() { m.thread.Poll() }

// PauseWanted reports whether another thread is waiting for this one to poll.
func (m *Mutator) PauseWanted() bool { return m.thread.PauseWanted() }

// Stopped runs work with every other mutator stopped. The work may allocate
// and collect.
func (m *Mutator) Stopped(work func()) {
	for !m.thread.TryStop(work) {
	}
}

// NamePause tells the log what the work of [Mutator.Stopped] is. The first name stands.
func (m *Mutator) NamePause(operation string) { m.thread.NamePause(operation) }

// Collect collects the whole heap, in a pause or, with some collectors and causes, in a cycle.
func (m *Mutator) Collect(cause world.Cause) {
	h := m.heap
	operation := h.world.Description.Operations.Requested
	forMetadata := cause == world.CauseMetadataThreshold || cause == world.CauseMetadataClearSoft || cause == world.CauseMetadataCycle
	if forMetadata {
		operation = "CollectForMetadataAllocation"
	}
	if cycler, ok := h.collector.(world.Cycler); ok && cycler.Awaits(cause) {
		m.finishCycle(cycler) // one that began earlier would keep what has died since
		defer m.finishCycle(cycler)
	}
	collect := func() { h.collector.Collect(cause) }
	if forMetadata { // a request depends on it
		m.collectUnpinned(operation, collect)
	} else {
		m.Stopped(func() { m.collect(operation, collect) })
	}
}

// collectUnpinned stops the world for a collector's work, and first waits out the pins of others.
func (m *Mutator) collectUnpinned(operation string, work func()) {
	for {
		pinned := false // and stays so in a closed heap, where a stop does no work
		m.Stopped(func() { pinned = !m.collect(operation, work) })
		if !pinned || !m.awaitUnpinned() {
			return
		}
	}
}

// finishCycle sees the cycle in progress, if there is one, through its two pauses.
func (m *Mutator) finishCycle(cycler world.Cycler) {
	for range 2 {
		m.Block()
		pause := cycler.Hurry()
		if m.Unblock(); pause != nil {
			m.Stopped(func() { m.collect(m.heap.world.Description.Operations.Step, pause) })
		}
	}
}

// interrupt implements World.Interrupt. Its mutator has no number, so that others' identity hashes do not depend on when it runs.
func (h *Heap) interrupt(operation string, pause func()) {
	h.closing.RLock()
	defer h.closing.RUnlock()
	m := &Mutator{heap: h}
	h.world.Join(&m.thread)
	defer m.thread.Leave()
	m.Unblock()
	m.collectUnpinned(operation, func() {
		h.finishing.Lock()
		defer h.finishing.Unlock()
		if !h.finished {
			pause()
		}
	})
}

// Verify checks the heap, and panics if it is damaged.
func (m *Mutator) Verify() {
	verify := func() { m.heap.world.Verify(world.VerifyStarted{ID: world.NoCollection}) }
	m.collectUnpinned("Verify", func() {
		if cycler, ok := m.heap.collector.(world.Cycler); ok {
			cycler.Exclusively(verify)
		} else {
			verify()
		}
	})
}

// collect runs a collector's work in a stopped world, unless objects are pinned. It reports whether it did.
func (m *Mutator) collect(operation string, work func()) bool {
	h := m.heap
	if m.NamePause(operation); h.pins.any() {
		return false
	}
	h.world.Freeze(func() {
		h.retireBuffers()
		h.eachMutator(func(m *Mutator) { m.barrier.Flush(&m.Log) })
		work()
		h.resizeBuffers()
		h.setMarking(h.world.Marking)
	})
	return true
}

func (h *Heap) eachMutator(visit func(*Mutator)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.mutators {
		visit(m)
	}
}

// setMarking switches the snapshot barrier, also for mutators that attach later.
func (h *Heap) setMarking(on bool) {
	h.mu.Lock()
	h.marking = on
	h.mu.Unlock()
	h.eachMutator(func(m *Mutator) { m.Log.Marking = on })
}

// TakePending empties the list of references that collections have given up,
// and returns its head. They are linked through their Discovered fields.
func (m *Mutator) TakePending() object.Ref { return m.heap.world.SwapPending(object.Null) }

// IdentityHash returns an object's positive 31-bit hash, choosing one at the
// first call. The nth mutator to attach always chooses the same series.
func (m *Mutator) IdentityHash(r object.Ref) int32 {
	word := m.memory.Mark(r)
	for hash := uint64(0); ; {
		mark := atomic.LoadUint64(word)
		if has := mark >> object.HashShift & object.HashMask; has != 0 {
			return int32(has)
		}
		for hash == 0 {
			hash = m.nextRandom() & object.HashMask
		}
		atomic.CompareAndSwapUint64(word, mark, mark|hash<<object.HashShift)
	}
}

// nextRandom is SplitMix64 (Steele, Lea and Flood 2014).
func (m *Mutator) nextRandom() uint64 {
	m.hashes += 0x9e3779b97f4a7c15
	z := (m.hashes ^ m.hashes>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
