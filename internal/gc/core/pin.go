package core

import (
	"sync"

	"github.com/tenure/tenure/internal/gc/world"
)

// pins counts those who need every object to stay where it is, as HotSpot's GCLocker does. Meanwhile the
// world can be stopped, but not collected: a request for memory that needs a collection waits, and any other is left out.
type pins struct {
	mu       sync.Mutex
	held     int
	released chan struct{} // not nil while a collection waits
}

// Pin keeps every object in place until unpin is called, from any goroutine. It returns nil if a
// collection is waiting for earlier pins. A mutator that needs a collection while it has a pin runs out of memory.
func (m *Mutator) Pin() (unpin func()) {
	if motion := m.heap.world.Description.Motion; motion == world.Stays || motion == world.Never {
		return func() {}
	}
	p := &m.heap.pins
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.released != nil && m.pins == 0 {
		return nil
	}
	p.held++
	m.pins++
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		m.pins--
		if p.held--; p.held == 0 && p.released != nil {
			close(p.released)
			p.released = nil
		}
	}
}

func (p *pins) any() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.held > 0
}

// awaitUnpinned blocks until the pins that there are have gone. It reports false if they would wait for the mutator itself.
func (m *Mutator) awaitUnpinned() bool {
	p := &m.heap.pins
	p.mu.Lock()
	own := m.pins > 0 || m.HasStopped()
	if !own && p.held > 0 && p.released == nil {
		p.released = make(chan struct{})
	}
	released := p.released
	p.mu.Unlock()
	if !own && released != nil {
		m.Block()
		select {
		case <-released:
		case <-m.heap.closed:
		}
		m.Unblock()
	}
	return !own
}
