package world

import (
	"time"

	"github.com/tenure/tenure/internal/gc/object"
)

// A Watcher sees the objects themselves, where a Listener sees only totals. It
// reads the heap and never changes it. Positions are byte offsets from the base.
type Watcher interface {
	// Born reports new objects that lie end to end, and must empty the log of them.
	// Mutators call it, Settle and BornAlone concurrently, each with its own number.
	Born(mutator int, lo, hi uintptr, b *Births)
	// Settle must empty the counters too.
	Settle(mutator int, b *Births)
	// BornAlone reports an object outside any buffer, before its header is written.
	BornAlone(mutator int, at uintptr, r Request)
	// WantsLook is asked whenever an allocation leaves the fast path. If so, Look
	// follows with the world stopped, unless another thread has just stopped it.
	WantsLook() bool
	Look()
	// Cleared reports a referent that a collection is about to give up.
	Cleared(strength object.Strength, referent object.Ref)
	// Surveyed comes just before CollectionEnded, if the collector has a survey.
	Surveyed(Survey)
	// Spent returns how long the watcher worked during a pause. It is asked once of each, in order.
	Spent(from, to time.Time) time.Duration
}

// A Survey says where the objects lie that a collection kept.
type Survey struct {
	// Whole says that they are all that the heap holds, and AllYoung that they
	// are all outside old. After a failed promotion neither is so.
	Whole, AllYoung bool
	// Threshold is the age from which a minor collection promoted. A promoted
	// object keeps its age, so a younger one overflowed the survivor space.
	Threshold int
	// Adaptive says that the threshold moves by the costs of the collections, and not by the ages of the survivors.
	Adaptive bool
	// Each visits runs of objects that lie end to end. Fillers may be among them.
	Each func(visit func(lo, hi uintptr, p Place))
	// Emptied, if not nil, visits the ranges whose objects have all died or are among Each.
	// Without it, AllYoung means that those are eden and the survivor spaces.
	Emptied func(visit func(lo, hi uintptr))
	// Keeps stands in for Each after a cycle, whose black memory cannot be walked.
	Keeps func(object.Ref) bool
	// Count returns an object's reference count, if the collector keeps any.
	Count func(object.Ref) uint8
}

// Place says where a collection left an object.
type Place uint8

// The places.
const (
	Stayed   Place = iota // in old, or in a heap without generations
	Young                 // outside old
	Promoted              // newly in old
	Moved                 // from one part of old to another, in a collection that does not cover all of old
	Stranded              // young, but there was nowhere to copy it, so its region has become old
)
