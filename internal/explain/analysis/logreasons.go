package analysis

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// whyLogged writes a note for each reason, around the collection for which the log has most figures.
func (a *analysis) whyLogged(words []string, byWord map[string][]int) {
	detail := func(i int) int {
		gc := a.collections[i]
		decisive := gc.Word != recording.EdenFull && (has(gc.Figures, world.FigureTrigger) || has(gc.Figures, world.FigureEstimate) || has(gc.Figures, world.FigureNeeded))
		return 2*count(decisive) + count(!gc.Logged.Unsplit)
	}
	for _, word := range words {
		d, example := a.logDraft(report.KindCollection, word), byWord[word][0]
		for _, i := range byWord[word] {
			if d.Collections = report.Extend(d.Collections, a.collections[i].ID); detail(i) > detail(example) {
				example = i
			}
		}
		d.Example = &example
		maps.Copy(d.Figures, a.collections[example].Figures)
		if word == recording.Unknown {
			a.unknownCauses(d, byWord[word])
		} else if !a.giveLoggedCause(d, example, word) {
			a.giveCause(d, example, word)
		}
		if word == recording.EvacuationFailed {
			a.countFailures(d)
		} else if len(byWord[word]) > 1 && word != recording.Unknown {
			d.say("The same reason holds for %s.", a.Ranges(d.Collections))
		}
		d.publish()
	}
}

func (a *analysis) unknownCauses(d *draft, indexes []int) {
	causes := map[string]uint64{}
	for _, i := range indexes {
		causes[a.collections[i].Cause]++
	}
	var list []string
	for _, cause := range first(ranked(causes, itself), 2*maxAlike) {
		if cause != "" {
			list = append(list, cause+" ("+report.Count(causes[cause])+")")
		}
	}
	d.say("the log does not tell which rule started %s.", a.Ranges(d.Collections))
	if list != nil {
		d.say("The causes that it gives: %s.", a.List(list))
	}
	if a.collector.Name == "" && a.Run.Collector != "" {
		d.say("Tenure does not have the rules of %s, so only its pauses and the heap's use are told.", a.Run.Collector)
	}
}

// lacks says which option gives a figure.
func (a *analysis) lacks(d *draft, what, unified, classic string) {
	switch {
	case !a.recorded.Log.Classic:
		d.say("The log lacks %s: -Xlog:gc*%s has that.", what, unified)
	case classic != "":
		d.say("The log lacks %s: -XX:+%s has that.", what, classic)
	default:
		d.say("The log lacks %s, which this JDK does not print.", what)
	}
}

// giveLoggedCause reports whether a word has sentences of its own for a log, where those for a recording need more.
func (a *analysis) giveLoggedCause(d *draft, i int, word string) bool {
	gc, previous := a.collections[i], a.pauseBefore(i)
	f, split := gc.Figures, a.Generational() && !gc.Logged.Unsplit
	old := a.space(gc.Before, world.OldPool)
	switch {
	case word == recording.EdenFull:
		if eden := a.space(gc.Before, world.EdenPool); split && eden.Used > 0 {
			d.say("eden had no room for a request, with %s in use.", a.Size(eden.Used))
		} else {
			d.say("eden had no room for a request.")
		}
	case word == recording.GuaranteeRefused && has(f, recording.OldAvailable, recording.YoungUsed, recording.Estimate):
		a.guaranteeRefused(d, gc)
	case word == recording.GuaranteeRefused || word == recording.Ergonomics:
		a.loggedPromise(d, gc, previous)
	case word == recording.PromotionFailed:
		d.say("GC(%d) found an object alive that fitted nowhere, so it could not finish and a full collection followed.", previous.ID)
		if a.Generational() {
			old = a.space(previous.Before, world.OldPool)
			d.say("It began with %s in the young generation, and %s free in old's %s.", a.Size(total(previous.Before).Used-old.Used), a.Size(free(old)), a.Size(old.Capacity))
		}
	case word == recording.OldFull:
		a.loggedOldFull(d, gc, previous)
	case word == recording.Occupancy || word == recording.Humongous && has(f, world.FigureTrigger):
		a.loggedTrigger(d, gc, word)
		return true
	case word == recording.MetaspaceThreshold:
		d.say("class metadata had reached the threshold at which a collection unloads classes, however empty the heap is.")
		if gc.Areas.MetaspaceUsed > 0 {
			d.say("%s of it was in use.", a.Size(gc.Areas.MetaspaceUsed))
		}
		d.say("-XX:MetaspaceSize is the first such threshold, not an initial size.")
		return true
	case word == recording.LastResort:
		d.say("even a full collection had not made room, so another cleared every soft reference.")
		d.say("If that is not enough the program gets an OutOfMemoryError, which a GC log does not record.")
	case word == recording.HeapFull && !a.regional():
		d.say("the heap had no room for a request, so the program was stopped to collect all of it.")
	default:
		return false
	}
	d.say("GC(%d) freed %s and left %s in the heap.", gc.ID, a.Size(freed(gc)), a.Size(total(gc.After).Used))
	return true
}

