package analysis

import (
	"slices"
	"time"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// This file gives the reasons for the pauses of a heap of regions. A log has
// fewer figures than a recording, so each sentence depends on its own.

func (a *analysis) regional() bool { return a.collector.Regions || a.Run.RegionSize != 0 }

// has reports whether a collection has all of some figures.
func has(f map[string]uint64, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { _, ok := f[name]; return !ok })
}

func (a *analysis) regions(n uint64) string { return a.Plural(n, "region") }

// prediction sets a pause against the goal.
func (a *analysis) prediction(f map[string]uint64) string {
	return a.Sprintf("a cost model that starts out cautious, not a clock, put this pause at %s, against a goal of %s",
		report.Time(time.Duration(f[world.FigurePause])), report.Time(time.Duration(f[world.FigurePauseGoal])))
}

// giveRegionalCause reports whether a word means something of its own here.
func (a *analysis) giveRegionalCause(d *draft, gc, previous *recording.Collection, word string) bool {
	switch word {
	case recording.EdenFull:
		a.edenRegionsFull(d, gc)
	case recording.Mixed:
		a.mixed(d, gc)
	case recording.Preventive:
		a.preventive(d, gc)
	case recording.Periodic:
		a.periodic(d, gc)
	case recording.Humongous:
		a.humongousRequest(d, gc)
	case recording.Occupancy:
		a.oldOverTrigger(d, gc)
	case recording.EvacuationFailed:
		a.evacuationFailed(d, gc, previous)
	case recording.HeapFull:
		a.regionsFull(d, gc, previous)
	default:
		return false
	}
	return true
}

func (a *analysis) edenRegionsFull(d *draft, gc *recording.Collection) {
	f, eden := gc.Figures, a.Size(a.space(gc.Before, world.EdenPool).Used)
	if has(f, world.FigureEden) {
		eden += a.Sprintf("regions| in %s", a.regions(f[world.FigureEden]))
	}
	if has(f, world.FigureFree) && f[world.FigureFree] == 0 {
		d.say("%s asked for %s, and no region was free; eden had %s.", a.who(gc.Site), a.asked(gc.Request), eden)
	} else {
		d.say("%s asked for %s, and eden had all that it was allowed: %s.", a.who(gc.Site), a.asked(gc.Request), eden)
		a.tellYoungSize(d, f)
	}
	a.tellSurvivors(d, gc)
	a.tellYoungSizes(d)
}

func (a *analysis) tellYoungSize(d *draft, f map[string]uint64) {
	young := a.Sprintf("Eden and the survivors may have %s", a.regions(f[world.FigureYoungLimit]))
	switch world.YoungRule(f[world.FigureYoungRule]) {
	case world.YoungFixed:
		d.say("%s. -Xmn or NewRatio has fixed that, so the pause goal has no say.", young)
	case world.YoungLeast:
		d.say("%s, the least (G1NewSizePercent or NewSize), as they do while old regions wait to be emptied or the bounds leave no choice.", young)
	case world.YoungMost:
		d.say("%s, the most that G1MaxNewSizePercent or MaxNewSize allows.", young)
	case world.YoungPauseGoal:
		which := a.Text("more were")
		if f[world.FigurePause] > f[world.FigurePauseGoal] {
			which = a.Text("even so few were")
		}
		d.say("%s, since %s predicted to miss MaxGCPauseMillis: %s.", young, which, a.prediction(f))
	case world.YoungRoom:
		d.say("%s, since more would leave too few free to copy into, beside the reserve (G1ReservePercent).", young)
	}
}

// tellYoungSizes sums up what set the size of the young generation, if it varied.
func (a *analysis) tellYoungSizes(d *draft) {
	names := map[world.YoungRule]string{
		world.YoungFixed: a.Text("a flag"), world.YoungLeast: a.Text("its lower bound"), world.YoungMost: a.Text("its upper bound"),
		world.YoungPauseGoal: a.Text("the pause goal"), world.YoungRoom: a.Text("the free regions"),
	}
	var sizes []uint64
	pauses := map[string]uint64{}
	for _, gc := range a.collections {
		if name := names[world.YoungRule(gc.Figures[world.FigureYoungRule])]; name != "" {
			pauses[name]++
			sizes = append(sizes, gc.Figures[world.FigureYoungLimit])
		}
	}
	if sizes == nil || slices.Min(sizes) == slices.Max(sizes) {
		return
	}
	var rules []string
	for _, name := range ranked(pauses, itself) {
		rules = append(rules, a.Sprintf("by %s for %s", name, a.Plural(pauses[name], "pause")))
	}
	d.say("Over the run the young generation's limit lay between %s and %s, set %s.", report.Count(slices.Min(sizes)), a.regions(slices.Max(sizes)), a.List(rules))
}

