package recording

// The kinds of [Excess].
const (
	// Outside the heap, at the size that it has on HotSpot.
	ZipStreams    = "zip"    // Deflaters and Inflaters that have not been ended
	DirectBuffers = "direct" // those that own their memory
	MappedBuffers = "mapped"
	ThreadStacks  = "stack"  // as reserved
	UnsafeBlocks  = "unsafe" // from Unsafe.allocateMemory, other than for a direct buffer

	// In the heap.
	Copies    = "copies" // objects equal to an earlier one of their line; only at the end and at an OutOfMemoryError
	SpareRoom = "spare"  // the unused part of collections and builders that are mostly empty
)

// The recorder looks for an excess only where its tallies allow one line this much.
const (
	LeastOutside = 32 << 20
	LeastBlocks  = 32 // of memory outside the heap
	LeastCopies  = 16
	LeastWaste   = 4 << 20
	WasteShare   = 4 // and a quarter of all that is alive
	// FullShare says what is mostly empty: under a quarter is in use.
	FullShare = 4
)

// An Excess is memory that the heap's figures hide, or that serves nothing: that of
// one kind, line and class, in one holding.
type Excess struct {
	Kind  string `json:"kind"`
	Site  int    `json:"site"`            // for spare room, where the array was allocated
	Class string `json:"class,omitempty"` // of the owners, the copies or the collections
	// Holding is the index of the one that has those. It is 0 for a block that has
	// no owner, and for owners that are Unreachable, and wait for a collection.
	Holding     int  `json:"holding,omitempty"`
	Unreachable bool `json:"unreachable,omitempty"`
	Amount
	Used    uint64 `json:"used,omitempty"`    // the bytes in use beside the spare room
	AtLeast bool   `json:"atLeast,omitempty"` // there were too many different values to remember all
	Path    *Path  `json:"path,omitempty"`    // to one of them, in the largest excess of its kind and line
	// Example is the value of one of the copies, if that was asked of a dump. It is never written.
	Example string `json:"-"`
}

// Bytes returns all that an account divides.
func (a *Account) Bytes() (sum uint64) {
	for _, h := range a.Holdings {
		sum += h.Bytes
	}
	return sum
}
