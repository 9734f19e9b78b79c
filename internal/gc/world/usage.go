package world

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// MemoryUsage measures a heap or one of its pools, in bytes.
type MemoryUsage struct{ Initial, Used, Committed, Max uint64 }

// NoMax is the Max of a pool that has no limit of its own. Java reads it as -1.
const NoMax = math.MaxUint64

// Usage is a snapshot of the heap. Committed and Max are Java's totalMemory
// and maxMemory: they leave out the empty survivor space.
type Usage struct {
	Initial, Used, Committed, Max uint64

	// A collector lists the same ones, in the same order, every time. No two have the same role.
	Pools      []PoolUsage
	Collectors []CollectorUsage
}

// A PoolRole says what a pool is for, whatever its collector calls it.
type PoolRole uint8

// The roles of pools.
const (
	OutsidePool PoolRole = iota // memory of the runtime's, which no Usage lists
	EdenPool
	SurvivorPool // only the occupied survivor space is measured
	OldPool
	WholePool // a heap without generations
)

// String returns the name by which recordings know a pool.
func (r PoolRole) String() string {
	return [...]string{"outside", "eden", "survivor", "old", "heap"}[r]
}

// Young reports whether every young collection empties a pool of this role.
func (r PoolRole) Young() bool { return r == EdenPool || r == SurvivorPool }

// A CollectorRole says which collections a CollectorUsage totals.
type CollectorRole uint8

// The roles of collectors.
const (
	YoungCollector CollectorRole = iota + 1
	FullCollector
	CountCollector // see KindCount
	CycleCollector // see KindCycle
	StepCollector  // see KindStep; it has no bean
)

// Has reports whether a pool has this role.
func (u Usage) Has(role PoolRole) bool {
	return slices.ContainsFunc(u.Pools, func(p PoolUsage) bool { return p.Role == role })
}

// Pool returns the pool that has a role, or one of no size.
func (u Usage) Pool(role PoolRole) PoolUsage {
	for _, p := range u.Pools {
		if p.Role == role {
			return p
		}
	}
	return PoolUsage{Role: role}
}

// Collector returns the totals that have a role, or zeros.
func (u Usage) Collector(role CollectorRole) CollectorUsage {
	if i := u.indexOf(role); i >= 0 {
		return u.Collectors[i]
	}
	return CollectorUsage{Role: role}
}

func (u Usage) indexOf(role CollectorRole) int {
	return slices.IndexFunc(u.Collectors, func(c CollectorUsage) bool { return c.Role == role })
}

// PoolUsage describes a part of the heap, named as its management bean is.
type PoolUsage struct {
	Name string
	Role PoolRole
	MemoryUsage
	Spare           uint64 // the capacity of the empty survivor space
	Peak            MemoryUsage
	AfterCollection MemoryUsage // after the last collection that covered the pool
}

// CollectorUsage totals one kind of collection, named as its management bean is.
type CollectorUsage struct {
	Name  string
	Role  CollectorRole
	Pools []int // the indexes of the pools that it collects
	Count uint64
	Time  time.Duration
}

// A Change is some memory's use and capacity before and after a collection.
type Change struct{ UsedBefore, CapacityBefore, Used, Capacity uint64 }

// String has the form of HotSpot's log.
func (c Change) String() string {
	return fmt.Sprintf("%dK(%dK)->%dK(%dK)", c.UsedBefore>>10, c.CapacityBefore>>10, c.Used>>10, c.Capacity>>10)
}

// Of returns the change in the sum of some pools.
func (e HeapChanged) Of(roles ...PoolRole) (c Change) {
	for _, role := range roles {
		before, after := e.Before.Pool(role), e.After.Pool(role)
		c = Change{c.UsedBefore + before.Used, c.CapacityBefore + before.Committed, c.Used + after.Used, c.Capacity + after.Committed}
	}
	return c
}

// MetaspaceUsage is the runtime's account of its class metadata, in bytes. The
// first three figures include the last three.
type MetaspaceUsage struct {
	Used, Committed, Reserved                uint64
	ClassUsed, ClassCommitted, ClassReserved uint64
}

// Extent gives the addresses of a space: objects lie in [Bottom, Top), and its
// capacity ends at End.
type Extent struct {
	Name             string
	Role             PoolRole // of its pool, whose occupied space is listed first
	Bottom, Top, End uint64

	// Of a region:
	Garbage uint64 // the dead bytes that the last marking found
	Chosen  bool   // the collection in progress empties it
}

// The names of regions, besides those of the roles. A humongous object's regions are one extent.
const (
	FreeRegion      = "free"
	HumongousRegion = "humongous"
)

// Generation is a reservation, which ends at the address Limit, and its spaces.
type Generation struct {
	Bottom, End, Limit uint64
	Spaces             []Extent
}
