package analysis

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// whyCollected writes a note for each reason, in the order in which they first
// came, around the first collection of the line that started most.
func (a *analysis) whyCollected() {
	var words []string
	byWord := map[string][]int{}
	for i, gc := range a.collections {
		for _, word := range wordsOf(gc) {
			if byWord[word] == nil {
				words = append(words, word)
			}
			byWord[word] = append(byWord[word], i)
		}
	}
	if a.recorded.Log != nil {
		a.whyLogged(words, byWord)
		a.whyArrived()
		return
	}
	for _, word := range words {
		d, starts, example := a.draft(report.KindCollection, word), map[int]uint64{}, map[int]int{}
		for _, i := range slices.Backward(byWord[word]) {
			starts[a.collections[i].Site]++
			example[a.collections[i].Site] = i
		}
		for _, i := range byWord[word] {
			d.Collections = report.Extend(d.Collections, a.collections[i].ID)
		}
		sites := ranked(starts, itself)
		for _, site := range first(sites, 3) {
			d.about(site)
		}
		i := example[sites[0]]
		d.Example = &i
		maps.Copy(d.Figures, a.collections[i].Figures)
		a.giveCause(d, i, word)
		var lines []string
		for _, site := range first(sites, 3) {
			lines = append(lines, a.Sprintf("times|%s at %s", report.Count(starts[site]), a.Sites[site].Name))
		}
		if len(sites) > 3 {
			lines = append(lines, a.Sprintf("the rest at %s", a.Plural(len(sites)-3, "other line")))
		}
		switch {
		case word == recording.EvacuationFailed:
			a.countFailures(d)
		case len(sites) > 1:
			d.say("The same reason holds for %s: %s.", a.Ranges(d.Collections), a.List(lines))
		case len(byWord[word]) == 1:
		case strings.Contains(d.Headline, a.Sites[sites[0]].Name):
			d.say("The same reason and line hold for %s.", a.Ranges(d.Collections))
		default:
			d.say("The same reason holds for %s.", a.Ranges(d.Collections))
		}
		d.publish()
	}
}

// captionMaps gives each map the start of its collection's own explanation.
func (a *analysis) captionMaps() {
	for i := range a.Maps {
		d, at := a.draft("", ""), a.indexOf(a.Maps[i].Collection)
		a.giveCause(d, at, a.collections[at].Word)
		a.Maps[i].Reason = a.Sentences(append([]string{d.Headline}, first(d.Details, 1)...)...)
	}
}

// wordsOf returns why a collection ran, and what else it did that no other note would tell.
func wordsOf(gc *recording.Collection) []string {
	words := []string{gc.Word}
	if gc.Variant == recording.VariantMixed {
		words = append(words, recording.Mixed)
	}
	if failedToCopy(gc) && strandedIn(gc) == nil {
		words = append(words, recording.EvacuationFailed)
	}
	return slices.Compact(words)
}

// giveCause explains the collection at an index by one of its words.
func (a *analysis) giveCause(d *draft, i int, word string) {
	gc, previous := a.collections[i], a.pauseBefore(i)
	f, who, asked := gc.Figures, a.who(gc.Site), a.asked(gc.Request)
	if gc.Request != nil {
		d.Figures["request"] = gc.Request.Bytes
	}
	if a.regional() && a.giveRegionalCause(d, gc, previous, word) {
		return
	}
	switch word {
	case recording.Ergonomics:
		a.ergonomics(d, gc, previous)
	case recording.EdenFull:
		d.Figures[recording.EdenFree] = free(a.space(gc.Before, world.EdenPool))
		d.say("%s asked for %s, and eden had %s free.", who, asked, a.objectSize(d.Figures[recording.EdenFree]))
		a.tellSurvivors(d, gc)
	case recording.HeapFull:
		a.heapFull(d, gc)
	case recording.GuaranteeRefused:
		a.guaranteeRefused(d, gc)
	case recording.PromotionFailed:
		stranded := a.Text("an object")
		if s := previous.Stranded; s != nil {
			stranded = a.Sprintf("%s from %s", a.asked(s), a.SiteOf(s.Group))
			d.about(a.Groups[s.Group].Site)
			d.Figures["stranded"] = s.Bytes
		}
		d.say("GC(%d) found %s alive, and it fitted nowhere.", previous.ID, stranded)
		if old := a.Size(free(a.space(previous.After, world.OldPool))); a.adaptive() { // the space that it copied to is not the one that is measured
			d.say("Old had %s left and could not grow, so the young collection could not finish and a full one followed.", old)
		} else {
			d.say("The survivor space had %s left and old %s, so the young collection could not finish and a full one followed.",
				a.Size(free(a.space(previous.After, world.SurvivorPool))), old)
		}
	case recording.OldFull:
		a.oldFull(d, gc, previous)
	case recording.Occupancy:
		d.say("%s asked for %s, which took the heap's use to %s; marking starts at %s.", who, asked, a.Size(f[recording.Used]), a.Size(f[recording.Trigger]))
		d.say("The program runs on during the marking, and what it allocates meanwhile survives this cycle.")
	case recording.Explicit:
		a.explicit(d, gc)
	case recording.MetaspaceThreshold:
		d.Figures["committed"], d.Figures["threshold"] = gc.Areas.MetaspaceCommitted, gc.Areas.MetaspaceThreshold
		if areas := gc.Areas; areas.ClassLimit != 0 && areas.ClassCommitted+classSpaceStep > areas.ClassLimit {
			d.say("%s loaded a class while %s of the class space was committed, against its limit of %s (-XX:CompressedClassSpaceSize).",
				who, a.Size(areas.ClassCommitted), a.Size(areas.ClassLimit))
			d.say("%s", a.unloading(gc))
			break
		}
		d.say("%s loaded a class while %s of class metadata was committed, against a threshold of %s.",
			who, a.Size(gc.Areas.MetaspaceCommitted), a.Size(gc.Areas.MetaspaceThreshold))
		d.say("%s -XX:MetaspaceSize is the first such threshold, not an initial size.", a.unloading(gc))
	case recording.LastResort:
		a.lastResort(d, gc)
	case recording.Stress:
		d.say("-XX:StressGC collects at every so many allocations, whatever is free.")
	default:
		d.say("the log gives its cause as %s.", gc.Cause)
	}
}

