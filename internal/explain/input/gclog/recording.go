package gclog

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/version"
)

// A history is what one collection's record needs of those before it.
type history struct {
	previous *event // young or full
	starter  *event // the pause that has asked for a cycle
	marked   *event // a cycle whose effect on old has not been seen
	ages     *recording.Ages
	spaces   []recording.Space
	last     *recording.Collection
	missing  int

	records slab[loggedCollection]
	figures slab[recording.Space]
}

type loggedCollection struct {
	recording.Collection
	logged recording.Logged
}

func (r *run) recording() *recording.Recording {
	r.settle()
	rec := &recording.Recording{
		Start: recording.Start{
			Tenure: version.String(), JDK: r.jdkName(), Program: cmp.Or(r.from.file, "GC log"), Options: r.flags, Collector: r.collector,
			Spaces: r.spaceNames(), MaxHeap: r.maxHeap,
		},
		Sites: []recording.Site{{}}, Events: make([]recording.Record, 0, len(r.events)),
		Log: &recording.Log{Errors: r.errors, Unread: r.strange.count, Classic: r.classic},
	}
	for _, d := range core.Descriptions() {
		if d.Title == r.collector {
			rec.Start.Collector = d.Name
		}
	}
	if r.collector == g1 {
		rec.Start.RegionSize = r.regionSize
	}
	h := history{spaces: make([]recording.Space, len(rec.Start.Spaces))}
	for i := range r.events {
		gc := r.collection(i, &h)
		rec.Events, rec.Log.To = append(rec.Events, recording.Record{Collection: gc}), max(rec.Log.To, gc.At+max(gc.Pause, gc.Span))
	}
	if end, _ := r.last.since(r.first); !r.clocked {
		rec.Log.To = 0
	} else if rec.Log.To = max(rec.Log.To, end); !r.started && len(r.events) > 0 && (r.classic || r.events[0].id > 0) {
		start, _ := r.first.since(r.first)
		rec.Log.From = min(start, r.events[0].at)
	}
	if r.exit.printed {
		rec.Log.Last = r.bornInOld(h.previous, r.exit.old)
	}
	rec.Start.Evidence = r.evidence(rec, h.missing)
	return rec
}

func (r *run) collection(i int, h *history) *recording.Collection {
	e := r.events[i]
	if h.last != nil && e.id > h.last.ID+1 {
		h.missing, h.previous = h.missing+e.id-h.last.ID-1, nil
	}
	e.word = r.word(e, h.previous, h.starter)
	record := h.records.one()
	gc, logged := &record.Collection, &record.logged
	gc.ID, gc.Kind, gc.Word, gc.Cause, gc.Variant = e.id, e.kind, e.word, e.cause, e.variant
	gc.At, gc.Pause, gc.Span = e.at, e.took, e.span
	var given bool
	gc.Before, gc.After, given = e.spaces(h)
	if r.collector == zgc {
		gc.Before[0].Capacity, gc.After[0].Capacity = r.maxHeap, r.maxHeap
	}
	gc.Logged, logged.Unsplit, logged.Live = logged, !given, r.live(i, h)
	if e.failed && r.collector == g1 {
		e.note(world.FigureFailed, 0) // how many is not logged
	}
	if e.kind == recording.Cycle {
		r.addSteps(gc, e, h)
	} else {
		r.addBirths(logged, e, h.previous)
		logged.Arrivals = r.arrivals(e, h.previous, h.ages)
		r.carryFigures(e, h.previous)
		if h.previous = e; e.variant == concurrentStart {
			h.starter = e
		}
	}
	if e.detail != nil {
		gc.Figures, gc.Ages, h.ages = e.figures, e.ages, cmp.Or(e.ages, h.ages)
		gc.Areas = recording.Areas{MetaspaceUsed: e.metaspace.before, MetaspaceCommitted: e.metaspace.oldCapacity}
	}
	if h.last = gc; e.kind != recording.Cycle || len(h.spaces) == 1 {
		h.spaces = gc.After
	}
	return gc
}

// carryFigures takes from one collection the figures that decided the next.
func (r *run) carryFigures(e, previous *event) {
	if previous == nil || previous.detail == nil {
		return
	}
	carry := func(figure string) {
		if n, ok := previous.figures[figure]; ok {
			e.note(figure, n)
		}
	}
	switch {
	case e.word == recording.Ergonomics:
		carry(world.FigureEstimate)
	case e.word == recording.GuaranteeRefused && previous.kind == recording.Young:
		carry(recording.OldAvailable)
		carry(recording.YoungUsed)
		carry(recording.Estimate)
	case e.variant == concurrentStart && !e.has(world.FigureTrigger):
		carry(world.FigureUsed)
		carry(world.FigureTrigger)
	}
}

