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
//
// Without generations, a collection publishes CollectionStarted, what its
// collector has to report, any Resized, HeapChanged and CollectionEnded. The
// program runs in the middle of a KindCycle, which publishes a Paused each time
// that it holds the program up. It starts and ends with the world stopped.
//
// In a heap of regions, young collections go on during a cycle. Such a cycle publishes
// CycleStarted, and each of its pauses is a collection of KindStep with the cycle's ID.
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
	CauseOccupancy  // starts incremental marking
	CauseConcurrent // starts concurrent marking
	CauseErgonomics
	CauseEvacuation
	CauseHumongous
	CausePreventive
	CauseCompaction
	CausePeriodic
	CauseMetadataCycle // starts a cycle, where a collector can unload classes in one
)

// String returns the cause as HotSpot logs it.
func (c Cause) String() string {
	return [...]string{
		"Allocation Failure", "System.gc()", "Metadata GC Threshold", "Metadata GC Clear Soft References",
		"Diagnostic Command", "Heap Inspection Initiated GC", "Heap Dump Initiated GC", "Stress", "Occupancy", "GC_CONCURRENT",
		"Ergonomics", "G1 Evacuation Pause", "G1 Humongous Allocation", "G1 Preventive Collection", "G1 Compaction Pause",
		"G1 Periodic Collection", "Metadata GC Threshold",
	}[c]
}

// ByUser reports whether the program or its operator asked for the collection as such.
func (c Cause) ByUser() bool { return c == CauseExplicit || c == CauseDiagnosticCommand }

// Kind says how a collection finds garbage.
type Kind uint8

// The kinds of collection. Only a trace can be Full, unless cycles are never collected.
const (
	KindTrace Kind = iota // one pause that traces young, or everything if Full
	KindCount             // one pause that updates reference counts
	KindCycle             // marking while the program runs
	KindStep              // one pause of a cycle that CycleStarted opened
)

// A Step names a part of a KindCycle that holds up the program.
type Step string

// The steps.
const (
	StepInitialMark Step = "Initial Mark"
	StepMarkSlice   Step = "Mark Slice" // holds up only the thread that does it
	StepRemark      Step = "Remark"
	StepFinishMark  Step = "Finish Mark" // all that is left, because memory ran out or a full collection must follow
)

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
	ReasonHeapFull         Reason = "heap-full"
	ReasonOccupancy        Reason = "occupancy" // see OccupancyReached
	ReasonErgonomics       Reason = "ergonomics"
	ReasonMixed            Reason = "mixed"
	ReasonPreventive       Reason = "preventive"
	ReasonEvacuationFailed Reason = "evacuation-failed"
	ReasonPeriodic         Reason = "periodic"
	ReasonHumongous        Reason = "humongous" // also why an object is in old
)

// Why an object was allocated in old.
const (
	ReasonPretenured     Reason = "pretenured"
	ReasonLargerThanEden Reason = "larger-than-eden"
	ReasonNoRoomInEden   Reason = "no-room-in-eden"
	ReasonHalfOfEden     Reason = "half-of-eden"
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
	RegionSize                                uint64   // 0 without regions
	Facts                                     []string // the collector's own lines
}

// CycleStarted opens a cycle during which other collections go on.
type CycleStarted struct {
	ID      int
	Cause   Cause
	Reason  Reason
	Request Request
	Figures Figures
}

// CycleEnded closes it. An aborted one has freed nothing since its last pause.
type CycleEnded struct {
	ID      int
	Aborted bool
}

// CollectionStarted opens a collection.
type CollectionStarted struct {
	ID         int
	Kind       Kind
	Full       bool
	Cause      Cause
	Reason     Reason
	LastResort bool // only an out-of-memory error can follow if this one fails
	Request    Request
	Spared     uint64 // free bytes that were kept from the request, for larger objects
	Variant    string // of a young collection or a step, as in "Pause Young (Mixed)" and "Pause Remark"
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
	Bytes                   Ages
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

// PhaseStarted opens a phase of a full collection. Number counts from 1, or is 0 if the log has none.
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
	Dialect                         Dialect
}

// CollectionEnded closes a collection. Pause covers everything done for it
// with the world stopped; User and System are the process's time meanwhile.
// For a KindCycle it is the sum of the Paused events, and the times cover the cycle.
type CollectionEnded struct {
	ID                  int
	Kind                Kind
	Full                bool
	Cause               Cause
	Variant             string
	Figures             Figures
	Before, After       Usage
	Start               time.Time
	Pause, User, System time.Duration
	// Watching is how long the Watcher held the program up besides. It is no part
	// of any Pause, but User and System include some of it.
	Watching time.Duration
}

// AllocatedInOld reports an object that skipped eden. Limit is what its size
// was compared with: the threshold, eden's capacity or half of it, eden's free space, or half a region.
type AllocatedInOld struct {
	Reason  Reason
	Request Request
	Limit   uint64
}

// OccupancyReached gives the figures that started a cycle: Used, which includes
// the request and gaps too small to allocate in quickly, has reached Trigger.
type OccupancyReached struct {
	ID            int
	Used, Trigger uint64
}

// Paused reports a step of a cycle. Before and After are the bytes in use.
type Paused struct {
	ID                       int
	Step                     Step
	Cause                    Cause
	Before, After, Committed uint64
	Start                    time.Time
	Pause                    time.Duration
}

// Counted reports the changes to reference counts in a collection. Born is the
// bytes of objects whose counts rose from zero, and Died of those that fell to
// it. New objects that nothing refers to are in neither.
type Counted struct {
	ID                     int
	Increments, Decrements uint64
	Born, Died             uint64
}

// BackupChosen says why reference counting traces next: counting left Used
// bytes, which is over Limit or leaves no room for the request.
type BackupChosen struct {
	Request     Request
	Used, Limit uint64
}

// Fragmented reports a request that failed after a full collection although
// enough bytes, or regions, were free.
type Fragmented struct {
	Request          Request
	Free, LargestGap uint64
}

// OutOfMemory reports a request that the last resort could not meet, or that
// was refused because collections take nearly all the time and free almost nothing.
type OutOfMemory struct {
	Request  Request
	Overhead bool
}

// VerifyStarted comes before a check of the heap, before or after a collection.
type VerifyStarted struct {
	ID    int
	After bool
}

// NoCollection is the ID of a check that belongs to none.
const NoCollection = -1

// Verified says that the heap has passed.
type Verified struct {
	Check    VerifyStarted
	Duration time.Duration
}

// Finished describes the heap as the program ends.
type Finished struct {
	Usage       Usage
	Generations []Generation // young, then old; or the whole heap
	RegionSize  uint64
	Metaspace   MetaspaceUsage
	Dialect     Dialect
}

func (Warning) event()             {}
func (Initialized) event()         {}
func (CycleStarted) event()        {}
func (CycleEnded) event()          {}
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
func (OccupancyReached) event()    {}
func (Paused) event()              {}
func (Counted) event()             {}
func (BackupChosen) event()        {}
func (Fragmented) event()          {}
func (OutOfMemory) event()         {}
func (VerifyStarted) event()       {}
func (Verified) event()            {}
func (Finished) event()            {}
