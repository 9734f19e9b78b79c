package trace

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

// ZoneSize is the unit in which Zones describe a heap. Spaces and regions start on multiples of it.
const ZoneSize = object.WordSize << zoneShift

// zoneShift leaves 16 bits of a reference, so that no index needs a check.
const zoneShift = 16

// A Zone says how a part of the heap is treated when objects are copied. Old is the zero value.
type Zone uint8

// The flags of a zone.
const (
	// Young objects age when they are copied. References to them from elsewhere are
	// remembered, and those that they hold are not.
	Young Zone = 1 << iota
	// Condemned objects are copied if they are reached.
	Condemned
	// Tracked objects are not young, but references to them from old are remembered too.
	Tracked
	// Watched objects stay where they are, and a Copier reports whether it reached any.
	Watched
)

// Zones has a Zone for each ZoneSize bytes. Null's is 0.
type Zones [1 << (32 - zoneShift)]Zone

// NewZones maps a table. It returns nil if the group has failed.
func NewZones(tables *mem.Group) *Zones {
	if table := mem.Table[Zones](tables, 1); table != nil {
		return &table[0]
	}
	return nil
}

// Of returns an object's zone.
func (z *Zones) Of(r object.Ref) Zone { return z[r>>zoneShift] }

// At returns the zone of a position.
func (z *Zones) At(at uintptr) Zone { return z[uint16(at/ZoneSize)] }

// Set gives [lo, hi) a zone.
func (z *Zones) Set(lo, hi uintptr, zone Zone) {
	for ; lo < hi; lo += ZoneSize {
		z[lo/ZoneSize] = zone
	}
}
