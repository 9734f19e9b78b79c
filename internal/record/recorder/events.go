package recorder

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/record/recording"
)

// Observe implements world.Listener.
func (r *Recorder) Observe(event world.Event) {
	switch e := event.(type) {
	case world.CollectionStarted:
		defer r.work()()
		if e.Kind == world.KindStep {
			r.stepStarted(e)
		} else {
			r.started(e)
		}
	case world.CollectionEnded: // another may follow in the same pause
		defer r.work()()
		step := ""
		if e.Kind == world.KindStep {
			step = r.stepFinished(e)
		} else {
			r.finished(e)
		}
		if r.willHold() {
			r.options.Brake.Hold(e.ID, step)
		}
	case world.CycleStarted:
		defer r.work()()
		r.cycleStarted(e)
	case world.CycleEnded:
		defer r.work()()
		r.cycleEnded(e)
	case world.Line: // perhaps from the background, which must not wait for a trace
	default:
		r.note(event)
	}
}

func (r *Recorder) note(event world.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch e := event.(type) {
	case world.AllocatedInOld:
		r.allocatedInOld(e)
	case world.OutOfMemory:
		r.refused = e.Request
	case world.Fragmented:
		r.fragmented = e
	case world.OccupancyReached:
		r.current.Figures[recording.Used], r.current.Figures[recording.Trigger] = e.Used, e.Trigger
	case world.BackupChosen:
		r.figures[recording.Used], r.figures[recording.BackupLimit] = e.Used, e.Limit
	case world.Counted:
		r.current.Figures[recording.Increments], r.current.Figures[recording.Decrements] = e.Increments, e.Decrements
	case world.Paused:
		r.current.LongestStep = max(r.current.LongestStep, e.Pause)
	case world.GuaranteeChecked:
		if !e.Holds {
			r.figures[recording.OldAvailable], r.figures[recording.YoungUsed] = e.Available, e.YoungUsed
			r.figures[recording.Estimate] = e.Estimate
		}
		if !e.ToSpaceEmpty {
			r.figures[recording.ToSpaceInUse] = 1
		}
	case world.FullChosen:
		r.fullChosen(e)
	case world.PromotionFailed:
		r.current.Stranded = r.request(e.Object)
	case world.AgesComputed:
		ages := e.Bytes[1:]
		for len(ages) > 0 && ages[len(ages)-1] == 0 {
			ages = ages[:len(ages)-1]
		}
		r.current.Ages = &recording.Ages{Bytes: ages, Desired: e.DesiredSurvivorSize, Threshold: e.Threshold, MaxThreshold: e.MaxThreshold}
	case world.ReferencesProcessed:
		r.nameCleared()
	}
}

func (r *Recorder) fullChosen(e world.FullChosen) {
	if e.Reason != world.ReasonOldFull {
		return
	}
	f := r.figures
	f[recording.EdenFree], f[recording.OldFree] = e.EdenFree, e.OldFree
	f[recording.MinOldFree], f[recording.OldGrowth] = e.MinOldFree, e.OldGrowth
	if e.Pretenured {
		f[recording.PretenureThreshold] = r.vm.Heap.Config().PretenureSizeThreshold
	}
}

func kindOf(e world.CollectionStarted) string {
	switch {
	case e.Kind == world.KindCycle:
		return recording.Cycle
	case e.Kind == world.KindCount:
		return recording.Count
	case e.Full:
		return recording.Full
	}
	return recording.Young
}

func wordFor(cause world.Cause, reason world.Reason) string {
	switch cause {
	case world.CauseExplicit, world.CauseDiagnosticCommand, world.CauseHeapInspection, world.CauseHeapDump:
		return recording.Explicit
	case world.CauseMetadataThreshold, world.CauseMetadataCycle:
		return recording.MetaspaceThreshold
	case world.CauseMetadataClearSoft:
		return recording.LastResort
	case world.CauseStress:
		return recording.Stress
	}
	return string(reason)
}

// mapped reports whether a collection gets a heap map: the first 32 do, and then
// 8 in each doubling.
func mapped(id int) bool { return id < 32 || id%(1<<(bits.Len(uint(id))-4)) == 0 }

func (r *Recorder) started(e world.CollectionStarted) {
	if e.Spared != 0 {
		r.figures[recording.Spared] = e.Spared
	}
	gc := &recording.Collection{
		ID: e.ID, Kind: kindOf(e), Word: wordFor(e.Cause, e.Reason), Cause: e.Cause.String(), Variant: e.Variant,
		Request: r.request(e.Request), Before: spaces(e.Before), Areas: r.areas(), Figures: r.figures,
	}
	r.current, r.next, r.figures = gc, e.ID, map[string]uint64{}
	r.locate(gc, e.Cause)
	gc.Births = r.births()
	r.traced = r.due(gc.Kind) || r.willHold() && !r.options.TalliesOnly
	if r.traced || mapped(e.ID) {
		gc.Frames = append(gc.Frames, r.frame("before", nil))
	}
	if r.traced {
		r.trace(recording.AtCollection)
		r.flush()
	}
}

// locate notes where the thread stands that has stopped the world, unless the collector has done so itself.
func (r *Recorder) locate(gc *recording.Collection, cause world.Cause) {
	if t := r.vm.Stopper(); t != nil {
		gc.Site = r.site(t.Site())
		if cause == world.CauseExplicit {
			gc.Caller = r.callerOfGC(t)
		}
	}
}

func (r *Recorder) finished(e world.CollectionEnded) {
	gc := r.current
	maps.Copy(gc.Figures, e.Figures)
	if gc.At, gc.Pause, gc.After = r.since(e.Start), e.Pause, spaces(e.After); gc.Kind == recording.Cycle {
		gc.Span = clock.Since(e.Start)
	}
	if gc.Frames != nil {
		gc.Frames = append(gc.Frames, r.frame("after", nil))
	}
	var kept uint64
	for _, s := range gc.After {
		kept += s.Used
	}
	r.collected(kept)
	r.out.Add(recording.Record{Collection: gc})
	r.flush()
	r.current, r.next = nil, e.ID+1
}

// callerOfGC names the library method that called System.gc, or "" if the program did.
func (r *Recorder) callerOfGC(t *vm.Thread) string {
	for f := range t.Walker.Frames() {
		switch c := f.Method.Class; {
		case c.Name == "java/lang/Runtime" || c.Name == "java/lang/System":
		case r.Owns(c):
			return ""
		default:
			return methodName(f.Method)
		}
	}
	return recording.BySignal
}

func (r *Recorder) frame(phase string, dead func(object.Ref) bool) recording.Frame {
	extents := r.vm.Heap.Extents()
	if size := r.vm.Heap.RegionSize(); size != 0 {
		return r.canvas.Grid(phase, extents, size, r.site, dead)
	}
	slices.SortFunc(extents, func(a, b world.Extent) int { return int(a.Bottom - b.Bottom) })
	return r.canvas.Frame(phase, extents, r.site, dead)
}
