package analysis

import (
	"maps"
	"slices"
	"time"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// A GC log has the spaces' sizes and no objects. So its notes are about the
// whole heap, all of which counts as the program's. This file has its totals and findings.

func (a *analysis) logDraft(kind, word string) *draft {
	d := a.draft(kind, word)
	d.Own = true
	return d
}

// closeLog fills in the totals.
func (a *analysis) closeLog() {
	log, knows := a.recorded.Log, a.Run.Evidence.Knows
	if log == nil {
		return
	}
	a.Log, a.Summary.Elapsed = &report.Log{From: log.From, UnreadLines: log.Unread}, log.To-log.From
	var allocated, promoted, timedAllocated, timedPromoted uint64
	var span time.Duration
	for i, gc := range a.collections {
		row := &a.Collections[i]
		row.Unsplit, row.Promoted = gc.Logged.Unsplit, promotedBy(gc)
		byYoung := row.Promoted * uint64(count(gc.Kind == recording.Young))
		if allocated, promoted = allocated+gc.Logged.Allocated, promoted+byYoung; gc.Logged.Interval > 0 {
			timedAllocated, timedPromoted, span = timedAllocated+gc.Logged.Allocated, timedPromoted+byYoung, span+gc.Logged.Interval
		}
		if a.clocks[i] = allocated; !knows(recording.Rates) { // then the collections themselves are the clock
			a.clocks[i] = uint64(i+1) * much
		}
	}
	flow := func(bytes, timed uint64) *report.Flow {
		if !knows(recording.Clock) || span < time.Millisecond {
			return &report.Flow{Bytes: bytes}
		}
		return &report.Flow{Bytes: bytes, PerSecond: uint64(float64(timed) / span.Seconds())}
	}
	if knows(recording.Rates) && allocated > 0 {
		if a.Log.Allocated = flow(allocated, timedAllocated); knows(recording.Generations) {
			a.Log.Promoted = flow(promoted, timedPromoted)
		}
	}
	a.Log.Pauses = report.PausesOf(a.recorded)
}

func promotedBy(gc *recording.Collection) (bytes uint64) {
	for _, arrival := range gc.Logged.Arrivals {
		if !arrival.Born {
			bytes += arrival.Bytes
		}
	}
	return bytes
}

// logFindings are those that need no objects.
func (a *analysis) logFindings() {
	if a.recorded.Log != nil {
		a.loggedErrors()
		a.loggedWaste()
		a.liveData()
	}
}

// loggedErrors are those that the program printed among the log's lines.
func (a *analysis) loggedErrors() {
	if len(a.recorded.Log.Errors) == 0 {
		return
	}
	o, d := a.recorded.Log.Errors[0], a.logDraft(report.KindFinding, report.OutOfMemory)
	d.say("an OutOfMemoryError (%s) is among the log's lines.", a.Term(o.Area))
	if o.Overhead {
		d.say("The collector gave up, because collections took nearly all the time (GCTimeLimit).")
	}
	for _, gc := range slices.Backward(a.collections) {
		if o.Area == recording.AreaHeap && gc.Kind == recording.Full && gc.At <= o.At && a.Run.Evidence.Knows(recording.Clock) {
			d.say("The full collection before it, GC(%d), left %s in use of %s.", gc.ID, a.Size(total(gc.After).Used), a.Size(total(gc.After).Capacity))
			d.Collections = report.Extend(nil, gc.ID)
			break
		}
	}
	if i := slices.IndexFunc(a.Notes, func(n report.Note) bool { return n.Word == report.OutOfMemory }); i >= 0 { // a dump has said more
		a.Notes[i].Details = append(append(a.Notes[i].Details, a.Sprintf("Besides, %s", d.Headline)), d.Details...)
		return
	}
	if d.Cure = a.Text("The error's own message says which limit it was."); o.Area == recording.AreaHeap {
		d.Cure, d.Resize = a.Text("See what fills the heap: -XX:+HeapDumpOnOutOfMemoryError writes a dump to give with this log."), resizeHeap
	}
	d.publish()
}

// loggedWaste looks for the collection after which humongous objects left most of their regions unused.
func (a *analysis) loggedWaste() {
	var worst *recording.Collection
	var taken, unused uint64
	for _, gc := range a.collections {
		bytes := gc.Figures[recording.HumongousRegions] * a.Run.RegionSize
		if waste := min(bytes, gc.Figures[recording.HumongousUnused]); waste > unused {
			worst, taken, unused = gc, bytes, waste
		}
	}
	if worst == nil || unused < max(much, taken/unusedPart, max(a.Run.MaxHeap, total(worst.After).Capacity)/gapShare) {
		return
	}
	d := a.logDraft(report.KindFinding, report.HumongousWaste)
	d.Collections, d.Figures["bytes"], d.Resize = report.Extend(nil, worst.ID), unused, regionFlag
	d.say("after GC(%d), objects of over half a region took %s of the heap, and %s of that lay unused in their last regions.", worst.ID, a.Size(taken), a.Size(unused))
	d.Cure = a.Sprintf("Keep the data in pieces well under %s, or use larger regions (G1HeapRegionSize).", a.Size(a.Run.RegionSize/2))
	d.publish()
}

// disclaim takes a word from those that the report's files can show.
func (a *analysis) disclaim(word, why string) {
	e := *a.Run.Evidence
	e.Shows, e.Hints = slices.DeleteFunc(slices.Clone(e.Shows), func(shown string) bool { return shown == word }), maps.Clone(e.Hints)
	e.Hints[word], a.Run.Evidence = why, &e
}

// loggedChurn is the ledger's judgeOld for all of old at once.
func (a *analysis) loggedChurn() {
	if a.recorded.Log == nil || !a.Generational() || a.found(report.OutOfMemory, report.Thrashing) {
		return
	}
	d := a.logDraft(report.KindFinding, report.PrematurePromotion)
	var recent []*recording.Collection
	var died, capacity, rounds uint64
	for _, gc := range a.collections {
		if gc.Word == recording.LastResort { // then it is the effect of a full heap
			return
		}
		if gc.Kind == recording.Young && promotedBy(gc) > 0 {
			recent = append(recent[max(len(recent)+1-soon, 0):], gc)
		}
		recent = slices.DeleteFunc(recent, func(young *recording.Collection) bool { return gc.ID-young.ID > soon })
		if gc.Kind != recording.Full {
			continue
		}
		var promoted uint64
		for _, young := range recent {
			promoted += promotedBy(young)
		}
		if old := a.space(gc.After, world.OldPool); !isUnforced(gc) && old.Used < promoted {
			died, capacity, rounds = died+promoted-old.Used, max(capacity, old.Capacity), rounds+1
			d.Collections = report.Extend(d.Collections, gc.ID)
		}
		recent = nil
	}
	if rounds < 2 || died < max(much, capacity/prematureShare) {
		return
	}
	d.Figures["bytes"], d.Resize = died, "-Xmn"
	d.say("at least %s went to old, and died there within %s.", a.Size(died), a.Plural(soon, "young collection"))
	d.say("%s left less in old than so many had promoted. Only a full collection frees it there, and that takes far longer than a young one.", a.Ranges(d.Collections))
	d.Cure = a.Text("Keep less at a time, or give it room to die young.")
	d.publish()
}