func (a *analysis) unloading(gc *recording.Collection) string {
	switch {
	case a.regional() && gc.Kind != recording.Full:
		return a.Text("Only a marking of the whole heap can unload classes, so a young collection starts a cycle however empty the heap is.")
	case a.regional():
		return a.Text("Metaspace could not grow, so a full collection ran to unload classes, however empty the heap was.")
	case gc.Kind == recording.Young:
		return a.Text("Only a full collection can unload classes, so one follows this young one however empty the heap is.")
	}
	return a.Text("Only a full collection can unload classes, so one runs however empty the heap is.")
}

func (a *analysis) tellSurvivors(d *draft, gc *recording.Collection) {
	var all, startUp uint64
	add := func(ts recording.Tallies) {
		for _, t := range ts {
			if all += t.Bytes; a.Groups[t.Group].Site == 0 {
				startUp += t.Bytes
			}
		}
	}
	for _, c := range gc.Young {
		add(c.Tallies)
	}
	for _, m := range gc.Moves {
		add(m.Tallies)
	}
	switch {
	case !gc.Census && a.regional():
		d.say("GC(%d) freed %s.", gc.ID, a.Size(freed(gc)))
	case !gc.Census:
		d.say("GC(%d) could not empty eden, so GC(%d) collected the whole heap.", gc.ID, gc.ID+1)
	case startUp == all && all > 0:
		d.say("GC(%d) freed %s and kept %s, all of it %s objects.", gc.ID, a.Size(freed(gc)), a.Size(all), a.Sites[0].Name)
	case startUp == 0:
		d.say("GC(%d) freed %s and kept %s.", gc.ID, a.Size(freed(gc)), a.Size(all))
	default:
		d.say("GC(%d) freed %s and kept %s: %s of the program's and %s of %s objects.",
			gc.ID, a.Size(freed(gc)), a.Size(all), a.Size(all-startUp), a.Size(startUp), a.Sites[0].Name)
	}
}

// classSpaceStep is how much of the class space is committed at a time.
const classSpaceStep = 64 << 10

func (a *analysis) heapFull(d *draft, gc *recording.Collection) {
	left := free(total(gc.Before))
	d.Figures["free"] = left
	d.say("%s asked for %s, and the heap had %s free.", a.who(gc.Site), a.asked(gc.Request), a.Size(left))
	if spared := gc.Figures[recording.Spared]; spared != 0 {
		d.say("Of that, %s is kept for large objects, since this collector cannot move anything to make room for one.", a.Size(spared))
	} else if gc.Request != nil && gc.Request.Bytes <= left {
		d.say("That was in gaps too small for it.")
	}
	if gc.Kind == recording.Count {
		d.say("GC(%d) applied %s and %s to the counts, and freed %s without a trace.", gc.ID,
			a.Plural(gc.Figures[recording.Increments], "increment"), a.Plural(gc.Figures[recording.Decrements], "decrement"), a.Size(freed(gc)))
	}
	for _, backup := range a.collections {
		if limit, chosen := backup.Figures[recording.BackupLimit]; chosen {
			d.say("Counting left %s in use (more than %s, or no room for the request, calls for a trace), so GC(%d) traced the heap and freed %s.",
				a.Size(backup.Figures[recording.Used]), a.Size(limit), backup.ID, a.Size(freed(backup)))
			break
		}
	}
}

