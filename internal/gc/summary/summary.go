// Package summary boils a heap's events and figures down to the few that mean
// the same under every collector. The public packages hand these out.
package summary

import (
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
)

// An Event describes a collection that has ended. Sizes are in bytes.
type Event struct {
	ID            int    // numbers the collections from 0
	Full          bool   // it traced the whole heap in one pause
	Cause         string // as in the log, such as "Allocation Failure"
	Before, After uint64 // in use
	Committed     uint64
	Start         time.Time
	Pause         time.Duration // for how long it held the program up, in all
}

// A Listener is a [world.Listener] that is told of each [Event].
type Listener func(Event)

// Observe implements [world.Listener].
func (l Listener) Observe(e world.Event) {
	if c, ok := e.(world.CollectionEnded); ok {
		l(Event{
			ID: c.ID, Full: c.Full, Cause: c.Cause.String(), Start: c.Start, Pause: c.Pause,
			Before: c.Before.Used, After: c.After.Used, Committed: c.After.Committed,
		})
	}
}

// Stats are a heap's figures. Sizes are in bytes.
type Stats struct {
	Used, Committed, Max uint64
	Allocated            uint64 // ever
	Collections          uint64
	Pause                time.Duration // of all collections
}

// Of returns a heap's figures. Any goroutine may call it.
func Of(h *core.Heap) Stats {
	u := h.Usage()
	s := Stats{Used: u.Used, Committed: u.Committed, Max: u.Max, Allocated: h.AllocatedBytes()}
	for _, c := range u.Collectors {
		s.Collections += c.Count
		s.Pause += c.Time
	}
	return s
}
