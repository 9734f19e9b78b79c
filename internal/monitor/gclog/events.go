package gclog

import (
	"fmt"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
)

// Observe prints the lines for one event.
func (l *Log) Observe(event world.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := event.(type) {
	case world.Warning:
		l.printf(warning, tagErgo, "%s", e.Text)
	case world.Initialized:
		l.initialized(e)
	case world.CollectionStarted:
		if l.printf(info, tagStart, "GC(%d) %s", e.ID, title(e.Kind, e.Full, e.Variant, e.Cause)); e.Kind != world.KindStep {
			l.printf(debug, tagCause, "GC(%d) %s", e.ID, dalvikCause(e))
		}
	case world.Line:
		l.collectorLine(e)
	case world.PromotionFailed:
		l.printf(info, tagPromotion, "GC(%d) Promotion failed", e.ID)
	case world.PhaseStarted:
		l.printf(info, tagPhaseStart, "GC(%d) %s", e.ID, phaseName(e.Number, e.Name))
	case world.PhaseEnded:
		l.printf(info, tagPhases, "GC(%d) %s %.3fms", e.ID, phaseName(e.Number, e.Name), millis(e.Duration))
	case world.HeapChanged:
		l.heapChanged(e)
	case world.CollectionEnded:
		l.ended(e)
	case world.VerifyStarted:
		l.printf(info, tagVerifyStart, "%s", verifying(e))
	case world.Verified:
		l.printf(info, tagVerify, "%s %.3fms", verifying(e.Check), millis(e.Duration))
	case world.Resized:
		l.resized(e)
	case world.Finished:
		l.finished = true
		l.printf(info, tagExit, "Heap")
		DescribeHeap(e, func(format string, args ...any) { l.printf(info, tagExit, format, args...) })
	default:
		l.withoutGenerations(event)
	}
}

// withoutGenerations prints the events that HotSpot has no lines for.
func (l *Log) withoutGenerations(event world.Event) {
	switch e := event.(type) {
	case world.Paused:
		l.printf(info, tagGC, "GC(%d) Pause %s (%v) %dM->%dM(%dM) %.3fms", e.ID, e.Step, e.Cause,
			e.Before>>20, e.After>>20, e.Committed>>20, millis(e.Pause))
	case world.OccupancyReached:
		l.printf(info, tagErgo, "GC(%d) Occupancy %dK has reached the trigger, %dK", e.ID, e.Used>>10, e.Trigger>>10)
	case world.Counted:
		l.printf(info, tagHeap, "GC(%d) Counts: %d increments, %d decrements, %dK rose from zero, %dK fell to zero",
			e.ID, e.Increments, e.Decrements, e.Born>>10, e.Died>>10)
	case world.BackupChosen:
		l.printf(info, tagErgo, "Backup trace: counting left %dK in use, the limit is %dK, and %d bytes are wanted", e.Used>>10, e.Limit>>10, e.Request.Size)
	case world.Fragmented:
		l.printf(info, tagErgo, "Fragmentation: %d bytes are wanted and %d are free, but the largest gap has %d", e.Request.Size, e.Free, e.LargestGap)
	}
}

// ended gives a cycle's whole duration, on a line that is no Pause: those were its steps.
func (l *Log) ended(e world.CollectionEnded) {
	took := e.Pause
	if e.Kind == world.KindCycle {
		took = clock.Since(e.Start)
	}
	l.printf(info, tagGC, "GC(%d) %s %dM->%dM(%dM) %.3fms", e.ID, title(e.Kind, e.Full, e.Variant, e.Cause),
		e.Before.Used>>20, e.After.Used>>20, e.After.Committed>>20, millis(took))
	l.printf(info, tagCPU, "GC(%d) User=%.2fs Sys=%.2fs Real=%.2fs", e.ID, e.User.Seconds(), e.System.Seconds(), took.Seconds())
	if e.Watching > 0 {
		l.printf(info, tagRecord, "GC(%d) Recording %.3fms", e.ID, millis(e.Watching))
	}
}

func title(kind world.Kind, full bool, variant string, cause world.Cause) string {
	name := "Pause Young"
	switch {
	case full:
		name = "Pause Full"
	case kind == world.KindStep:
		return "Pause " + variant
	case kind == world.KindCount:
		name = "Pause Count"
	case kind == world.KindCycle:
		name = "Mark Cycle"
	case variant != "":
		name += " (" + variant + ")"
	}
	return name + " (" + cause.String() + ")"
}