func (r *run) addSteps(gc *recording.Collection, e *event, h *history) {
	for _, s := range e.steps {
		step := &recording.CycleStep{Cycle: e.id, Name: s.name, At: s.at, Pause: s.took}
		if s.heap.known {
			step.Before, step.After, _ = (&event{heap: s.heap}).spaces(h)
		}
		gc.Steps, gc.LongestStep = append(gc.Steps, step), max(gc.LongestStep, s.took)
	}
	if e.aborted {
		gc.Steps = append(gc.Steps, &recording.CycleStep{Cycle: e.id, Name: recording.StepAbort, At: e.at + e.span})
	}
	if r.collector == g1 || r.collector == cms { // others go on meanwhile, so its spaces are those of its start
		if h.last != nil {
			gc.Before, gc.After = h.spaces, h.spaces
		}
		if !e.aborted && (e.has(world.FigureUndone) || e.hasStep(remark)) {
			gc.Steps = append(gc.Steps, &recording.CycleStep{Cycle: e.id, Name: recording.StepEnd, At: e.at + e.span})
		}
	} else if gc.Steps != nil && e.heap.known { // only the cycle as a whole has figures
		gc.Steps = append(gc.Steps, &recording.CycleStep{Cycle: e.id, Name: recording.StepEnd, At: e.at + e.span, Before: gc.Before, After: gc.After})
	}
	if p := h.starter; p != nil {
		h.starter = nil
		if gc.Cause = p.cause; p.has(world.FigureTrigger) {
			e.note(world.FigureUsed, p.figures[world.FigureUsed])
			e.note(world.FigureTrigger, p.figures[world.FigureTrigger])
		}
	}
}

// hasRates is false where the program allocates while memory is freed, so that no line gives either.
func (r *run) hasRates() bool {
	return r.collector == serial || r.collector == parallel || r.collector == g1 || r.collector == cms || !slices.ContainsFunc(r.events, isCycle)
}

func isCycle(e *event) bool { return e.kind == recording.Cycle }

func (r *run) addBirths(logged *recording.Logged, e, previous *event) {
	switch {
	case previous == nil && e.id == 0 && (r.started || !r.classic):
		logged.Allocated, logged.Interval = e.heap.before, e.at
		if !r.first.hasUptime && !r.started { // then the clock begins with this line
			logged.Interval = 0
		}
	case previous == nil:
	case r.collector == cms && e.split() && previous.split(): // its sweeping is not logged
		logged.Allocated, logged.Interval = minus(e.young.before, previous.young.after), max(e.at-previous.at, time.Nanosecond)
	default:
		logged.Allocated, logged.Interval = minus(e.heap.before+e.swept, previous.heap.after), max(e.at-previous.at, time.Nanosecond)
	}
}

// live returns the heap's use after an event that leaves old as clean as it gets, or 0.
func (r *run) live(i int, h *history) uint64 {
	e := r.events[i]
	switch {
	case e.kind == recording.Full:
		h.marked = nil
		return e.heap.after
	case e.kind == recording.Cycle && r.collector != g1 && r.collector != cms:
		if e.variant == minor || e.aborted {
			return 0
		}
		return e.heap.after
	case e.kind == recording.Cycle:
		if !e.aborted && e.hasStep(remark) {
			h.marked = e
		}
		return 0
	}
	next := i + 1
	if h.marked == nil || e.at < h.marked.at+h.marked.span || e.variant == "Prepare Mixed" || next == len(r.events) || r.events[next].variant == mixed {
		return 0
	}
	if h.marked = nil; e.split() {
		return e.old.after
	}
	return e.heap.after
}

// evidence says what the log can show, and how to get one that shows more.
func (r *run) evidence(rec *recording.Recording, missing int) *recording.Evidence {
	e := &recording.Evidence{Has: []recording.Fact{recording.Collections}, Hints: map[string]string{}, Damage: r.damage}
	for _, name := range r.files {
		e.Files = append(e.Files, recording.File{Kind: recording.GCLog, Name: name})
	}
	remark := func(format string, args ...any) { e.Remarks = append(e.Remarks, fmt.Sprintf(format, args...)) }
	has := func(f recording.Fact, known bool, lack string) {
		if known {
			e.Has = append(e.Has, f)
		} else if lack != "" && len(r.events) > 0 {
			remark("%s", lack)
		}
	}
	details := r.option("-Xlog:gc*", "-XX:+PrintGCDetails")
	generational := slices.Contains([]string{serial, parallel, g1, cms, ""}, r.collector)
	has(recording.Clock, r.clocked, "The log has no times, so there are no rates: "+r.option("the decorator uptime", "-XX:+PrintGCTimeStamps")+" adds them.")
	has(recording.Pauses, r.collector != zgc || slices.ContainsFunc(r.events, func(e *event) bool { return e.steps != nil }), "The log has no pauses: -Xlog:gc* adds them.")
	has(recording.Rates, r.hasRates(), "")
	if generational {
		has(recording.Generations, len(rec.Start.Spaces) > 1, "The log has only the heap's totals: "+details+" adds the generations, and so what was promoted.")
	}
	r.claimWords(e, rec)
	if r.stalls > 0 {
		remark("Threads also stalled %s, for %s in all, until the collector had freed memory.", report.Plural(r.stalls, "time"), report.Time(r.stalled))
	}
	if r.classic && len(r.events) > 0 {
		remark("The collections are numbered here from the log's first.")
	}
	if r.strange.count > 0 {
		remark("%s not understood, and may be the program's; the first is %s.", linesWere(r.strange.count), r.strange.first)
	}
	switch {
	case e.Damage != "":
	case r.lost.count > 0:
		e.Damage = fmt.Sprintf("the log is cut short or garbled at %s, and %s could not be read", r.lost.first, report.Plural(r.lost.count, "pause"))
	case missing > 0 && r.collector != zgc && r.collector != shenandoah: // which may end a cycle without a line
		e.Damage = fmt.Sprintf("the log's numbers skip %s: a file of the set, or some lines, are missing", report.Plural(missing, "collection"))
	}
	return e
}

