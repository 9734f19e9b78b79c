package recording

import "time"

// The facts that some GC logs lack, besides those that all do.
const (
	Clock  Fact = "clock"  // when each collection ran
	Pauses Fact = "pauses" // how long each held the program up
	Rates  Fact = "rates"  // the bytes allocated between collections
	// Generations is what young and old held. Without it, the only space is the whole heap.
	Generations Fact = "generations"
)

// Unknown is the word for a collection, or for bytes in old, where a log does not tell which rule applied.
const Unknown = "unknown"

// The names in [Collection.Figures] that only a log has.
const (
	HumongousRegions = "humongousRegions" // after the collection
	HumongousUnused  = "humongousUnused"  // the bytes that their objects leave of them
)

// Logged is what a GC log tells of a collection in place of tallies.
type Logged struct {
	// Allocated is the bytes born in the Interval before it, which is 0 if that is not known.
	Allocated uint64
	Interval  time.Duration
	Arrivals  []Arrival
	// Live is the heap's use once old has been cleared of its dead, or 0 if it has not been.
	Live uint64
	// Unsplit says that the log gives only totals here, so that the spaces' shares are no figures.
	Unsplit bool
}

// An Arrival is bytes that reached old by one rule, in a collection or since the one before.
type Arrival struct {
	Word      string
	Bytes     uint64
	Born      bool // they skipped eden
	Threshold int  // for tenuring, if the word is about age
}

// A Log is what a GC log tells of a run, besides its collections.
type Log struct {
	From, To time.Duration // the part of the run that it covers
	Last     []Arrival     // after the last collection
	Errors   []OutOfMemory // the first that the program printed among its lines
	Unread   int           // the lines that were not understood
	Classic  bool          // it is in the form of JDK 8
	// Earlier is the runs before this one in the same files.
	Earlier []*Recording
}
