package gclog

import (
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// Causes and variants, as the log has them.
const (
	allocationFailure = "Allocation Failure"
	systemGC          = "System.gc()"
	metadataThreshold = "Metadata GC Threshold"

	concurrentStart = "Concurrent Start"
	mixed           = recording.VariantMixed
	minor           = "Minor"
	initialMark     = "initial mark"
	remark          = recording.StepRemark
)

// skipsYoung is the JDK from which Serial logs no young collection that it refuses.
const skipsYoung = 23

// wordOfCause returns the word of a cause that has only one.
func wordOfCause(cause string) string {
	switch cause {
	case systemGC, "System", "Diagnostic Command", "Heap Inspection Initiated GC", "Heap Dump Initiated GC", "JvmtiEnv ForceGarbageCollection":
		return recording.Explicit
	case metadataThreshold:
		return recording.MetaspaceThreshold
	case "Metadata GC Clear Soft References", "Last ditch collection":
		return recording.LastResort
	case "G1 Periodic Collection":
		return recording.Periodic
	case world.CauseStress.String():
		return recording.Stress
	case world.CauseOccupancy.String(), "GC_CONCURRENT":
		return recording.Occupancy
	}
	return ""
}

// lacksRoom reports whether a cause is some allocation's. GCLocker puts off the collection that one has asked for.
func lacksRoom(cause string) bool {
	return cause == allocationFailure || cause == "Ergonomics" || cause == "GCLocker Initiated GC" || strings.HasPrefix(cause, "G1 ")
}

// word says why a collection ran. Previous is the young or full one before it, and starter the one that
// asked for a cycle that has not begun. Either may be nil.
func (r *run) word(e, previous, starter *event) string {
	if word := wordOfCause(e.cause); word != "" {
		return word
	}
	switch {
	case e.kind == recording.Cycle:
		return cycleWord(starter)
	case e.kind == recording.Young && e.cause == "G1 Humongous Allocation":
		return recording.Humongous
	case e.variant == mixed:
		return recording.Mixed
	case e.cause == "G1 Preventive Collection":
		return recording.Preventive
	case e.kind == recording.Young && lacksRoom(e.cause):
		return recording.EdenFull
	case r.collector == shenandoah && previous != nil && previous.variant != "" && previous.id == e.id-1: // it follows a degenerated cycle
		return recording.HeapFull
	case !lacksRoom(e.cause):
		return recording.Unknown
	}
	switch r.collector {
	case g1:
		return g1Full(e, previous)
	case parallel:
		return parallelFull(e, previous)
	case serial, cms:
		return r.serialFull(e, previous)
	case "":
		return recording.Unknown
	}
	if e.clearsSoft {
		return recording.LastResort
	}
	return recording.HeapFull
}

func cycleWord(starter *event) string {
	switch {
	case starter == nil:
		return recording.Unknown
	case starter.word == recording.EdenFull || starter.word == recording.Preventive:
		return recording.Occupancy
	}
	return starter.word
}

// follows reports whether the figures show no allocation between two collections.
func follows(e, previous *event) bool { return previous != nil && previous.heap.after == e.heap.before }

// g1Full relies on G1's trying a young collection first: so a full one after another is the second attempt.
func g1Full(e, previous *event) string {
	switch {
	case e.clearsSoft || follows(e, previous) && previous.kind == recording.Full && lacksRoom(previous.cause) && previous.word != recording.LastResort:
		return recording.LastResort
	case previous != nil && previous.failed:
		return recording.EvacuationFailed
	}
	return recording.HeapFull
}

func parallelFull(e, previous *event) string {
	adjacent := follows(e, previous)
	afterYoung := adjacent && previous.kind == recording.Young
	switch {
	case afterYoung && previous.failed:
		return recording.PromotionFailed
	case afterYoung && !previous.split() && previous.heap.after > previous.heap.before: // only copies beside their originals do that
		return recording.PromotionFailed
	case afterYoung && e.cause == "Ergonomics":
		e.note(world.FigureAfterYoung, 1)
		return recording.Ergonomics
	case previous == nil && e.cause != "Ergonomics":
		return recording.Unknown
	case e.cause == "Ergonomics" || !adjacent: // later JDKs have dropped that cause
		return recording.Ergonomics
	case afterYoung:
		return recording.OldFull
	case previous.cause == "Ergonomics" || e.split() && previous.word != recording.LastResort && lacksRoom(previous.cause):
		return recording.LastResort
	}
	return recording.Unknown
}

// refused reports whether a young collection gave up before it began: it changed nothing, in next to no time.
func refused(young, full *event) bool {
	const quicker = 10
	return young.has(recording.Estimate) || young.heap.before == young.heap.after && (young.split() && !young.rough || young.took < full.took/quicker)
}

func (r *run) serialFull(e, previous *event) string {
	switch adjacent := follows(e, previous); {
	case previous == nil:
		return recording.Unknown
	case adjacent && previous.kind == recording.Young:
		return afterSerialYoung(e, previous)
	case adjacent && !e.split(): // a megabyte hides what a full heap allocates
		return recording.Unknown
	case adjacent && previous.word != recording.LastResort && lacksRoom(previous.cause):
		return recording.LastResort
	case r.collector == cms:
		return recording.OldFull
	case previous.kind == recording.Full && previous.split() && previous.young.after > 0, r.jdk() > 0 && r.jdk() < skipsYoung:
		return recording.OldFull
	case r.jdk() >= skipsYoung || e.has(recording.Estimate):
		return recording.GuaranteeRefused
	}
	return recording.Unknown
}

func afterSerialYoung(e, young *event) string {
	switch {
	case young.failed:
		return recording.PromotionFailed
	case refused(young, e):
		return recording.GuaranteeRefused
	case young.heap.after < young.heap.before || e.split() && (young.heap.after > young.heap.before || oldGrew(young, e)): // a failure would have been told
		return recording.OldFull
	case young.heap.after > young.heap.before:
		return recording.PromotionFailed
	}
	return recording.Unknown
}

func oldGrew(young, full *event) bool {
	return full.old.oldCapacity == 0 || young.heap.capacity > full.young.oldCapacity+full.old.oldCapacity
}

// jdk returns the release, such as 8 or 21, or 0.
func (r *run) jdk() int {
	n, _, _ := amount(strings.Replace(strings.TrimPrefix(r.version, "1."), ".", " ", 1))
	return int(min(n, 1000))
}

func (r *run) jdkName() string {
	if r.jdk() == 0 {
		return ""
	}
	return strconv.Itoa(r.jdk())
}
