package trace

import (
	"sync"
	"sync/atomic"
)

// spins is a few tens of microseconds of polling: about as long as a piece takes.
const spins = 100000

// progress lets workers wait for each other's flags. A wait is nearly always
// short, so it spins first. If the flag's owner has lost its processor, spinning
// on would only keep it away, so the waiter then sleeps.
type progress struct {
	sleepers atomic.Int32
	mu       sync.Mutex
	changed  sync.Cond
}

func (p *progress) init() { p.changed.L = &p.mu }

func (p *progress) set(flag *uint32) {
	atomic.StoreUint32(flag, 1)
	if p.sleepers.Load() > 0 {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.changed.Broadcast()
	}
}

func (p *progress) await(flag *uint32) {
	for range spins {
		if atomic.LoadUint32(flag) != 0 {
			return
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sleepers.Add(1)
	defer p.sleepers.Add(-1)
	for atomic.LoadUint32(flag) == 0 {
		p.changed.Wait()
	}
}
