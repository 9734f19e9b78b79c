package world

import "github.com/tenure/tenure/internal/gc/object"

// The sizes of a mutator's tables of births. Both are powers of two.
const (
	BirthCounters = 256
	BirthLog      = 1024
)

// Births is where one mutator of a watched heap notes what it allocates in its
// buffer, so that nobody has to walk that.
//
// An allocation in compiled code has a counter, which it shares with few others.
// If the counter's Key is that of the new object, it counts there. Any other object
// goes into the log, from which the Watcher counts it, and gives the counter its key.
// The log needs no test for room: it outlasts the mutator's window onto its buffer.
type Births struct {
	Counters [BirthCounters]BirthCounter
	Logged   uint32
	// Unsettled is the Watcher's note that a counter may not be zero.
	Unsettled bool
	Log       [BirthLog]Birth
}

// A BirthCounter counts the objects with one Key: their mark word, with [BirthKey] added.
type BirthCounter struct {
	Key, Objects uint64
	ArrayBytes   uint64 // instances add nothing, since their type has their size
}

// A Birth is an object that no counter took. Counter 0 is nobody's.
type Birth struct {
	Object  object.Ref
	Counter uint32
}

// BirthKey returns a type's part of a counter's key, which is never 0.
func BirthKey(id object.TypeID) int32 { return int32(id)<<object.HashShift | 1 }

// Note logs an object.
func (b *Births) Note(r object.Ref) {
	b.Log[b.Logged%BirthLog] = Birth{Object: r}
	b.Logged++
}