func (a *analysis) mixed(d *draft, gc *recording.Collection) {
	f := gc.Figures
	if !has(f, world.FigureChosen, world.FigureCandidates) {
		d.say("a young collection also emptied some old regions: those in which the last marking had found least alive.")
		d.say("GC(%d) freed %s.", gc.ID, a.Size(freed(gc)))
		return
	}
	d.say("a young collection also took %s of the %s in old that waited to be emptied: those in which the last marking had found least alive.",
		report.Count(f[world.FigureChosen]), a.regions(f[world.FigureCandidates]))
	share := a.Text("Each such pause takes at least its share (G1MixedGCCountTarget)")
	switch world.OldRule(f[world.FigureOldRule]) {
	case world.OldAll:
		d.say("No limit stopped it short of the last.")
	case world.OldLeast:
		d.say("%s, and no more while the young generation's size is fixed.", share)
	case world.OldMost:
		d.say("%s, and beyond that no more than G1OldCSetRegionThresholdPercent of the heap.", share)
	case world.OldPauseGoal:
		d.say("%s. One more region was predicted to miss MaxGCPauseMillis: %s.", share, a.prediction(f))
	}
	if has(f, world.FigureGarbage, world.FigureLive) {
		d.say("They held %s of garbage, and %s that had to be copied. Marking leaves alone the regions that are then over "+
			"G1MixedGCLiveThresholdPercent alive, but one that is part empty can fill up afterwards.", a.Size(f[world.FigureGarbage]), a.Size(f[world.FigureLive]))
	}
	if gc.Request != nil && has(f, world.FigureNeeded) && !has(f, world.FigureLongestRun) {
		d.say("It came early: the heap had %s free, and the copies were predicted to need %s.", a.regions(f[world.FigureFree]), report.Count(f[world.FigureNeeded]))
	}
}

func (a *analysis) preventive(d *draft, gc *recording.Collection) {
	f := gc.Figures
	d.say("%s asked for %s, and granting that would have left too few regions to copy the survivors into, so the pause came early.",
		a.who(gc.Site), a.asked(gc.Request))
	if has(f, world.FigureFree, world.FigureNeeded) {
		d.say("The heap had %s free before the request, and by what had survived so far, the copies were predicted to need %s (G1UsePreventiveGC).",
			a.regions(f[world.FigureFree]), report.Count(f[world.FigureNeeded]))
	}
	a.tellSurvivors(d, gc)
}

func (a *analysis) periodic(d *draft, gc *recording.Collection) {
	interval := "G1PeriodicGCInterval"
	if has(gc.Figures, world.FigureInterval) {
		interval = a.Sprintf("G1PeriodicGCInterval, %s", report.Time(time.Duration(gc.Figures[world.FigureInterval])))
	}
	d.say("no collection had run for %s, so one was started to give unused memory back.", interval)
	if cycle := a.cycleOf(gc); cycle != nil {
		a.tellCycle(d, cycle)
	} else if gc.Kind == recording.Young {
		d.say("GC(%d) could start no cycle, since old regions of the last one still waited to be emptied, and only a cycle shrinks the heap.", gc.ID)
	}
	for _, later := range a.collections[a.indexOf(gc.ID):] {
		if was, now := total(later.Before).Capacity, a.capacityAfter(later); later.Word == recording.Periodic && now < was {
			d.say("After GC(%d) the heap shrank from %s to %s.", later.ID, a.Size(was), a.Size(now))
			return
		}
	}
	d.say("The heap did not shrink: it keeps -Xms, and up to MaxHeapFreeRatio free.")
}

// capacityAfter includes what the cycle that a pause started gave back.
func (a *analysis) capacityAfter(gc *recording.Collection) uint64 {
	if cycle := a.cycleOf(gc); cycle != nil {
		if remark := stepOf(cycle, recording.StepRemark); remark != nil && remark.After != nil {
			return total(remark.After).Capacity
		}
	}
	return total(gc.After).Capacity
}

// regionsFull explains a full collection that no failed copy led to.
func (a *analysis) regionsFull(d *draft, gc, previous *recording.Collection) {
	switch f := gc.Figures; {
	case gc.Request == nil:
		d.say("the young collection before it had left no room, so the whole heap was compacted.")
	case has(f, world.FigureNeeded, world.FigureLongestRun):
		d.say("%s asked for %s, which needs %s. Even after GC(%d), %s.", a.who(gc.Site), a.asked(gc.Request), a.inARow(f), previous.ID, a.freeRun(f))
	default:
		d.say("%s asked for %s, and even after GC(%d) no region could be had for it.", a.who(gc.Site), a.asked(gc.Request), previous.ID)
	}
	a.tellCompaction(d, gc)
}