func phaseName(number int, name string) string {
	if number == 0 {
		return name
	}
	return fmt.Sprintf("Phase %d: %s", number, name)
}

var topics = [world.Topics]struct {
	level
	tagSet
}{
	world.TopicGC: {info, tagGC}, world.TopicTask: {info, tagTask}, world.TopicPhases: {info, tagPhases}, world.TopicMarking: {info, tagMarking},
	world.TopicHeap: {info, tagHeap}, world.TopicMetaspace: {info, tagMetaspace}, world.TopicErgo: {info, tagErgo},
	world.TopicErgoWarning: {warning, tagErgo}, world.TopicInitWarning: {warning, tagInit},
	world.TopicThreshold: {debug, tagAge}, world.TopicAges: {trace, tagAge}, world.TopicDeduplication: {info, tagDeduplication},
}

// collectorLine prints what a collector has worded itself. Its background may go on after the heap's last lines.
func (l *Log) collectorLine(e world.Line) {
	switch t := topics[e.Topic]; {
	case l.finished || !l.enabled(t.level, t.tagSet):
	case e.ID == world.NoCollection:
		l.printf(t.level, t.tagSet, "%s", e.Text())
	default:
		l.printf(t.level, t.tagSet, "GC(%d) %s", e.ID, e.Text())
	}
}

func verifying(e world.VerifyStarted) string {
	switch {
	case e.ID == world.NoCollection:
		return "Verifying "
	case e.After:
		return fmt.Sprintf("GC(%d) Verifying After GC", e.ID)
	}
	return fmt.Sprintf("GC(%d) Verifying Before GC", e.ID)
}

func (l *Log) resized(e world.Resized) {
	if e.Young {
		l.printf(debug, tagResize, "GC(%d) New generation size %dK->%dK", e.ID, e.From>>10, e.To>>10)
	}
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

// dalvikCause names a collection's cause as Android's first VM did, and as many articles still do.
// A lack of metaspace is a failed allocation too, and whatever else asks for a collection is explicit.
func dalvikCause(e world.CollectionStarted) string {
	switch {
	case e.LastResort || e.Cause == world.CauseMetadataClearSoft:
		return "GC_BEFORE_OOM"
	case e.Request.Size != 0 && e.Reason != world.ReasonOccupancy || e.Cause == world.CauseAllocationFailure ||
		e.Cause == world.CauseMetadataThreshold || e.Cause == world.CauseMetadataCycle:
		return "GC_FOR_MALLOC"
	case e.Reason == world.ReasonOccupancy:
		return "GC_CONCURRENT"
	}
	return "GC_EXPLICIT"
}

func (l *Log) initialized(e world.Initialized) {
	l.printf(info, tagGC, "Using %s", e.Collector)
	l.printf(info, tagInit, "CPUs: %d total, %d available", e.CPUs, e.AvailableCPUs)
	l.printf(info, tagInit, "Memory: %dM", e.Memory>>20)
	if e.RegionSize != 0 {
		l.printf(info, tagInit, "Heap Region Size: %s", world.ExactSize(e.RegionSize))
	}
	l.printf(info, tagInit, "Heap Min Capacity: %s", world.ExactSize(e.MinCapacity))
	l.printf(info, tagInit, "Heap Initial Capacity: %s", world.ExactSize(e.InitialCapacity))
	l.printf(info, tagInit, "Heap Max Capacity: %s", world.ExactSize(e.MaxCapacity))
	for _, fact := range e.Facts {
		l.printf(info, tagInit, "%s", fact)
	}
}

func (l *Log) heapChanged(e world.HeapChanged) {
	if l.enabled(info, tagHeap) {
		e.Dialect.Change(e, func(format string, args ...any) {
			l.printf(info, tagHeap, "GC(%d) %s", e.ID, fmt.Sprintf(format, args...))
		})
	}
	change := func(usedBefore, capacityBefore, used, capacity uint64) world.Change {
		return world.Change{UsedBefore: usedBefore, CapacityBefore: capacityBefore, Used: used, Capacity: capacity}
	}
	a, b := e.MetaspaceBefore, e.MetaspaceAfter
	l.printf(info, tagMetaspace, "GC(%d) Metaspace: %v NonClass: %v Class: %v", e.ID,
		change(a.Used, a.Committed, b.Used, b.Committed),
		change(a.Used-a.ClassUsed, a.Committed-a.ClassCommitted, b.Used-b.ClassUsed, b.Committed-b.ClassCommitted),
		change(a.ClassUsed, a.ClassCommitted, b.ClassUsed, b.ClassCommitted))
}
