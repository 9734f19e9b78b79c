package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// This file is about generations that a policy sizes by what collections cost.

func (a *analysis) adaptive() bool { return a.collector.Adaptive() }

func (a *analysis) ergonomics(d *draft, gc, previous *recording.Collection) {
	f := gc.Figures
	room, estimate := free(a.space(gc.Before, world.OldPool)), a.Text("what")
	if has(f, world.FigureEstimate) {
		estimate = a.Sprintf("the %s that", a.Size(f[world.FigureEstimate]))
	}
	switch {
	case f[world.FigureToSpace] != 0:
		d.say("a full collection ran in place of a young one, because the last left both survivor spaces in use.")
		return
	case f[world.FigureAfterYoung] != 0: // as some releases of HotSpot do
		d.say("GC(%d) left %s free in old, less than %s the next young collection is expected to promote, so a full one followed at once.", previous.ID, a.Size(room), estimate)
	default:
		d.say("old had %s free, no more than %s a young collection is expected to promote, so a full one ran in its place.", a.Size(room), estimate)
	}
	d.say("No survivor had failed to fit: the estimate is a padded average of earlier promotions (PromotedPadding).")
	if was, now := a.space(gc.Before, world.OldPool).Capacity, a.space(gc.After, world.OldPool).Capacity; now > was {
		d.say("Only old's present size counts, and GC(%d) then enlarged it from %s to %s. A larger -Xms spares such collections.", gc.ID, a.Size(was), a.Size(now))
	}
}

// resized returns by how much a collection's policy changed the spaces. Old also grows when it is full, which is no policy.
func (a *analysis) resized(gc *recording.Collection) (bytes uint64) {
	for i, after := range gc.After {
		if gc.Kind == recording.Full || a.Run.Spaces[i] != world.OldPool.String() {
			bytes += max(gc.Before[i].Capacity, after.Capacity) - min(gc.Before[i].Capacity, after.Capacity)
		}
	}
	return bytes
}

// adaptiveSize tells how far the spaces' sizes ranged, and why the largest step was taken.
func (a *analysis) adaptiveSize() {
	if !a.adaptive() || !a.Generational() { // a log may have only totals
		return
	}
	d, example := a.draft(report.KindCollection, report.AdaptiveSize), -1
	weight := func(gc *recording.Collection) uint64 { // one that has its reasons comes first
		return a.resized(gc) + a.Run.MaxHeap*uint64(count(has(gc.Figures, world.FigureEdenGoal)))
	}
	for i, gc := range a.collections {
		if a.resized(gc) > 0 {
			if d.Collections = report.Extend(d.Collections, gc.ID); example < 0 || weight(gc) > weight(a.collections[example]) {
				example = i
			}
		}
	}
	if example < 0 {
		return
	}
	gc := a.collections[example]
	d.Example, d.Own = &example, true // the whole program's behaviour sizes them
	maps.Copy(d.Figures, gc.Figures)
	d.say("the collector resized %s.", a.changes(gc.Before, gc.After))
	a.tellGoal(d, gc.Figures)
	a.tellShares(d, gc)
	for _, c := range slices.Backward(a.collections) {
		if f := c.Figures; has(f, world.FigureSurviving, world.FigureSurvivorMost) {
			d.say("A survivor space follows a padded average of what survives, last %s, up to %s (MinSurvivorRatio). SurvivorRatio does not hold it.",
				a.Size(f[world.FigureSurviving]), a.Size(f[world.FigureSurvivorMost]))
			break
		}
	}
	if changes := a.changes(a.collections[0].Before, a.collections[len(a.collections)-1].After); changes != "" && len(a.collections) > 1 {
		d.say("Over the run, %s took %s.", a.Ranges(d.Collections), changes)
	}
	d.say("-XX:-UseAdaptiveSizePolicy turns this off.")
	d.publish()
}

