package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// excess records a look at a heap of 100 MB, in which Demo.items has some bytes and an excess.
func (r *run) excess(live uint64, kind string, objects, bytes uint64) *run {
	look := r.measure(live).Events[len(r.Events)-1].Look
	look.Capacity = 100 * mb
	look.Excesses = []recording.Excess{{Kind: kind, Site: 1, Holding: 1, Amount: recording.Amount{Objects: objects, Bytes: bytes}}}
	return r
}

func (r *run) dropped(objects, bytes uint64) *run {
	e := &r.excess(mb, recording.ZipStreams, objects, bytes).Events[len(r.Events)-1].Look.Excesses[0]
	e.Holding, e.Unreachable = 0, true
	return r
}

// spare records a look for each figure, at 8 MB of arrays of which so much is spare.
func (r *run) spare(bytes ...uint64) *run {
	r.Groups[0].Class = "byte[]"
	for _, n := range bytes {
		r.excess(8*mb, recording.SpareRoom, 1, n)
	}
	return r
}

// ends makes the last look the trace at the end.
func (r *run) ends() *run {
	last := r.Events[len(r.Events)-1]
	r.Events = r.Events[:len(r.Events)-1]
	return r.trace(recording.Trace{Moment: recording.AtEnd, Account: last.Look.Account})
}

// thrash records full collections that each keep 20 MB.
func (r *run) thrash(word string, times int, freed uint64) *run {
	for range times {
		gc := r.collect(recording.Collection{Kind: recording.Full, Word: word}).Events[len(r.Events)-1].Collection
		gc.Born, gc.Before[0].Used, gc.Before[2].Used, gc.After[2].Used = items(freed), freed, 20*mb, 20*mb
	}
	return r
}

func (r *run) notes(word string) []report.Note {
	return slices.DeleteFunc(analysis.Analyze(&r.Recording, analysis.Options{}).Notes, func(n report.Note) bool { return n.Word != word })
}

func TestThresholdsOfExcesses(t *testing.T) {
	const full, direct, stacks, copies, all = recording.OldFull, recording.DirectBuffers, recording.ThreadStacks, recording.Copies, 8 * mb
	for _, tt := range []struct {
		word, miss string
		hit, near  *run
	}{
		{report.Thrashing, "too few", newRun().thrash(full, 10, mb), newRun().thrash(full, 9, mb)},
		{report.Thrashing, "frees enough", newRun().thrash(full, 10, 3*mb), newRun().thrash(full, 10, 4*mb)},
		{report.Thrashing, "asked for", newRun().thrash(full, 10, 0), newRun().thrash(recording.Explicit, 10, 0)},
		{report.Thrashing, "work in between", newRun().promote(0).thrash(full, 11, mb), newRun().thrash(full, 5, mb).promote(0).thrash(full, 6, mb)},
		{report.Thrashing, "the heap ran out", newRun().thrash(full, 10, mb), newRun().thrash(full, 10, mb).runsOut(recording.OutOfMemory{Area: recording.AreaHeap})},
		{report.NativeMemory, "small beside the heap", newRun().excess(mb, direct, 32, 50*mb), newRun().excess(mb, direct, 32, 49*mb)},
		{report.NativeMemory, "a few large buffers", newRun().excess(mb, direct, 32, 500*mb), newRun().excess(mb, direct, 31, 500*mb)},
		{report.NativeMemory, "a server's pool", newRun().excess(mb, stacks, 256, 256*mb), newRun().excess(mb, stacks, 200, 200*mb)},
		{report.NativeMemory, "little is dropped", newRun().dropped(128, 32*mb), newRun().dropped(128, 31*mb)},
		{report.Duplicates, "little", newRun().excess(8*mb, copies, 99, 4*mb), newRun().excess(8*mb, copies, 99, 3*mb)},
		{report.Duplicates, "a small share", newRun().excess(16*mb, copies, 99, 4*mb), newRun().excess(17*mb, copies, 99, 4*mb)},
		{report.Duplicates, "a few clones", newRun().excess(8*mb, copies, 16, 4*mb), newRun().excess(8*mb, copies, 15, 4*mb)},
		{report.Oversized, "flushed again and again", newRun().spare(0, all, all, all, 0), newRun().spare(all, 0, all, all, 0, all)},
		{report.Oversized, "a short while", newRun().spare(all, all, all, 0, 0, 0), newRun().spare(all, all, all, 0, 0, 0, 0)},
		{report.Oversized, "drained at the end", newRun().spare(all).ends(), newRun().spare(0, all).ends()},
	} {
		if hit, near := len(tt.hit.notes(tt.word)), len(tt.near.notes(tt.word)); hit != 1 || near != 0 {
			t.Errorf("%s: %d notes where it applies, and %d in the near miss (%s)", tt.word, hit, near, tt.miss)
		}
	}
}

func (r *run) runsOut(o recording.OutOfMemory) *run {
	o.Spaces = spaces()
	r.Events = append(r.Events, recording.Record{OutOfMemory: &o})
	return r
}

func TestTheCureForMetaspaceFitsTheLoader(t *testing.T) {
	boot := recording.Definer{Loaders: 1, Classes: 900, Lasting: true}
	for want, definers := range map[string][]recording.Definer{
		"is not known":     nil,
		"too low for this": {boot, {Class: "App", Loaders: 1, Classes: 3, Lasting: true}},
		"define hidden":    {boot, {Class: "App", Loaders: 1, Classes: 800, Lasting: true}},
		"let go of those":  {{Class: "App", Loaders: 1, Classes: 5000, Hidden: true}, boot},
		"of their own":     {{Class: "Scripts", Loaders: 1, Classes: 5000}, boot},
		"drop the loaders": {{Class: "Plugins", Loaders: 400, Classes: 5000}, boot},
	} {
		cure := newRun().runsOut(recording.OutOfMemory{Area: recording.AreaMetaspace, Definers: definers}).notes(report.OutOfMemory)[0].Cure
		if !strings.Contains(cure, want) || strings.Contains(cure, "drop the") && want != "drop the loaders" {
			t.Errorf("for %v the cure is %q, want one with %q", definers, cure, want)
		}
	}
}

func TestOneLinePromotesForOneCause(t *testing.T) {
	r := newRun().promote(4*mb, 4*mb).full(0)
	r.Groups = append(r.Groups, recording.Group{Site: 1, Class: "byte[]"})
	for _, e := range r.Events[:2] {
		gc, arrays := e.Collection, recording.Tally{Group: 1, Amount: items(3 * mb).Total()}
		gc.Born, gc.Moves[0].Tallies = append(gc.Born, arrays), append(gc.Moves[0].Tallies, arrays)
	}
	if notes := r.notes(report.PrematurePromotion); len(notes) != 1 || notes[0].Figures["bytes"] != 14*mb || notes[0].Try != "" || notes[0].Resize != "-Xmn" {
		t.Errorf("got %+v", notes)
	}
}

func TestFreedIsTheFallInUse(t *testing.T) {
	r := newRun().promote(mb)
	gc := r.Events[0].Collection
	gc.Before[0].Used, gc.After[2].Used = 17*mb, mb // with the ends of buffers, more than was born
	if got := r.notes(recording.EdenFull)[0].Details[0]; got != "GC(0) freed 16384K and kept 1024K." {
		t.Error(got)
	}
}
