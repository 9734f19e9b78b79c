package live

import (
	"context"
	"os"
	"sync"

	"github.com/tenure/tenure/internal/platform/signals"
)

const notHeld = -1

// A Brake holds the program at each collection, and each pause of a G1 cycle, while it is engaged. The zero value is not engaged.
type Brake struct {
	mu         sync.Mutex
	engaged    bool
	collection int
	step       string
	resume     context.CancelFunc // nil unless the program is held
}

// Set engages the brake, or releases it and the program.
func (b *Brake) Set(engaged bool) {
	b.mu.Lock()
	b.engaged = engaged
	b.mu.Unlock()
	if !engaged {
		b.Next()
	}
}

// Next lets the program run to its next collection.
func (b *Brake) Next() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.resume != nil {
		b.resume()
		b.resume = nil
	}
}

// Engaged implements recorder.Brake.
func (b *Brake) Engaged() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.engaged
}

// Hold implements recorder.Brake. A signal to stop releases the brake, since its handler is Java code.
func (b *Brake) Hold(collection int, step string) {
	signalled := make(chan os.Signal, 1)
	for _, s := range signals.Terminations() {
		if !signals.Ignored(s) {
			signals.Catch(signalled, s)
		}
	}
	defer signals.Release(signalled)
	held, resume := context.WithCancel(context.Background())
	defer resume()
	b.mu.Lock()
	if b.engaged {
		b.collection, b.step, b.resume = collection, step, resume
	} else {
		resume()
	}
	b.mu.Unlock()
	select {
	case <-held.Done():
	case <-signalled:
		b.Set(false)
	}
}

// heldAt accepts a nil brake.
func (b *Brake) heldAt() (collection int, step string) {
	if b == nil {
		return notHeld, ""
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.resume == nil {
		return notHeld, ""
	}
	return b.collection, b.step
}