func (a *analysis) inARow(f map[string]uint64) string {
	if f[world.FigureNeeded] == 1 {
		return a.Text("a region of its own")
	}
	return a.Sprintf("%s in a row", a.regions(f[world.FigureNeeded]))
}

func (a *analysis) freeRun(f map[string]uint64) string {
	if f[world.FigureFree] == 0 {
		return a.Text("no region was free")
	}
	return a.Sprintf("the heap had %s free, and at most %s in a row", a.regions(f[world.FigureFree]), report.Count(f[world.FigureLongestRun]))
}

// tellCompaction says whether marking could have spared a full collection.
func (a *analysis) tellCompaction(d *draft, gc *recording.Collection) {
	d.say("GC(%d) compacted the whole heap, freed %s and kept %s.", gc.ID, a.Size(freed(gc)), a.Size(total(gc.After).Used))
	if cycle := a.aborted[gc]; cycle != nil {
		d.say("The marking cycle GC(%d) had not finished in time, and was abandoned.", cycle.ID)
	}
}

func failedToCopy(gc *recording.Collection) bool {
	return gc.Kind == recording.Young && has(gc.Figures, world.FigureFailed)
}

// strandedIn returns the young objects that a collection left where they were.
func strandedIn(gc *recording.Collection) recording.Tallies {
	for _, m := range gc.Moves {
		if m.Word == recording.EvacuationFailed {
			return m.Tallies
		}
	}
	return nil
}

// evacuationFailed explains the pause that failed, or the full collection after it.
func (a *analysis) evacuationFailed(d *draft, gc, previous *recording.Collection) {
	failed, what := gc, a.Text("survivors")
	if gc.Kind == recording.Full {
		failed = previous
	}
	if stranded := strandedIn(failed); stranded != nil {
		most := slices.MaxFunc(stranded, func(s, t recording.Tally) int { return int(s.Bytes) - int(t.Bytes) })
		what += a.Sprintf(", most of all %s (%s)", a.Objects(most.Group, most.Objects), a.Size(most.Bytes))
		d.about(a.Groups[most.Group].Site)
	}
	d.say("GC(%d) ran out of free regions to copy into, and stranded %s.", failed.ID, what)
	a.tellStranding(d, failed)
	if gc != failed {
		d.say("That left no room when %s asked for %s.", a.who(gc.Site), a.asked(gc.Request))
		a.tellCompaction(d, gc)
	}
}

// countFailures keeps the pauses that failed apart from the full collections after them, which have the same word.
func (a *analysis) countFailures(d *draft) {
	var failed []report.Range
	pauses, full := 0, 0
	for _, gc := range a.collections {
		if failedToCopy(gc) {
			failed, pauses = report.Extend(failed, gc.ID), pauses+1
		}
		full += count(gc.Kind == recording.Full && gc.Word == recording.EvacuationFailed)
	}
	if pauses > 1 && full > 0 {
		d.say("Regions ran out in %s, which led to %s.", a.Ranges(failed), a.Plural(full, "full collection"))
	} else if pauses > 1 {
		d.say("Regions ran out in %s.", a.Ranges(failed))
	}
}

func (a *analysis) tellStranding(d *draft, gc *recording.Collection) {
	if f := gc.Figures; has(f, world.FigureFree, world.FigureEden, world.FigureStranded) {
		d.say("GC(%d) began with %s in eden and %s free. %s found no place and stayed put, in %s that could not be freed and now count as old. "+
			"The log calls that \"To-space exhausted\".",
			gc.ID, a.regions(f[world.FigureEden]), report.Count(f[world.FigureFree]), a.Size(f[world.FigureStranded]), a.regions(f[world.FigureFailed]))
	} else {
		d.say("What finds no place stays put, and its region becomes old with the garbage in it. The log calls that \"To-space exhausted\".")
	}
	kept := a.keptByFull(gc)
	switch {
	case kept > a.Run.MaxHeap/4*3:
		d.say("The heap is nearly full: the next full collection kept %s of %s. Only a larger -Xmx, or holding less, leaves regions to copy into.", a.Size(kept), a.Size(a.Run.MaxHeap))
	case world.YoungRule(gc.Figures[world.FigureYoungRule]) == world.YoungFixed:
		d.say("-Xmn or NewRatio has fixed the young generation's size, so it cannot shrink to leave room.")
	default:
		d.say("A larger -Xmx or G1ReservePercent leaves more regions to copy into.")
	}
}

// keptByFull returns what the first full collection after another left, or 0 if there was none or the heap's limit is not known.
func (a *analysis) keptByFull(after *recording.Collection) uint64 {
	for _, gc := range a.collections[a.indexOf(after.ID):] {
		if gc.Kind == recording.Full && a.Run.MaxHeap != 0 {
			return total(gc.After).Used
		}
	}
	return 0
}
