package vm

import (
	"sync"
	"time"
)

// processorCount remembers the count for a while: the system's may change, but takes
// several files to find, and some programs ask for every task.
type processorCount struct {
	mu    sync.Mutex
	count int
	until time.Duration
}

// Processors is Runtime.availableProcessors.
func (vm *VM) Processors() int {
	const fresh = 100 * time.Millisecond
	c := State[processorCount](vm)
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := vm.uptime(); now >= c.until {
		c.count, c.until = vm.config.Heap.Processors(), now+fresh
	}
	return c.count
}
