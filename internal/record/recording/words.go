package recording

// BySignal is the [Collection.Caller] of one that SIGUSR1 asked for.
const BySignal = "a signal"

// The kinds of collection.
const (
	Young = "young"
	Full  = "full"
	Count = "count" // a pause that updates reference counts
	Cycle = "cycle" // marking while the program runs
)

// Why a collection ran.
const (
	EdenFull           = "eden-full"
	HeapFull           = "heap-full"
	GuaranteeRefused   = "guarantee-refused"
	PromotionFailed    = "promotion-failed"
	OldFull            = "old-full"
	Occupancy          = "occupancy"
	Explicit           = "explicit"
	MetaspaceThreshold = "metaspace-threshold"
	LastResort         = "last-resort"
	Stress             = "stress"
	Ergonomics         = "ergonomics"
	Mixed              = "mixed"
	Preventive         = "preventive"
	Periodic           = "periodic"
	// These also say why an object is in old.
	Humongous        = "humongous"
	EvacuationFailed = "evacuation-failed"
)

// Why an object is in old.
const (
	MaxAge           = "max-age"
	DynamicAge       = "dynamic-age"
	SurvivorOverflow = "survivor-overflow"
	Pretenured       = "pretenured"
	LargerThanEden   = "larger-than-eden"
	NoRoomInEden     = "no-room-in-eden"
	HalfOfEden       = "half-of-eden"
	AdaptiveAge      = "adaptive-age"
	FullCollection   = "full-collection"
)

// The names in [Collection.Figures].
const (
	// The promotion guarantee.
	OldAvailable = "oldAvailable"
	YoungUsed    = "youngUsed"
	Estimate     = "estimate"
	ToSpaceInUse = "toSpaceInUse" // 1 if so

	// The choice of a full collection for an allocation.
	EdenFree           = "edenFree"
	OldFree            = "oldFree"
	MinOldFree         = "minOldFree"
	OldGrowth          = "oldGrowth"
	PretenureThreshold = "pretenureThreshold" // if the request reaches it

	// Collectors without generations.
	Used        = "used" // against Trigger or BackupLimit
	Trigger     = "trigger"
	BackupLimit = "backupLimit"
	Spared      = "spared" // free bytes that are kept for large objects
	Increments  = "increments"
	Decrements  = "decrements"
)

// The areas of an [OutOfMemory].
const (
	AreaHeap      = "heap"
	AreaMetaspace = "metaspace"
	AreaDirect    = "direct"
	AreaArraySize = "array-size"
	AreaThreads   = "threads"
	AreaLibrary   = "library"
	// These two end a call from Go.
	AreaBudget    = "budget"
	AreaThrashing = "thrashing"
)
