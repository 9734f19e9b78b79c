package core

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// Objects and their types; package object documents them.
type (
	Ref             = object.Ref
	Memory          = object.Memory
	TypeID          = object.TypeID
	Type            = object.Type
	Strength        = object.Strength
	ReferenceLayout = object.ReferenceLayout
	TailLayout      = object.TailLayout
)

// The layout of objects, and the strengths of references.
const (
	Null           = object.Null
	MaxTypes       = object.MaxTypes
	WordSize       = object.WordSize
	RefSize        = object.RefSize
	TypeOffset     = object.TypeOffset
	LengthOffset   = object.LengthOffset
	FieldsOffset   = object.FieldsOffset
	ElementsOffset = object.ElementsOffset
	LockMask       = object.LockMask
	Unlocked       = object.Unlocked
	Locked         = object.Locked
	Inflated       = object.Inflated
	AgeShift       = object.AgeShift
	MaxAge         = object.MaxAge
	HashShift      = object.HashShift
	HashMask       = object.HashMask
	SiteShift      = object.SiteShift
	Strong         = object.Strong
	Soft           = object.Soft
	Weak           = object.Weak
	Final          = object.Final
	Phantom        = object.Phantom
)

// The write barrier as data; package barrier documents it.
type (
	Barrier     = barrier.Barrier
	BarrierKind = barrier.Kind
)

// The kinds of barrier, and their constants.
const (
	NoBarrier         = barrier.None
	CardBarrier       = barrier.Card
	SnapshotBarrier   = barrier.Snapshot
	CoalescingBarrier = barrier.Coalescing
	LogSize           = barrier.LogSize
	UnloggedShift     = barrier.UnloggedShift
	CardShift         = barrier.CardShift
	DirtyCard         = barrier.DirtyCard
)

// Settings, roots and figures; package world documents them.
type (
	Config         = world.Config
	Runtime        = world.Runtime
	Collected      = world.Collected
	RootVisitor    = world.RootVisitor
	Root           = world.Root
	RootKind       = world.RootKind
	RootSource     = world.RootSource
	Usage          = world.Usage
	MemoryUsage    = world.MemoryUsage
	PoolUsage      = world.PoolUsage
	CollectorUsage = world.CollectorUsage
	MetaspaceUsage = world.MetaspaceUsage
	Generation     = world.Generation
	Extent         = world.Extent
)

// The kinds of root, and the indexes into a Usage.
const (
	RootFrame      = world.RootFrame
	RootStatic     = world.RootStatic
	RootConstant   = world.RootConstant
	RootHandle     = world.RootHandle
	RootMonitor    = world.RootMonitor
	RootVM         = world.RootVM
	RootCard       = world.RootCard
	EdenPool       = world.EdenPool
	SurvivorPool   = world.SurvivorPool
	OldPool        = world.OldPool
	YoungCollector = world.YoungCollector
	FullCollector  = world.FullCollector
)

// The event stream; package world documents it.
type (
	Event               = world.Event
	Listener            = world.Listener
	Cause               = world.Cause
	Reason              = world.Reason
	Kind                = world.Kind
	Step                = world.Step
	Request             = world.Request
	Warning             = world.Warning
	Initialized         = world.Initialized
	CollectionStarted   = world.CollectionStarted
	GuaranteeChecked    = world.GuaranteeChecked
	AgesComputed        = world.AgesComputed
	PromotionFailed     = world.PromotionFailed
	FullChosen          = world.FullChosen
	PhaseStarted        = world.PhaseStarted
	PhaseEnded          = world.PhaseEnded
	ReferencesProcessed = world.ReferencesProcessed
	Resized             = world.Resized
	HeapChanged         = world.HeapChanged
	CollectionEnded     = world.CollectionEnded
	AllocatedInOld      = world.AllocatedInOld
	OccupancyReached    = world.OccupancyReached
	Paused              = world.Paused
	Counted             = world.Counted
	BackupChosen        = world.BackupChosen
	Fragmented          = world.Fragmented
	OutOfMemory         = world.OutOfMemory
	Finished            = world.Finished
)

// The causes, kinds and steps of collections, and the reasons for decisions.
const (
	CauseAllocationFailure = world.CauseAllocationFailure
	CauseExplicit          = world.CauseExplicit
	CauseMetadataThreshold = world.CauseMetadataThreshold
	CauseMetadataClearSoft = world.CauseMetadataClearSoft
	CauseDiagnosticCommand = world.CauseDiagnosticCommand
	CauseHeapInspection    = world.CauseHeapInspection
	CauseHeapDump          = world.CauseHeapDump
	CauseStress            = world.CauseStress
	CauseOccupancy         = world.CauseOccupancy
	CauseConcurrent        = world.CauseConcurrent
	KindTrace              = world.KindTrace
	KindCount              = world.KindCount
	KindCycle              = world.KindCycle
	StepInitialMark        = world.StepInitialMark
	StepMarkSlice          = world.StepMarkSlice
	StepRemark             = world.StepRemark
	StepFinishMark         = world.StepFinishMark
	ReasonHeapFull         = world.ReasonHeapFull
	ReasonOccupancy        = world.ReasonOccupancy
	ReasonRequested        = world.ReasonRequested
	ReasonEdenFull         = world.ReasonEdenFull
	ReasonGuaranteeRefused = world.ReasonGuaranteeRefused
	ReasonPromotionFailed  = world.ReasonPromotionFailed
	ReasonOldFull          = world.ReasonOldFull
	ReasonLastResort       = world.ReasonLastResort
	ReasonPretenured       = world.ReasonPretenured
	ReasonLargerThanEden   = world.ReasonLargerThanEden
	ReasonNoRoomInEden     = world.ReasonNoRoomInEden
)

// DefaultConfig returns HotSpot's defaults. New computes the sizes left at 0.
func DefaultConfig() Config { return world.DefaultConfig() }
