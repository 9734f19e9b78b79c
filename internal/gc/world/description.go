package world

// A Description is all that code outside a collector knows of it. Each
// collector's package supplies its own, and package core lists them.
type Description struct {
	Name  string // as in -XX:Collector and in recordings
	Title string // as in "Using Serial"

	// Flag, such as "UseSerialGC", chooses the collector of HotSpot that this one is, if any.
	Flag string
	// StandsInFor has the flags of those that it is merely the nearest to. Another
	// collector's Flag wins over these.
	StandsInFor []string
	// Succeeds has the removed options, written whole, for which it is the successor.
	Succeeds []string

	// Generational says that it has a use for NewSize, MaxNewSize and OldSize, which are otherwise dropped.
	Generational bool
	// HalfIdle says that objects get only half of the heap, so that a fair comparison doubles it.
	HalfIdle bool
	// Regions says that the heap is cut into equal regions, each an Extent, and that
	// a cycle can unload classes while young collections go on.
	Regions bool
	// CopiesInParallel says that young collections too have several workers.
	CopiesInParallel bool
	// LimitsOverhead says that it may fail a request because collections take too much of the time.
	LimitsOverhead bool
	// ServerDefault says that java chooses it on a machine with two processors and about 2G of memory.
	ServerDefault bool
	Motion        Motion

	Dialect    Dialect
	Operations Operations
	// Policy is its name in the counter file, if that is not its Title.
	Policy string
	// CycleCounters says that the counter file has jstat's third collector, CGC, even if it stays at 0.
	CycleCounters bool

	// Settle, if not nil, gives the flags that were left out the collector's own defaults, before any is checked.
	Settle func(*Config) error
	// New reserves the heap, whose size the world's Config has resolved.
	New func(*World) (Collector, error)
}

// Adaptive reports whether a policy sizes its spaces, and sets its tenuring threshold, by what collections cost.
func (d Description) Adaptive() bool { return d.CopiesInParallel && !d.Regions }

// Operations are the names of a collector's pauses in the safepoint log. Those left out are Serial's.
type Operations struct{ ForAllocation, Requested, Step string }

// Motion says what a full collection does with the survivors.
type Motion string

// The motions.
const (
	Stays  Motion = "stays"
	Slides Motion = "slides" // to one end, in their order
	Flips  Motion = "flips"  // to the other half
	Never  Motion = "never"  // there is no collection
)

// A Dialect words the lines in which collectors' logs differ. It reads nothing
// but the event, and prints one line with each call of printf.
type Dialect interface {
	// Change says what a collection did to the pools, unless the collector has said so itself.
	Change(e HeapChanged, printf Printf)
	// Layout says where the spaces lie, at the exit and for the JDK's tools.
	Layout(e Finished, printf Printf)
}

// Printf prints a line.
type Printf func(format string, args ...any)

// Constructor adapts a collector's own constructor to Description.New.
func Constructor[C Collector](build func(*World) (C, error)) func(*World) (Collector, error) {
	return func(w *World) (Collector, error) { return build(w) }
}