func (a *analysis) changes(before, after []recording.Space) string {
	var parts []string
	for i, name := range a.Run.Spaces {
		if before[i].Capacity != after[i].Capacity {
			parts = append(parts, a.Sprintf("%s from %s to %s", a.Term(name), a.Size(before[i].Capacity), a.Size(after[i].Capacity)))
		}
	}
	return a.List(parts)
}

// tellShares explains the changes that do not follow from the goal.
func (a *analysis) tellShares(d *draft, gc *recording.Collection) {
	growth := func(role world.PoolRole) int {
		return cmp.Compare(a.space(gc.After, role).Capacity, a.space(gc.Before, role).Capacity)
	}
	switch eden, survivor := growth(world.EdenPool), growth(world.SurvivorPool); {
	case eden < 0 && (survivor > 0 || world.Goal(gc.Figures[world.FigureEdenGoal]) == world.GoalThroughput):
		d.say("Eden shares the young generation with the two survivor spaces, and they come first.")
	case eden > 0 && survivor < 0:
		d.say("Eden can have what the two survivor spaces give up.")
	}
	if gc.Kind == recording.Full && growth(world.OldPool) != 0 {
		d.say("Old is set to what a full collection leaves in it, here %s, and room for promotions.", a.Size(a.space(gc.After, world.OldPool).Used))
	}
}

func (a *analysis) tellGoal(d *draft, f map[string]uint64) {
	cost := a.Sprintf("By a cost model, not a clock, collections took %.1f%% of the time, and GCTimeRatio allows %.1f%%",
		float64(f[world.FigureCostPerMille])/10, float64(f[world.FigureGoalPerMille])/10)
	switch world.Goal(f[world.FigureEdenGoal]) {
	case world.GoalPause:
		d.say("By a cost model, not a clock, pauses were over MaxGCPauseMillis or MaxGCMinorPauseMillis, so the generation with the longer ones is to shrink.")
	case world.GoalThroughput:
		d.say("%s. So it wants more room in eden and in old, as far as their generations may grow.", cost)
	case world.GoalFootprint:
		d.say("%s. That goal is met, so it wants less room in eden and in old, as far as their generations may shrink.", cost)
	default:
		d.say("It aims first at MaxGCPauseMillis, then at GCTimeRatio, and then at a small heap.")
	}
}

// giveAdaptiveAge finds the collection that last moved the threshold.
func (a *analysis) giveAdaptiveAge(d *draft, r *rule) {
	threshold := int(r.move.Limit)
	d.say("In GC(%d) the threshold was %d. This collector starts at InitialTenuringThreshold and moves it a step at a time; it reads no age table.", r.gc.ID, threshold)
	var mover *recording.Collection
	for _, gc := range slices.Backward(a.collections[:a.indexOf(r.gc.ID)]) {
		switch {
		case gc.Ages == nil:
		case gc.Ages.Threshold == threshold:
			mover = gc
		case mover != nil:
			d.say("GC(%d) had moved it from %d, because %s.", mover.ID, gc.Ages.Threshold, a.whyThresholdMoved(mover, threshold > gc.Ages.Threshold))
			return
		}
	}
}

func (a *analysis) whyThresholdMoved(gc *recording.Collection, raised bool) string {
	f := gc.Figures
	switch {
	case !has(f, world.FigureSurviving, world.FigureSurvivorMost):
		return a.Text("of what young and full collections cost, or for lack of room for the survivors")
	case raised:
		return a.Text("full collections cost more than young ones, by a cost model")
	case slices.ContainsFunc(gc.Moves, func(m recording.Move) bool { return m.Word == recording.SurvivorOverflow }):
		return a.Text("its survivors did not all fit in the survivor space")
	case f[world.FigureSurviving] > f[world.FigureSurvivorMost]:
		return a.Sprintf("%s was expected to survive, and a survivor space may have %s", a.Size(f[world.FigureSurviving]), a.Size(f[world.FigureSurvivorMost]))
	}
	return a.Text("young collections cost more than full ones, by a cost model")
}
