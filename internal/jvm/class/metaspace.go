package class

import (
	"cmp"
	"math"
	"sync"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A Footprint is the metaspace that a class is charged: about what HotSpot's
// metadata for the same class file takes, so that the same limits suit both.
type Footprint struct{ Class, Other uint64 }

// FootprintOf returns the charge for a class file.
func FootprintOf(f *classfile.File) Footprint {
	const perClass, perPool, perConstant, perField, perMethod = 512, 192, 12, 12, 160
	other := perPool + perConstant*f.Pool.Len() + perField*len(f.Fields) + perMethod*len(f.Methods)
	for i := range f.Methods {
		other += len(f.Methods[i].Code.Bytes)
	}
	return Footprint{Class: uint64(perClass + 8*len(f.Methods)), Other: uint64(alignUp(uintptr(other), 8))}
}

// Footprint returns what c was charged.
func (c *Class) Footprint() Footprint { return c.footprint }

const (
	commitGranule    = 64 << 10
	reserveGranule   = 64 << 20
	defaultThreshold = 21 << 20
	defaultClassMax  = 1 << 30
	minExpansion     = 320 << 10
)

// Metaspace accounts for class metadata, against a threshold at which a full
// collection is due and against the limits.
type Metaspace struct {
	Limit, ClassLimit uint64 // Limit is math.MaxUint64 if there is none
	// Charged, if not nil, runs after each Charge, with no lock held. It is set before the first.
	Charged func()

	mu           sync.Mutex
	used         Footprint
	minThreshold uint64
	threshold    uint64
	shrinkShare  uint64 // percent of the excess that the next full collection gives back
}

// NewMetaspace takes the three flags' values; zero means the default.
func NewMetaspace(threshold, limit, classLimit uint64) *Metaspace {
	m := &Metaspace{Limit: cmp.Or(limit, math.MaxUint64), ClassLimit: cmp.Or(classLimit, defaultClassMax)}
	m.minThreshold = min(cmp.Or(threshold, defaultThreshold), m.Limit)
	m.threshold = m.minThreshold
	return m
}

func committed(used uint64) uint64 { return uint64(alignUp(uintptr(used), commitGranule)) }

func (f Footprint) committed() uint64 { return committed(f.Class) + committed(f.Other) }

// Charge adds f, or returns the OutOfMemoryError's message for the area that
// has no room. With expand it raises the threshold rather than stop at it.
func (m *Metaspace) Charge(f Footprint, expand bool) (fullArea string) {
	if m.Charged != nil {
		defer m.Charged()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	after := Footprint{m.used.Class + f.Class, m.used.Other + f.Other}
	total := after.committed()
	switch {
	case committed(after.Class) > m.ClassLimit:
		return "Compressed class space"
	case total > m.Limit, total > m.threshold && !expand:
		return "Metaspace"
	case total > m.threshold:
		m.threshold = min(total+minExpansion, m.Limit)
	}
	m.used = after
	return ""
}

// Refund takes back a charge.
func (m *Metaspace) Refund(f Footprint) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used = Footprint{m.used.Class - f.Class, m.used.Other - f.Other}
}

// MoveThreshold runs after a full collection. It keeps between 40% and 70% of
// the threshold free, and shrinks it in the same steps as the old generation.
func (m *Metaspace) MoveThreshold() {
	m.mu.Lock()
	defer m.mu.Unlock()
	used := m.used.committed()
	bound := func(usedPercent uint64) uint64 {
		return min(max(committed(used*100/usedPercent), m.minThreshold), m.Limit)
	}
	share := m.shrinkShare
	m.shrinkShare = 0
	if least := bound(60); m.threshold+minExpansion <= least {
		m.threshold = least
	} else if most := bound(30); m.threshold > most {
		if shrink := (m.threshold - most) / 100 * share &^ (commitGranule - 1); shrink >= minExpansion {
			m.threshold -= shrink
		}
		m.shrinkShare = min(max(4*share, 10), 100)
	}
}

// Threshold returns the committed size beyond which a full collection is due.
func (m *Metaspace) Threshold() uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.threshold
}

// Usage returns the current figures.
func (m *Metaspace) Usage() world.MetaspaceUsage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return world.MetaspaceUsage{
		Used: m.used.Class + m.used.Other, Committed: m.used.committed(),
		Reserved:  m.ClassLimit + uint64(alignUp(uintptr(m.used.Other), reserveGranule)),
		ClassUsed: m.used.Class, ClassCommitted: committed(m.used.Class), ClassReserved: m.ClassLimit,
	}
}
