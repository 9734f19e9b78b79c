package analysis_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const mb = 1 << 20

// A run builds the recording of a program with one group, made at demo/Demo.java:7.
type run struct {
	recording.Recording
	collections, looks int
}

func newRun() *run {
	return &run{Recording: recording.Recording{
		Start:   recording.Start{Spaces: []string{"eden", "survivor", "old"}},
		Sites:   []recording.Site{{}, {Package: "demo", File: "Demo.java", Line: 7, Method: "Demo.main"}},
		Groups:  []recording.Group{{Site: 1, Class: "demo.Demo$Item"}},
		Holders: []recording.Holder{own(recording.ByStatic, "Demo.items"), own(recording.ByField, "Item.parts"), own(recording.ByStatic, "Demo.cache")},
	}}
}

func own(kind, name string) recording.Holder {
	return recording.Holder{Kind: kind, Name: name, Package: "demo", Class: "Demo", Own: true}
}

func spaces() []recording.Space {
	return []recording.Space{{Capacity: 16 * mb}, {Capacity: 2 * mb}, {Capacity: 20 * mb}}
}

func items(bytes uint64) recording.Tallies {
	if bytes == 0 {
		return nil
	}
	return recording.Tallies{{Amount: recording.Amount{Objects: bytes / 64, Bytes: bytes}}}
}

func (r *run) collect(gc recording.Collection) *run {
	gc.ID, gc.Before, gc.After, gc.Census, gc.Request = r.collections, spaces(), spaces(), true, &recording.Request{Bytes: 64}
	r.collections++
	r.Events = append(r.Events, recording.Record{Collection: &gc})
	return r
}

func (r *run) promote(bytes ...uint64) *run {
	for _, n := range bytes {
		r.collect(recording.Collection{
			Kind: recording.Young, Word: recording.EdenFull, Births: recording.Births{Born: items(16 * mb)},
			Moves: []recording.Move{{Word: recording.SurvivorOverflow, Tallies: items(n)}},
		})
	}
	return r
}

func (r *run) full(kept uint64) *run {
	return r.collect(recording.Collection{Kind: recording.Full, Word: recording.OldFull, Old: items(kept)})
}

func (r *run) trace(t recording.Trace) *run {
	t.Collection, t.Spaces = r.collections, spaces()
	r.Events = append(r.Events, recording.Record{Trace: &t})
	return r
}

// look records some holdings, at even intervals.
func (r *run) look(holdings ...recording.Holding) *run {
	r.looks++
	account := recording.Account{Allocated: items(uint64(r.looks) * 16 * mb).Total(), Holdings: append(make([]recording.Holding, 1), holdings...)}
	r.Events = append(r.Events, recording.Record{Look: &recording.Look{Account: account}})
	return r
}

func holding(holder, parent int, slots, bytes uint64) recording.Holding {
	return recording.Holding{Holder: holder, Parent: parent, Slots: slots, Amount: items(bytes).Total(), Contents: items(bytes)}
}

func (r *run) measure(live ...uint64) *run {
	for _, n := range live {
		r.look(holding(0, 0, 1, n))
	}
	return r
}

func (r *run) clearSoft(bytes ...uint64) *run {
	for _, n := range bytes {
		r.collect(recording.Collection{Kind: recording.Full, Word: recording.OldFull, Cleared: []recording.Cleared{{Strength: "soft", Tallies: items(n)}}})
	}
	return r
}

func (r *run) loaders(n uint64) *run {
	r.Groups[0].Loader = true
	return r.trace(recording.Trace{Moment: recording.AtEnd, Live: items(64 * n)})
}

func (r *run) stale(moment string, held, live uint64) *run {
	slot := recording.StaleSlot{Stored: 1, Retained: items(held).Total(), Largest: recording.Held{Path: recording.Path{Steps: []recording.Step{{}}}}}
	return r.trace(recording.Trace{Moment: moment, Live: items(live), StaleSlots: []recording.StaleSlot{slot}})
}

func (r *run) backlog(bytes uint64) *run {
	return r.trace(recording.Trace{Backlog: &recording.Backlog{Waiting: items(640), Retained: items(bytes).Total()}})
}

func (r *run) favour(bytes uint64) *run {
	return r.trace(recording.Trace{Nepotism: []recording.Nepotism{{Field: "next", Kept: items(bytes).Total()}}})
}

func (r *run) gaps(free uint64) *run {
	r.Events = append(r.Events, recording.Record{OutOfMemory: &recording.OutOfMemory{Request: &recording.Request{}, Spaces: spaces(), Free: free}})
	return r
}

func (r *run) compile(escapes ...string) *run {
	for _, escape := range escapes {
		r.Events = append(r.Events, recording.Record{Compiled: &recording.Compiled{Escape: escape}})
	}
	return r
}