func (a *analysis) loggedPromise(d *draft, gc, previous *recording.Collection) {
	if gc.Figures[world.FigureAfterYoung] != 0 {
		d.say("GC(%d) left less room in old than the next young collection is expected to promote, so a full one followed at once.", previous.ID)
	} else {
		d.say("a full collection ran in place of a young one, because old could not promise room for the survivors.")
	}
	if old := a.space(gc.Before, world.OldPool); a.Generational() && !gc.Logged.Unsplit {
		d.say("Old had %s free of its %s, and the young generation had %s in use.", a.Size(free(old)), a.Size(old.Capacity), a.Size(total(gc.Before).Used-old.Used))
	}
	estimate := a.Text("the estimate, which is a padded average of earlier promotions")
	switch {
	case has(gc.Figures, world.FigureEstimate):
		d.say("The estimate, a padded average of earlier promotions, was %s.", a.Size(gc.Figures[world.FigureEstimate]))
	case gc.Word == recording.Ergonomics:
		a.lacks(d, estimate, ",gc+ergo=debug", "PrintAdaptiveSizePolicy")
	default:
		a.lacks(d, estimate, ",gc=trace", "")
	}
}

func (a *analysis) loggedOldFull(d *draft, gc, previous *recording.Collection) {
	afterYoung := previous.Kind == recording.Young && total(previous.After).Used == total(gc.Before).Used
	was, now := total(previous.Before).Capacity, total(previous.After).Capacity
	switch old := a.space(gc.Before, world.OldPool); {
	case afterYoung && now > was && a.collector.Name != "" && !a.adaptive():
		d.say("old had to grow to take what GC(%d) promoted, and growth is always followed by a full collection.", previous.ID)
		d.say("A heap that starts large enough (-Xms) has none of these.")
	case afterYoung:
		d.say("GC(%d) had not left enough room, in eden for the request or in old.", previous.ID)
	case a.Generational() && !gc.Logged.Unsplit:
		d.say("a request needed room that no young collection could make, and old had %s free.", a.Size(free(old)))
	default:
		d.say("a request needed room that no young collection could make.")
	}
}

func (a *analysis) loggedTrigger(d *draft, gc *recording.Collection, word string) {
	subject := a.Term(world.OldPool.String())
	if word == recording.Humongous {
		subject = a.Text("with an object of over half a region, which is born there, old")
	} else if !a.regional() {
		d.say("the heap's use had reached the size at which marking starts.")
		return
	}
	d.say("%s had passed the size at which marking starts: InitiatingHeapOccupancyPercent of the heap, until G1UseAdaptiveIHOP has cycles to predict from.", subject)
	if f := gc.Figures; has(f, world.FigureUsed, world.FigureTrigger) {
		d.say("Its regions had come to %s, and the trigger was %s.", a.Size(f[world.FigureUsed]), a.Size(f[world.FigureTrigger]))
	} else {
		a.lacks(d, a.Text("the trigger"), ",gc+ergo+ihop=debug", "PrintAdaptiveSizePolicy")
	}
	if cycle := a.cycleOf(gc); cycle != nil && !a.recorded.Log.Classic { // where Remark has no figures
		a.tellCycle(d, cycle)
	}
}

