package world

import (
	"time"

	"github.com/tenure/tenure/internal/gc/object"
)

// An Event is one of this file's structs, passed by value. Sizes are in bytes,
// and ID numbers the collections from 0.
//
// A minor collection publishes CollectionStarted, GuaranteeChecked, then
// ReferencesProcessed and either AgesComputed or PromotionFailed if it went
// ahead, then FullChosen or HeapChanged, and CollectionEnded. A full one
// publishes CollectionStarted, its phases, any Resized, HeapChanged and
// CollectionEnded.
type Event interface{ event() }

// A Listener observes events, one at a time, on the goroutine that caused them
// and mostly with the world stopped. It may read the heap's Usage, but must not
// allocate in the heap or wait for a mutator.
type Listener interface{ Observe(Event) }

// Cause says who asked for a collection.
type Cause uint8

// The causes.
const (
	CauseAllocationFailure Cause = iota
	CauseExplicit
	CauseMetadataThreshold
	CauseMetadataClearSoft // clears every soft reference
	CauseDiagnosticCommand
	CauseHeapInspection
	CauseHeapDump
	CauseStress
)

// String returns the cause as HotSpot logs it.
func (c Cause) String() string {
	return [...]string{
		"Allocation Failure", "System.gc()", "Metadata GC Threshold", "Metadata GC Clear Soft References",
		"Diagnostic Command", "Heap Inspection Initiated GC", "Heap Dump Initiated GC", "Stress",
	}[c]
}

// Reason names the rule of the policy behind a decision.
type Reason string

// Why a collection ran.
const (
	ReasonRequested        Reason = "requested" // see the Cause
	ReasonEdenFull         Reason = "eden-full"
	ReasonGuaranteeRefused Reason = "guarantee-refused"
	ReasonPromotionFailed  Reason = "promotion-failed"
	ReasonOldFull          Reason = "old-full"
	ReasonLastResort       Reason = "last-resort"
)

// Why an object was allocated in old.
const (
	ReasonPretenured     Reason = "pretenured"
	ReasonLargerThanEden Reason = "larger-than-eden"
	ReasonNoRoomInEden   Reason = "no-room-in-eden"
)

// A Request is an allocation. Its Size is 0 when there is none.
type Request struct {
	Type   object.TypeID
	Size   uint64
	Site   uint32
	Length int32 // of a new array
}

// Warning says that a setting was overridden. It comes before Initialized.
type Warning struct{ Text string }

// Initialized describes a new heap and its machine.
type Initialized struct {
	Collector                                 string // as in "Using Serial"
	CPUs, AvailableCPUs                       int
	Memory                                    uint64
	MinCapacity, InitialCapacity, MaxCapacity uint64
}

// CollectionStarted opens a collection.
type CollectionStarted struct {
	ID         int
	Full       bool
	Cause      Cause
	Reason     Reason
	LastResort bool // only an out-of-memory error can follow if this one fails
	Request    Request
	Before     Usage
}

// GuaranteeChecked decides whether a minor collection goes ahead: the to-space
// must be empty, and Available at least the lesser of YoungUsed and Estimate.
type GuaranteeChecked struct {
	ID                             int
	Holds, ToSpaceEmpty            bool
	Available, YoungUsed, Estimate uint64
}

// AgesComputed gives the survivors by age, and the threshold that they set for
// the next minor collection.
type AgesComputed struct {
	ID                      int
	Bytes                   [object.MaxAge + 1]uint64
	DesiredSurvivorSize     uint64
	Threshold, MaxThreshold int
	Promoted                uint64
}

// PromotionFailed names the first object that fitted nowhere.
type PromotionFailed struct {
	ID     int
	Object Request
}

// FullChosen says why an allocation needs a full collection, which comes next.
// ReasonOldFull means that the request is pretenured or exceeds EdenFree, that
// OldFree is under MinOldFree, or that old has grown by OldGrowth.
type FullChosen struct {
	Reason                                   Reason
	Request                                  Request
	Pretenured                               bool
	EdenFree, OldFree, MinOldFree, OldGrowth uint64
}

// PhaseStarted opens a phase of a full collection. Number counts from 1.
type PhaseStarted struct {
	ID, Number int
	Name       string
}

// PhaseEnded closes a phase.
type PhaseEnded struct {
	ID, Number int
	Name       string
	Duration   time.Duration
}

// ReferencesProcessed counts, by strength, the reference objects that became
// pending. Soft referents idle for more than SoftIdleLimit ms were let go.
type ReferencesProcessed struct {
	ID            int
	Pending       [object.Strengths]int
	SoftIdleLimit int64 // negative if all were
}

// Resized reports a generation's new capacity after a collection, with the
// bounds that the policy wanted it between.
type Resized struct {
	ID                     int
	Young                  bool
	From, To, Used         uint64
	MinDesired, MaxDesired uint64
}

// HeapChanged compares the heap with what it was before a minor collection, a
// full one, or a minor one and the full one that followed it.
type HeapChanged struct {
	ID                              int
	Before, After                   Usage
	MetaspaceBefore, MetaspaceAfter MetaspaceUsage
}

// CollectionEnded closes a collection. Pause covers everything done for it
// with the world stopped; User and System are the process's time meanwhile.
type CollectionEnded struct {
	ID                  int
	Full                bool
	Cause               Cause
	Before, After       Usage
	Start               time.Time
	Pause, User, System time.Duration
}

// AllocatedInOld reports an object that skipped eden. Limit is what its size
// was compared with: the threshold, eden's capacity or eden's free space.
type AllocatedInOld struct {
	Reason  Reason
	Request Request
	Limit   uint64
}

// OutOfMemory reports a request that the last resort could not meet.
type OutOfMemory struct{ Request Request }

// Finished describes the heap as the program ends.
type Finished struct {
	Usage       Usage
	Generations []Generation // young, then old
	Metaspace   MetaspaceUsage
}

func (Warning) event()             {}
func (Initialized) event()         {}
func (CollectionStarted) event()   {}
func (GuaranteeChecked) event()    {}
func (AgesComputed) event()        {}
func (PromotionFailed) event()     {}
func (FullChosen) event()          {}
func (PhaseStarted) event()        {}
func (PhaseEnded) event()          {}
func (ReferencesProcessed) event() {}
func (Resized) event()             {}
func (HeapChanged) event()         {}
func (CollectionEnded) event()     {}
func (AllocatedInOld) event()      {}
func (OutOfMemory) event()         {}
func (Finished) event()            {}
