package class

import (
	"cmp"
	"math"
	"sync"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Footprint is the metaspace that a class is charged: about what HotSpot's
// metadata for the same class file takes, so that the same limits suit both.
type Footprint struct{ Class, Other uint64 }

// Footprint returns the charge for the class.
func (d *Definition) Footprint() Footprint {
	if d.Archived {
		return Footprint{}
	}
	f := d.File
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
	commitGranule  = 64 << 10
	classGranule   = 16 << 20
	reserveGranule = 64 << 20
)

// MetaspaceConfig holds metaspace's settings under the names of HotSpot's flags. Start from [DefaultMetaspace].
type MetaspaceConfig struct {
	MetaspaceSize, MaxMetaspaceSize, CompressedClassSpaceSize uint64
	MinMetaspaceFreeRatio, MaxMetaspaceFreeRatio              uint64
	MinMetaspaceExpansion, MaxMetaspaceExpansion              uint64
}

// DefaultMetaspace returns HotSpot's defaults.
func DefaultMetaspace() MetaspaceConfig {
	return MetaspaceConfig{
		MetaspaceSize: 21 << 20, MaxMetaspaceSize: math.MaxUint64, CompressedClassSpaceSize: 1 << 30,
		MinMetaspaceFreeRatio: 40, MaxMetaspaceFreeRatio: 70, MinMetaspaceExpansion: 320 << 10, MaxMetaspaceExpansion: 5312 << 10,
	}
}

// Settle aligns the sizes, and keeps them within the limit, as HotSpot does.
func (c *MetaspaceConfig) Settle() {
	c.MaxMetaspaceSize = max(c.MaxMetaspaceSize, commitGranule)
	c.CompressedClassSpaceSize = mem.AlignUp(min(c.CompressedClassSpaceSize, c.MaxMetaspaceSize/5*4), classGranule)
	c.MetaspaceSize = min(c.MetaspaceSize, c.MaxMetaspaceSize)
	for _, size := range []*uint64{&c.MetaspaceSize, &c.MinMetaspaceExpansion, &c.MaxMetaspaceExpansion} {
		*size = max(mem.AlignDown(*size, commitGranule), commitGranule)
	}
}

// Metaspace accounts for class metadata, against a threshold at which a full
// collection is due and against the limits.
type Metaspace struct {
	Limit, ClassLimit uint64 // Limit is math.MaxUint64 if there is none
	// Charged, if not nil, runs after each Charge, with no lock held. It is set before the first.
	Charged func()

	cfg MetaspaceConfig

	mu          sync.Mutex
	used        Footprint
	threshold   uint64
	shrinkShare uint64 // percent of the excess that the next full collection gives back
}

// NewMetaspace takes the default settings for the zero value.
func NewMetaspace(cfg MetaspaceConfig) *Metaspace {
	cfg = cmp.Or(cfg, DefaultMetaspace())
	cfg.Settle()
	return &Metaspace{Limit: cfg.MaxMetaspaceSize, ClassLimit: cfg.CompressedClassSpaceSize, cfg: cfg, threshold: cfg.MetaspaceSize}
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
		m.threshold = max(m.threshold+min(m.expansion(f), m.Limit-m.threshold), total)
	}
	m.used = after
	return ""
}

// expansion is how far the threshold rises for a charge that it is in the way of.
func (m *Metaspace) expansion(f Footprint) uint64 {
	switch size := committed(f.Class + f.Other); {
	case size <= m.cfg.MinMetaspaceExpansion:
		return m.cfg.MinMetaspaceExpansion
	case size <= m.cfg.MaxMetaspaceExpansion:
		return m.cfg.MaxMetaspaceExpansion
	default:
		return size + m.cfg.MinMetaspaceExpansion
	}
}

// Refund takes back a charge.
func (m *Metaspace) Refund(f Footprint) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used = Footprint{m.used.Class - f.Class, m.used.Other - f.Other}
}

// MoveThreshold runs after a full collection. It keeps the free share of the
// threshold between the two ratios, and shrinks it in the same steps as the old generation.
func (m *Metaspace) MoveThreshold() {
	m.mu.Lock()
	defer m.mu.Unlock()
	used := m.used.committed()
	bound := func(percentFree uint64) uint64 {
		if percentFree == 100 {
			return m.Limit
		}
		return min(max(committed(used*100/(100-percentFree)), m.cfg.MetaspaceSize), m.Limit)
	}
	share, step := m.shrinkShare, m.cfg.MinMetaspaceExpansion
	m.shrinkShare = 0
	if least := bound(m.cfg.MinMetaspaceFreeRatio); m.threshold < least {
		if least-m.threshold >= step {
			m.threshold = least
		}
	} else if most := bound(m.cfg.MaxMetaspaceFreeRatio); m.threshold > most {
		if shrink := (m.threshold - most) / 100 * share &^ (commitGranule - 1); shrink >= step {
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
