package world

import "time"

// MemoryUsage measures a heap or one of its pools, in bytes.
type MemoryUsage struct{ Initial, Used, Committed, Max uint64 }

// Usage is a snapshot of the heap. Committed and Max are Java's totalMemory
// and maxMemory: they leave out the empty survivor space.
type Usage struct {
	Initial, Used, Committed, Max uint64

	Pools      []PoolUsage      // see EdenPool
	Collectors []CollectorUsage // see YoungCollector
}

// The generational collector's indexes into Usage.Pools.
const (
	EdenPool     = iota
	SurvivorPool // the occupied survivor space
	OldPool
)

// The generational collector's indexes into Usage.Collectors.
const (
	YoungCollector = iota
	FullCollector
)

// PoolUsage describes a part of the heap, named as its management bean is.
type PoolUsage struct {
	Name string
	MemoryUsage
	Peak            MemoryUsage
	AfterCollection MemoryUsage // after the last collection that covered the pool
}

// CollectorUsage totals one kind of collection, named as its management bean is.
type CollectorUsage struct {
	Name  string
	Pools []int // the indexes of the pools that it collects
	Count uint64
	Time  time.Duration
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
	Bottom, Top, End uint64
}

// Generation is a reservation, which ends at the address Limit, and its spaces.
// The young one lists eden, from and to; the old one has a single space.
type Generation struct {
	Bottom, End, Limit uint64
	Spaces             []Extent
}