func linesWere(n int) string {
	if n == 1 {
		return "1 line was"
	}
	return report.Count(n) + " lines were"
}

// option returns the way to ask for something in a log of this form.
func (r *run) option(unified, classic string) string {
	if r.classic {
		return classic
	}
	return unified
}

// claimWords lists those that no collection of an unknown reason may hide.
func (r *run) claimWords(e *recording.Evidence, rec *recording.Recording) {
	unknown := map[string]bool{} // by kind
	var unknownRule, unknownBirth, reclaimsOld, humongous, sized bool
	noteUnknown := func(list []recording.Arrival) {
		for _, a := range list {
			unknownRule, unknownBirth = unknownRule || a.Word == recording.Unknown && !a.Born, unknownBirth || a.Word == recording.Unknown && a.Born
		}
	}
	noteUnknown(rec.Log.Last)
	for _, record := range rec.Events {
		if gc := record.Collection; gc != nil {
			if gc.Word == recording.Unknown {
				unknown[gc.Kind], unknown["cause"] = true, unknown["cause"] || gc.Cause == "" && gc.Kind != recording.Cycle
			}
			noteUnknown(gc.Logged.Arrivals)
			_, hasSizes := gc.Figures[recording.HumongousUnused]
			humongous, sized = humongous || gc.Figures[recording.HumongousRegions] > 0, sized || hasSizes
			reclaimsOld = reclaimsOld || gc.Kind != recording.Young && gc.Word != recording.Explicit && gc.Word != recording.MetaspaceThreshold
		}
	}
	claim := func(shown bool, hint string, words ...string) {
		for _, word := range words {
			if shown {
				e.Shows = append(e.Shows, word)
			} else {
				e.Hints[word] = hint
			}
		}
	}
	split, details := e.Knows(recording.Generations), "the log lacks the figures; "+r.option("-Xlog:gc*", "-XX:+PrintGCDetails")+" has them"
	claim(!unknown["cause"], "the log lacks the causes of collections",
		recording.Explicit, recording.MetaspaceThreshold, recording.EdenFull, recording.Mixed, recording.Preventive, recording.Periodic, recording.Stress)
	claim(!unknown[recording.Cycle], "the log does not say why each cycle began", recording.Occupancy)
	claim(!unknown[recording.Full], details,
		recording.GuaranteeRefused, recording.PromotionFailed, recording.OldFull, recording.HeapFull, recording.LastResort, recording.Ergonomics, recording.EvacuationFailed)
	claim(e.Knows(recording.Rates), "this collector's log does not say how much a cycle freed", report.Thrashing)
	claim(split || r.collector != parallel && r.collector != "", details, report.AdaptiveSize)
	claim(split && !unknownBirth && r.collector != cms, "the log does not say why objects were born in old", recording.HalfOfEden)
	counted := split && (!r.classic || r.collector != g1)
	claim(counted, "the log does not count humongous regions; -Xlog:gc* does, at each collection", recording.Humongous)
	claim(counted && (sized || !humongous), "the log lacks the sizes of humongous objects; -Xlog:gc*,gc+humongous=debug has them", report.HumongousWaste)
	claim(split && !unknownRule, "the log lacks the survivors' ages; "+r.option("-Xlog:gc*,gc+age=trace", "-XX:+PrintTenuringDistribution")+" has them",
		recording.MaxAge, recording.DynamicAge, recording.AdaptiveAge, recording.SurvivorOverflow)
	claim(!reclaimsOld, "a log shows that only where old keeps little else; record a run with -XX:Record=FILE", report.PrematurePromotion)
	claim(false, "a GC log does not record the error; last-resort is the collection that comes before one of the heap", report.OutOfMemory)
	claim(true, "", report.Growing) // the analysis takes that back if it has too few measurements
}
