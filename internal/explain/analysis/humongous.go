package analysis

import (
	"fmt"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// The bounds of G1HeapRegionSize, and the fewest regions that leave a collector room to work.
const (
	leastRegion, mostRegion = 1 << 20, 32 << 20
	fewestRegions           = 12
)

const regionFlag = "-XX:G1HeapRegionSize="

func regionOption(bytes uint64) string { return fmt.Sprintf("%s%dm", regionFlag, bytes>>20) }

// humongousRequest explains a pause, or a cycle, that an object of over half a region started.
func (a *analysis) humongousRequest(d *draft, gc *recording.Collection) {
	asked, cycle := a.Sprintf("%s asked for %s, which is over half a region", a.who(gc.Site), a.asked(gc.Request)), a.cycleOf(gc)
	switch f := gc.Figures; {
	case cycle != nil && cycle.Word == recording.Humongous && has(cycle.Figures, world.FigureUsed, world.FigureTrigger):
		d.say("%s and so is born in old. That would take old to %s, and marking starts above %s.", asked, a.Size(cycle.Figures[world.FigureUsed]), a.trigger(cycle.Figures))
	case has(f, world.FigureNeeded, world.FigureLongestRun):
		d.say("%s and needs %s, but %s.", asked, a.inARow(f), a.freeRun(f))
	case cycle != nil && cycle.Word == recording.Humongous:
		d.say("%s and so is born in old. That would take old past the size at which marking starts (InitiatingHeapOccupancyPercent).", asked)
	default:
		d.say("%s, and no free regions in a row could be had for it.", asked)
	}
	if n := gc.Figures[world.FigureReclaimed]; n > 0 {
		d.say("GC(%d) freed %s of such objects: a young collection can, for dead arrays that hold no references.", gc.ID, a.regions(n))
	}
	if cycle == nil {
		return
	}
	a.tellCycle(d, cycle)
	var cycles, undone int
	for _, c := range a.collections {
		if c.Kind == recording.Cycle && c.Word == recording.Humongous {
			cycles, undone = cycles+1, undone+count(isUndone(c))
		}
	}
	if cycles > 1 {
		d.say("Such requests started %s, of which %s undone.", a.Plural(cycles, "cycle"), a.wereCount(undone))
	}
}

func (a *analysis) wereCount(n int) string {
	if n == 1 {
		return a.Text("1 was")
	}
	return a.Sprintf("%s were", report.Count(n))
}

// unusedShare returns the part of their regions that objects of one size leave unused.
func unusedShare(each, region uint64) float64 {
	if each <= region/2 {
		return float64(region%each) / float64(region)
	}
	return float64(unusedEnd(each, region)) / float64(each+unusedEnd(each, region))
}

func unusedEnd(bytes, region uint64) uint64 { return (region - bytes%region) % region }

// oneSize returns the size of a rule's objects, if the figures are those of equal ones; or 0.
func (a *analysis) oneSize(r *rule) uint64 {
	each := r.Bytes / max(r.Objects, 1)
	if a.Run.RegionSize == 0 || each*r.Objects != r.Bytes || each%8 != 0 || unusedEnd(each, a.Run.RegionSize)*r.Objects != r.unused {
		return 0
	}
	return each
}

// regionSizeFor returns the next larger size of region that is good, or else the next smaller; or 0.
func (a *analysis) regionSizeFor(good func(region uint64) bool) uint64 {
	for region := 2 * max(a.Run.RegionSize, leastRegion/2); region <= min(mostRegion, a.Run.MaxHeap/fewestRegions); region *= 2 {
		if good(region) {
			return region
		}
	}
	for region := a.Run.RegionSize / 2; region >= leastRegion; region /= 2 {
		if good(region) {
			return region
		}
	}
	return 0
}

func (a *analysis) giveHumongous(d *draft, r *rule, needs string) {
	d.say("Half a region is %s, and %s with its header. Such an object takes whole regions of its own, and never moves.", a.Size(r.move.Limit), needs)
	if each := a.oneSize(r); each != 0 {
		if each-r.move.Limit < 1<<10 {
			d.say("That is %d bytes too many.", each-r.move.Limit)
		}
		if region := a.regionSizeFor(func(region uint64) bool { return each <= region/2 }); region != 0 {
			d.say("With %s it would be born in eden, and copied by each pause that it survives. "+
				"That helps only if it dies young, so measure it first with tenure compare.", regionOption(region))
		}
	}
}

// humongousWaste looks for the trace at which a group's live objects left most of their last regions unused.
func (a *analysis) humongousWaste() {
	type waste struct {
		trace        *recording.Trace
		live, unused uint64
	}
	found := map[int]waste{}
	for _, t := range a.traces {
		for _, live := range t.Live {
			b := &a.books[live.Group]
			r := b.rules[recording.Humongous]
			if r == nil || !a.Owns(live.Group) || r.unused < (r.Bytes+r.unused)/unusedPart {
				continue
			}
			bytes := live.Bytes
			if live.Bytes != live.Objects*a.oneSize(r) { // the line's smaller objects may be among them
				bytes = live.Minus(b.born.Minus(r.Amount)).Bytes
			}
			unused := uint64(float64(bytes) * float64(r.unused) / float64(max(r.Bytes, 1)))
			if unused >= max(much, a.Run.MaxHeap/gapShare) && unused > found[live.Group].unused {
				found[live.Group] = waste{t, bytes, unused}
			}
		}
	}
	for _, group := range first(ranked(found, func(w waste) uint64 { return w.unused }), maxAlike) {
		w, d := found[group], a.finding(report.HumongousWaste, group)
		d.at(w.trace)
		d.Holders, d.Figures["bytes"], d.Figures["live"] = a.holderAt(w.trace, group), w.unused, w.live
		d.say("%s of %s took %s of the heap %s: %s lay unused in their last regions.",
			a.Size(w.live), a.Objects(group, 1), a.Size(w.live+w.unused), a.whenTraced(w.trace), a.Size(w.unused))
		a.cureWaste(d, a.oneSize(a.books[group].rules[recording.Humongous]))
		d.publish()
	}
}

func (a *analysis) cureWaste(d *draft, each uint64) {
	region := a.Run.RegionSize
	if each == 0 {
		d.say("An object of over half a region takes whole ones, and G1HeapRegionSize is %s. These differ in size, so the figures go by their average.", a.Size(region))
		d.Cure, d.Resize = a.Sprintf("Keep the data in pieces well under %s, or use larger regions.", a.Size(region/2)), regionFlag
		return
	}
	taken := each + unusedEnd(each, region)
	d.say("Each has %s bytes with its header, which is over half a region, and so takes %s of %s that nothing else can share.",
		report.Count(each), a.Plural(taken/region, "whole region"), a.Size(region))
	pieces := a.Sprintf("keep the data in pieces well under %s", a.Size(region/2))
	if over := each % region; each > region && over < 1<<10 {
		pieces = a.Sprintf("make each %d bytes smaller", over)
	}
	better := a.regionSizeFor(func(region uint64) bool { return unusedShare(each, region) < 1.0/unusedPart })
	if better == 0 {
		d.Cure = a.Sprintf("No G1HeapRegionSize that suits a heap of %s would cure it: %s.", a.Size(a.Run.MaxHeap), pieces)
		return
	}
	d.Figures["regionSize"], d.Try = better, regionOption(better)
	d.Cure = a.Sprintf("With %s they would leave %.0f%% of their regions unused, not %.0f%%. Or %s.",
		d.Try, 100*unusedShare(each, better), 100*unusedShare(each, region), pieces)
}

// regionGaps explains free regions that a request could not use.
func (a *analysis) regionGaps(d *draft, o *recording.OutOfMemory) {
	d.say("It needs regions in a row, and no collection moves an object of over half a region (G1HeapRegionSize is %s), so those that live keep the gaps apart.",
		a.Size(a.Run.RegionSize))
	d.Cure = a.Sprintf("Ask for less than %s at a time, make the large objects that last together, or use regions so large that those can move.", a.Size(o.LargestGap))
	d.Resize = regionFlag
}
