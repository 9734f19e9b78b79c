package analysis

import (
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// A streak is collections of the whole heap, one after another, that were each of little use.
type streak struct {
	collections []report.Range
	last        *recording.Collection
	count       int
	freed, kept uint64 // by all of them
}

// longestStreak goes by bytes and not by time, so that it repeats.
func (a *analysis) longestStreak() (longest streak) {
	var s streak
	var born uint64 // since the last collection of the whole heap
	for _, e := range a.recorded.Events {
		if e.Trace != nil {
			born += e.Trace.Born.Total().Bytes
		}
		if e.CycleStep != nil {
			born += e.CycleStep.Born.Total().Bytes
		}
		gc := e.Collection
		if gc == nil {
			continue
		}
		born += gc.Born.Total().Bytes
		if gc.Logged != nil {
			born += gc.Logged.Allocated
		}
		if isUnforced(gc) || gc.Kind == recording.Young || gc.Kind == recording.Count || gc.Kind == recording.Cycle && (a.regional() || gc.Logged != nil) {
			continue
		}
		if kept := total(gc.After).Used; kept < much || max(born, freed(gc)) >= kept/futileShare && !a.oldStaysFull(gc) {
			s = streak{}
		} else {
			s = streak{report.Extend(s.collections, gc.ID), gc, s.count + 1, s.freed + freed(gc), s.kept + kept}
		}
		if born = 0; s.count > longest.count {
			longest = s
		}
	}
	return longest
}

// isUnforced reports whether something other than a lack of room started a collection.
func isUnforced(gc *recording.Collection) bool {
	return slices.Contains([]string{recording.Explicit, recording.MetaspaceThreshold, recording.Stress, recording.Periodic}, gc.Word)
}

// oldStaysFull reports whether a full collection ran in place of a young one, right after another, and left old too full for the next.
func (a *analysis) oldStaysFull(gc *recording.Collection) bool {
	return gc.Word == recording.Ergonomics && a.Generational() && a.pauseBefore(a.indexOf(gc.ID)).Kind == recording.Full &&
		free(a.space(gc.After, world.OldPool)) <= max(gc.Figures[world.FigureEstimate], free(a.space(gc.Before, world.OldPool)))
}

// thrashing that ends in an OutOfMemoryError has the same cause, and is told there.
func (a *analysis) thrashing() {
	s := a.longestStreak()
	if s.count < futileRounds {
		return
	}
	n := uint64(s.count)
	figures := a.Sprintf("%s of the whole heap ran back to back; on average each kept %s to free %s.",
		a.Plural(n, "collection"), a.Size(s.kept/n), a.Size(s.freed/n))
	for i := range a.Notes {
		if note := &a.Notes[i]; note.Word == report.OutOfMemory && note.Resize == resizeHeap {
			note.Details = append(note.Details, a.Sprintf("Short of room, %s", figures))
			return
		}
	}
	d := a.draft(report.KindFinding, report.Thrashing)
	d.Own, d.Collections, d.Resize = true, s.collections, resizeHeap // whoever filled it, the program has no room
	d.Figures["collections"], d.Figures["kept"], d.Figures["freed"] = n, s.kept/n, s.freed/n
	d.say("%s", figures)
	limit := a.Sprintf("-Xmx at %s", a.Size(a.Run.MaxHeap))
	if a.Run.MaxHeap == 0 { // a log may lack it
		limit = a.Sprintf("a heap of %s", a.Size(total(s.last.After).Capacity))
	}
	d.say("They ran from GC(%d) to GC(%d), with %s. Each goes through all that is alive, however little it frees.",
		s.collections[0][0], s.collections[len(s.collections)-1][1], limit)
	d.Cure = a.Text("Keep less alive, or enlarge the heap.")
	if old := a.space(s.last.After, world.OldPool); a.oldStaysFull(s.last) {
		d.say("They leave %s in old's %s, too full for a young collection to run. Old's share of the heap follows NewRatio or -Xmn.", a.Size(old.Used), a.Size(old.Capacity))
	}
	// A measurement after the last may find that the program has let go.
	for _, m := range slices.Backward(a.measurements) {
		if m.collection <= s.last.ID {
			a.blameHolders(d, m, 0)
			break
		}
	}
	if s.last.Logged == nil {
		d.about(s.last.Site)
		d.say("The last was started at %s.", a.Sites[s.last.Site].Name)
	}
	d.publish()
}