func (a *analysis) guaranteeRefused(d *draft, gc *recording.Collection) {
	f := gc.Figures
	if f[recording.ToSpaceInUse] != 0 {
		d.say("a full collection ran in place of a young one, because the last left both survivor spaces in use.")
		return
	}
	d.say("a full collection ran in place of a young one, because old could not promise room for the survivors.")
	d.say("Old had %s available. That is less than the %s in use in the young generation, and less than the %s that a young collection is expected to promote.",
		a.Size(f[recording.OldAvailable]), a.Size(f[recording.YoungUsed]), a.Size(f[recording.Estimate]))
	d.say("The estimate is a padded average of earlier promotions; what is really alive is not known until a collection looks.")
}

func (a *analysis) oldFull(d *draft, gc, previous *recording.Collection) {
	f, who, asked := gc.Figures, a.who(gc.Site), a.asked(gc.Request)
	afterYoung := previous.Kind == recording.Young
	switch {
	case a.adaptive():
		d.say("%s asked for %s, which did not fit in eden even after a young collection; old had %s free.", who, asked, a.Size(free(a.space(gc.Before, world.OldPool))))
	case f[recording.PretenureThreshold] != 0:
		d.say("%s asked for %s, which must be born in old, and old had %s free.", who, asked, a.Size(f[recording.OldFree]))
		d.say("Only a full collection frees memory in old, however empty eden is.")
	case gc.Request != nil && gc.Request.Bytes > f[recording.EdenFree]:
		d.say("%s asked for %s; eden had %s free and old %s.", who, asked, a.Size(f[recording.EdenFree]), a.Size(f[recording.OldFree]))
		if !afterYoung {
			d.say("The last full collection had left eden in use, so a young one would not have helped.")
		}
	case f[recording.OldGrowth] != 0:
		d.say("old had to grow by %s to take what GC(%d) promoted, and growth is always followed by a full collection.",
			a.Size(f[recording.OldGrowth]), previous.ID)
		d.say("A heap that starts large enough (-Xms) has none of these.")
	default:
		d.say("GC(%d) left %s free in old, under the %s that it must.", previous.ID, a.Size(f[recording.OldFree]), a.Size(f[recording.MinOldFree]))
	}
}

func (a *analysis) explicit(d *draft, gc *recording.Collection) {
	what := a.Text("a full collection")
	if a.regional() && gc.Kind != recording.Full {
		what = a.Text("a collection")
	}
	switch {
	case gc.Cause != "System.gc()":
		d.say("a tool asked for %s (%s).", what, gc.Cause)
	case gc.Caller == recording.BySignal:
		d.say("a signal asked for %s.", what)
	case gc.Caller != "":
		d.say("%s called System.gc() on behalf of %s.", gc.Caller, a.who(gc.Site))
	default:
		d.say("%s called System.gc().", a.who(gc.Site))
	}
	if cycle := a.cycleOf(gc); cycle != nil && a.regional() {
		d.say("With ExplicitGCInvokesConcurrent that is a young collection and a marking cycle, not a full collection.")
		a.tellCycle(d, cycle)
	} else if gc.Kind == recording.Young && a.adaptive() {
		d.say("This collector runs a young collection first, and then the full one (ScavengeBeforeFullGC).")
	}
}

func (a *analysis) lastResort(d *draft, gc *recording.Collection) {
	asked := a.Text("metaspace")
	if gc.Request != nil {
		asked = a.asked(gc.Request)
	}
	d.say("even a full collection had not made room when %s asked for %s, so another cleared every soft reference.", a.who(gc.Site), asked)
	// The one before freed all else, or nearly.
	d.Figures["softCleared"] = freed(gc)
	d.say("GC(%d) cleared %s and freed %s.", gc.ID, a.Plural(softCleared(gc).Total().Objects, "soft reference"), a.Size(freed(gc)))
	if a.collector.CopiesInParallel {
		d.say("It also removes the dead objects that other full collections leave in place to save moving their neighbours.")
	}
}

func softCleared(gc *recording.Collection) recording.Tallies {
	for _, c := range gc.Cleared {
		if c.Strength == "soft" {
			return c.Tallies
		}
	}
	return nil
}