// An influx is all that reached old by one rule, with the occasion on which most did.
type influx struct {
	bytes       uint64
	collections []report.Range
	most        recording.Arrival
	gc          *recording.Collection // nil if that was after the last
}

// whyArrived writes a note for each rule that put bytes in old, the one that moved most first.
func (a *analysis) whyArrived() {
	byWord := map[string]*influx{}
	add := func(list []recording.Arrival, gc *recording.Collection) {
		for _, arrival := range list {
			key := arrival.Word + strings.Repeat(" born", count(arrival.Born))
			if byWord[key] == nil {
				byWord[key] = new(influx)
			}
			in := byWord[key]
			if in.bytes += arrival.Bytes; arrival.Bytes > in.most.Bytes {
				in.most, in.gc = arrival, gc
			}
			if gc != nil {
				in.collections = report.Extend(in.collections, gc.ID)
			}
		}
	}
	for _, gc := range a.collections {
		add(gc.Logged.Arrivals, gc)
	}
	add(a.recorded.Log.Last, nil)
	for _, key := range ranked(byWord, func(in *influx) uint64 { return in.bytes }) {
		if in := byWord[key]; in.most.Word != recording.Unknown || in.bytes >= much {
			d := a.logDraft(report.KindPromotion, in.most.Word)
			d.Collections, d.Figures["bytes"] = in.collections, in.bytes
			a.giveLoggedRule(d, in)
			d.publish()
		}
	}
}

func (a *analysis) giveLoggedRule(d *draft, in *influx) {
	bytes, when := a.Size(in.bytes), a.Ranges(in.collections)
	switch word := in.most.Word; {
	case word == recording.Humongous:
		d.say("at least %s of regions went to objects that skipped eden, to be born in old.", bytes)
		d.say("Half a region is %s. A larger object takes whole regions of its own, and never moves.", a.Size(a.Run.RegionSize/2))
	case in.most.Born:
		d.say("%s skipped eden, to be born in old.", bytes)
		d.say("%s", map[string]string{
			recording.HalfOfEden: a.Text("This collector puts an object there if it does not fit in eden and is half of eden's size or more."),
			recording.Pretenured: a.Text("PretenureSizeThreshold is set, which puts larger objects there."),
			recording.Unknown:    a.Text("A log does not say whether it was too large for eden, or eden had no room even after a collection."),
		}[word])
	case word == recording.SurvivorOverflow:
		d.say("at least %s went to old in %s, because the survivor space was full.", bytes, when)
		d.say("GC(%d) promoted %s, and only %s was old enough to go by age.", in.gc.ID, a.Size(promotedBy(in.gc)), a.Size(promotedBy(in.gc)-in.most.Bytes))
		if room := a.space(in.gc.After, world.SurvivorPool); room.Used > 0 {
			d.say("It left %s in the survivor space.", a.Size(room.Used))
		}
	case word == recording.FullCollection:
		d.say("at least %s went to old in %s.", bytes, when)
		d.say("A full collection moves every live young object to old, whatever its age, as far as there is room.")
	case word == recording.EvacuationFailed:
		d.say("old grew by %s in %s, which ran out of free regions to copy into.", bytes, when)
	case word == recording.Unknown:
		d.say("%s went to old in %s, by age or for lack of room.", bytes, when)
		if !slices.ContainsFunc(a.collections, func(gc *recording.Collection) bool { return gc.Ages != nil }) {
			a.lacks(d, a.Text("the tenuring threshold"), ",gc+age=trace", "PrintTenuringDistribution")
		}
	default:
		d.Figures["limit"] = uint64(in.most.Threshold)
		d.say("up to %s went to old in %s, by age.", bytes, when)
		d.say("In GC(%d) the threshold was %d, %s.", in.gc.ID, in.most.Threshold, map[string]string{
			recording.MaxAge:      a.Text("which is MaxTenuringThreshold"),
			recording.DynamicAge:  a.Text("the age at which the survivors of the collection before added up to more than the desired size (TargetSurvivorRatio)"),
			recording.AdaptiveAge: a.Text("to which this collector had moved it from InitialTenuringThreshold, a step at a time"),
		}[word])
	}
}
