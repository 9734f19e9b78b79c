package analysis

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// This file is about the marking cycles of a heap of regions, during which other collections go on.

func stepOf(cycle *recording.Collection, name string) *recording.CycleStep {
	if i := slices.IndexFunc(cycle.Steps, func(s *recording.CycleStep) bool { return s.Name == name }); i >= 0 {
		return cycle.Steps[i]
	}
	return nil
}

// indexOf returns the place among all of the collection with a number.
func (a *analysis) indexOf(id int) int {
	i, _ := slices.BinarySearchFunc(a.collections, id, func(c *recording.Collection, id int) int { return cmp.Compare(c.ID, id) })
	return i
}

// pauseBefore returns the collection before another, passing over the start of a cycle. The first has itself.
func (a *analysis) pauseBefore(i int) *recording.Collection {
	if i > 1 && a.regional() && a.collections[i-1].Kind == recording.Cycle {
		i--
	}
	return a.collections[max(i-1, 0)]
}

// cycleOf returns the cycle that a collection is or starts, or nil.
func (a *analysis) cycleOf(gc *recording.Collection) *recording.Collection {
	if gc.Kind == recording.Cycle {
		return gc
	}
	if i := a.indexOf(gc.ID) + 1; gc.Kind == recording.Young && i < len(a.collections) && a.collections[i].Kind == recording.Cycle {
		return a.collections[i]
	}
	return nil
}

// addStep books a step, whose cycle has been added.
func (a *analysis) addStep(step *recording.CycleStep) {
	a.births(&step.Births)
	a.oldThinned = a.oldThinned || step.Figures[world.FigureReclaimed] > 0
	a.Summary.Elapsed, a.Summary.PeakUsed = max(a.Summary.Elapsed, step.At+step.Pause), max(a.Summary.PeakUsed, total(step.Before).Used)
	if step.Name == recording.StepAbort && a.last != nil {
		a.aborted[a.last] = a.collections[a.indexOf(step.Cycle)]
	}
}

// stepsOf lists a cycle's steps for the report, and the maps of those that have any.
func stepsOf(cycle *recording.Collection) (steps []report.Step, frames []recording.Frame) {
	for _, s := range cycle.Steps {
		row := report.Step{Name: s.Name, At: s.At, Pause: s.Pause, Capacity: total(s.After).Capacity}
		for i, after := range s.After {
			row.Before, row.After = append(row.Before, s.Before[i].Used), append(row.After, after.Used)
		}
		steps = append(steps, row)
		if len(s.Frames) == 0 {
			continue
		}
		if frames == nil {
			frames = append(frames, s.Frames[0])
		}
		frames = append(frames, recording.Frame{Phase: s.Name, Grid: s.Frames[len(s.Frames)-1].Grid})
	}
	return steps, frames
}

// trigger names the size of old at which a cycle starts.
func (a *analysis) trigger(f map[string]uint64) string {
	if has(f, world.FigurePercent) {
		return a.Sprintf("%s, which is InitiatingHeapOccupancyPercent (%d%%) of the heap's capacity", a.Size(f[world.FigureTrigger]), f[world.FigurePercent])
	}
	return a.Sprintf("%s, a trigger that G1UseAdaptiveIHOP predicted, in place of InitiatingHeapOccupancyPercent, from how much old had grown during earlier cycles", a.Size(f[world.FigureTrigger]))
}

func (a *analysis) oldOverTrigger(d *draft, gc *recording.Collection) {
	cycle := cmp.Or(a.cycleOf(gc), gc)
	if f := cycle.Figures; has(f, world.FigureUsed, world.FigureTrigger) {
		d.say("old's regions had come to %s, and marking starts above %s.", a.Size(f[world.FigureUsed]), a.trigger(f))
	} else {
		d.say("old had passed the size at which marking starts: InitiatingHeapOccupancyPercent of the heap, until G1UseAdaptiveIHOP has cycles to predict from.")
	}
	a.tellCycle(d, cycle)
	d.say("A cycle starts in the next young collection after that size is passed. The program and its young collections go on during it.")
	predicted := 0
	for _, c := range a.collections {
		predicted += count(c.Word == recording.Occupancy && has(c.Figures, world.FigureTrigger) && !has(c.Figures, world.FigurePercent))
	}
	if predicted > 0 && has(cycle.Figures, world.FigurePercent) {
		d.say("For %s the trigger was predicted instead, from how much old had grown during earlier ones (G1UseAdaptiveIHOP).", a.Plural(predicted, "other cycle"))
	}
}

func isUndone(cycle *recording.Collection) bool {
	return cycle.Figures[world.FigureUndone] != 0 || len(cycle.Steps) == 1 && cycle.Steps[0].Name == recording.StepEnd
}

// tellCycle says what came of a cycle.
func (a *analysis) tellCycle(d *draft, cycle *recording.Collection) {
	remark, cleanup := stepOf(cycle, recording.StepRemark), stepOf(cycle, recording.StepCleanup)
	switch {
	case isUndone(cycle):
		d.say("After that pause, and without the request, old was under the trigger, so the cycle GC(%d) was undone before it marked anything.", cycle.ID)
	case stepOf(cycle, recording.StepAbort) != nil:
		d.say("A full collection came before the cycle GC(%d) could finish.", cycle.ID)
	case (remark == nil || cleanup == nil) && !a.Summary.Complete && a.Knows(recording.Ending):
		d.say("The cycle GC(%d) has not finished where the recording stops.", cycle.ID)
	case remark == nil || cleanup == nil:
		d.say("The cycle GC(%d) had not finished when the run ended.", cycle.ID)
	default:
		found := ""
		if f := cleanup.Figures; f[world.FigureCandidates] > 0 && has(f, world.FigureLive) {
			found = a.Sprintf(", and its Cleanup listed %s for later pauses to empty, with %s alive and %s of garbage",
				a.regions(f[world.FigureCandidates]), a.Size(f[world.FigureLive]), a.Size(f[world.FigureGarbage]))
		} else if has(f, world.FigureCandidates) && f[world.FigureCandidates] == 0 {
			found = a.Text(", and its Cleanup found no region worth emptying")
		}
		before := total(remark.Before).Used
		if bytes := before - min(before, total(remark.After).Used); bytes > 0 {
			d.say("The Remark of GC(%d) freed %s in regions with nothing alive%s.", cycle.ID, a.Size(bytes), found)
		} else {
			d.say("The Remark of GC(%d) found no region wholly dead%s.", cycle.ID, found)
		}
	}
}