func TestThresholds(t *testing.T) {
	for _, tt := range []struct {
		word, miss string
		hit, near  *run
	}{
		{report.Growing, "too few steps", newRun().measure(1*mb, 2*mb, 3*mb, 4*mb, 5*mb), newRun().measure(1*mb, 2*mb, 3*mb, 4*mb)},
		{report.Growing, "levels off", newRun().measure(1*mb, 4*mb, 6*mb, 7*mb, 8*mb), newRun().measure(1*mb, 4*mb, 6*mb, 7*mb, 7*mb+6400)},
		{report.Growing, "let go long before the end", newRun().measure(1*mb, 2*mb, 3*mb, 4*mb, 5*mb, 0), newRun().measure(1*mb, 2*mb, 3*mb, 4*mb, 5*mb, 0, 0, 0)},
		{report.Growing, "too little", newRun().measure(0, mb/4, mb/2, mb*3/4, mb), newRun().measure(0, mb/8, mb/4, mb*3/8, mb/2)},
		{report.PrematurePromotion, "still alive", newRun().promote(4*mb, 4*mb).full(mb), newRun().promote(4*mb, 4*mb).full(8 * mb)},
		{report.PrematurePromotion, "died long after", newRun().promote(4*mb, 4*mb, 0).full(0), newRun().promote(4*mb, 4*mb, 0, 0, 0, 0).full(0)},
		{report.PrematurePromotion, "a small part of old", newRun().promote(3*mb, 2*mb).full(0), newRun().promote(2*mb, 2*mb).full(0)},
		{report.PrematurePromotion, "the heap ran out", newRun().promote(4*mb, 4*mb).full(mb), newRun().promote(4*mb, 4*mb).full(mb).gaps(0)},
		{report.SoftChurn, "only twice", newRun().clearSoft(4*mb, 4*mb, 4*mb), newRun().clearSoft(4*mb, 3*mb, 4*mb)},
		{report.LoaderLeak, "few", newRun().loaders(20), newRun().loaders(19)},
		{report.StaleLocal, "a small share", newRun().stale(recording.AtCollection, 2*mb, 20*mb), newRun().stale(recording.AtCollection, 2*mb, 21*mb)},
		{report.StaleLocal, "at the end", newRun().stale(recording.AtOutOfMemory, mb, mb), newRun().stale(recording.AtEnd, mb, mb)},
		{report.FinalizerBacklog, "a small share", newRun().backlog(5 * mb), newRun().backlog(4 * mb)},
		{report.Nepotism, "a small share", newRun().favour(2 * mb).promote(8 * mb), newRun().favour(2 * mb).promote(9 * mb)},
		{report.Fragmentation, "nearly full anyway", newRun().gaps(4 * mb), newRun().gaps(3 * mb)},
		{report.ScalarReplaced, "escapes after all", newRun().compile("stored", ""), newRun().compile("", "stored")},
	} {
		applies := func(r *run) bool {
			return slices.ContainsFunc(analysis.Analyze(&r.Recording, analysis.Options{}).Notes, func(n report.Note) bool { return n.Word == tt.word })
		}
		if hit, near := applies(tt.hit), applies(tt.near); !hit || near {
			t.Errorf("%s: applies %v where it should, and %v in the near miss (%s)", tt.word, hit, near, tt.miss)
		}
	}
}

func TestOwnNarrowsTheProgram(t *testing.T) {
	for own, want := range map[string]uint64{"demo": 16 * mb, "demo.Demo": 16 * mb, "dem": 0, "other": 0} {
		if got := analysis.Analyze(&newRun().promote(mb).Recording, analysis.Options{Own: []string{own}}).Summary.Own.Born.Bytes; got != want {
			t.Errorf("--own %s: %d bytes, want %d", own, got, want)
		}
	}
}

func TestOnlySourceFilesInTheFoldersAreRead(t *testing.T) {
	dir := t.TempDir()
	src := filepath.Join(dir, "源 码")
	for name, content := range map[string]string{"源 码/demo/Demo.java": "\uFEFFone\r\ntwo", "源 码/demo/key.pem": "secret", "Outside.java": "secret"} {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for file, want := range map[string]string{"Demo.java": "one two", "key.pem": "", "../../Outside.java": "", "../Outside.java": ""} {
		r := newRun()
		r.Sites[1].File = file
		got := ""
		for _, s := range analysis.Analyze(&r.Recording, analysis.Options{SourcePath: []string{src}}).Sources {
			got += strings.Join(s.Lines, " ")
		}
		if got != want {
			t.Errorf("%s: read %q, want %q", file, got, want)
		}
	}
}

func TestACollectionIsSmallInJSON(t *testing.T) {
	r := newRun().promote(slices.Repeat([]uint64{mb}, 1000)...)
	for _, e := range r.Events {
		e.Collection.Ages = &recording.Ages{Bytes: slices.Repeat([]uint64{100 * mb}, 15), Desired: 100 * mb}
	}
	data, err := json.Marshal(analysis.Analyze(&r.Recording, analysis.Options{}))
	if err != nil || len(data) > 1000*500 {
		t.Errorf("1,000 collections take %d bytes; error %v", len(data), err)
	}
}

func TestOnlyTheCollectionThatLoweredTheThresholdIsSaidTo(t *testing.T) {
	for before, want := range map[int]string{15: "GC(1) had lowered the threshold from 15 to 1,", 1: "GC(1) had set the threshold to 1 (at most 15),"} {
		r := newRun()
		for _, threshold := range []int{before, 1} {
			r.collect(recording.Collection{Kind: recording.Young, Word: recording.EdenFull, Ages: &recording.Ages{Bytes: []uint64{mb}, Threshold: threshold, MaxThreshold: 15}})
		}
		r.collect(recording.Collection{
			Kind: recording.Young, Word: recording.EdenFull, Births: recording.Births{Born: items(mb)},
			Moves: []recording.Move{{Word: recording.DynamicAge, Tallies: items(mb)}},
		})
		if got := r.notes(recording.DynamicAge)[0].Details[0]; !strings.HasPrefix(got, want) {
			t.Errorf("after a threshold of %d: %q", before, got)
		}
	}
}

func TestASmallRequestIsGivenInBytes(t *testing.T) {
	for bytes, want := range map[uint64]string{2016: "(2016 bytes)", 2048: "(2K)", 20016: "(19K)"} {
		r := newRun().promote(mb)
		r.Events[0].Collection.Request.Bytes = bytes
		if got := r.notes(recording.EdenFull)[0].Headline; !strings.Contains(got, want) {
			t.Errorf("%q lacks %s", got, want)
		}
	}
}
