package perfdata

import (
	"sync"
	"time"
	"unsafe"

	"github.com/tenure/tenure/internal/platform/mem"
)

// A mirror is the file's content in memory, for a program that reads its own counters.
// It is fresh after each collection too, since such a program compares it with the beans.
type mirror struct {
	mu     sync.Mutex
	memory []byte // nil until it is asked for; never unmapped
	fixed  int
	sample image
}

// Memory implements [vm.Counters].
func (c *Counters) Memory() ([]byte, error) {
	m := &c.mirror
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.memory == nil {
		file, fixed := c.first()
		region, err := mem.Allocate(uintptr(len(file)))
		if err != nil {
			return nil, err
		}
		file[readyOffset] = 1
		m.memory, m.fixed = unsafe.Slice((*byte)(region.Base()), len(file)), fixed
		copy(m.memory, file)
		go c.keepMirrorFresh()
	}
	return m.memory, nil
}

func (c *Counters) keepMirrorFresh() {
	ticker := time.NewTicker(samplingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-c.vm.Done():
			return
		case <-ticker.C:
			c.refreshMirror()
		}
	}
}

func (c *Counters) refreshMirror() {
	m := &c.mirror
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.memory != nil {
		m.sample.reset()
		c.sample(&m.sample)
		copy(m.memory[m.fixed:], m.sample.data[headerSize:])
	}
}
