package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// growing writes a note for each holder that leaks. Two that leak the same
// objects get one.
func (a *analysis) growing() {
	told := map[int]bool{}
	for _, holder := range ranked(a.holders, (*holderBook).weight) {
		b := a.holders[holder]
		if b.leak == nil || told[holder] {
			continue
		}
		s := a.stakeAt(b, b.leak.last().moment)
		if cause := a.knownCause(s, a.holderName(holder)); cause != nil {
			if cause.Grows = true; !slices.Contains(cause.Holders, a.holderName(holder)) {
				cause.Holders = append(cause.Holders, a.holderName(holder))
			}
			cause.Details = append(cause.Details, a.Sprintf("So %s keeps taking more: %s.", a.holderName(holder), a.history(b.leak)))
			continue
		}
		d := a.draft(report.KindFinding, report.Growing)
		d.Own, d.Holders, d.Figures["bytes"] = true, []string{a.holderName(holder)}, s.bytes
		if s.collection > 0 && s.collection <= len(a.collections) {
			d.Collections = report.Extend(nil, s.collection-1)
		}
		if d.say("%s keeps taking more, and %s it held %s.", a.holderName(holder), a.when(s.measurement), a.Size(s.bytes)); b.trend == report.Released {
			d.say("It let go of that only as the run ended.")
		}
		what := a.Text("Its bytes")
		if streams, _ := s.hidden(); streams >= much {
			d.say("It also kept %s outside the heap, in Deflaters and Inflaters on which end() had not been called.", a.Size(streams))
		}
		if b.leak.last().bytes != s.bytes {
			what = a.Text("What it had in use")
		}
		d.say("%s as it rose: %s.", what, a.history(b.leak))
		a.tellStake(d, s)
		for other, bytes := range a.shared(s) {
			told[other] = told[other] || bytes >= s.bytes/4 && a.holders[other].leak != nil
		}
		d.Holders = append(d.Holders, a.tellShared(d, s)...)
		d.Cure = a.Sprintf("Remove what is no longer needed from %s, or set a limit there.", a.List(d.Holders))
		if !a.ownsHolder(holder) {
			d.Cure = a.Sprintf("Undo what gives them to %s: close, remove or unregister each when its work is done.", a.holderName(holder))
		}
		if field := a.libraryFields[s.path()]; field != "" {
			d.say("They gather in %s, a field of a library's.", field)
			d.Cure = a.Sprintf("Have the library let go of them, by closing or removing each or by a limit or a timeout for %s.", field)
		}
		d.Cure = cmp.Or(a.nativeCure(holder), d.Cure)
		d.publish()
	}
}

// nativeCure returns what to do about a holder that is in C or Go, or "".
func (a *analysis) nativeCure(holder int) string {
	switch a.recorded.Holders[holder].Kind {
	case recording.ByJNIGlobal:
		return a.Text("Have the native code call DeleteGlobalRef on each when it is done. In a library, closing what it gave you usually does.")
	case recording.ByGo:
		return a.Text("Have the Go program call Release on each Object when it is done, or make the calls within VM.Do.")
	case recording.ByJNILocal:
		return a.Text("Have the native code call DeleteLocalRef in its loop, or PushLocalFrame and PopLocalFrame around each round.")
	}
	return ""
}

// knownCause returns the finding that already says why a stake's objects stay, or nil.
func (a *analysis) knownCause(s stake, holder string) *report.Note {
	contents := a.contents(s)
	for i := range a.Notes {
		n := &a.Notes[i]
		if n.Word == report.NativeMemory && slices.Contains(n.Holders, holder) && n.Figures["bytes"] >= s.bytes/2 {
			return n
		}
		if (n.Word == report.WeakKeyPinned || n.Word == report.LoaderLeak) && len(n.Paths) > 0 {
			if amountOf(contents, n.Paths[0].Target()).Objects >= risingSteps {
				return n
			}
		}
	}
	return nil
}

func (a *analysis) holderName(holder int) string { return a.Translate(a.recorded.Holders[holder].Name) }

// history picks evenly spaced sizes.
func (a *analysis) history(s series) string {
	const shown = 6
	var sizes []string
	span, next := s.last().clock.Bytes-s[0].clock.Bytes, s[0].clock.Bytes
	for i, p := range s {
		if p.clock.Bytes >= next || i == len(s)-1 {
			sizes, next = append(sizes, a.Size(p.bytes)), p.clock.Bytes+span/shown
		}
	}
	return strings.Join(sizes, " → ")
}

// tellStake says what a holder has, where that came from, and the way to it.
func (a *analysis) tellStake(d *draft, s stake) {
	var parts []string
	heap := s.bytes - min(s.bytes, s.direct())
	for _, t := range first(a.contents(s), maxAlike) {
		if parts == nil || t.Bytes >= heap/20 {
			parts = append(parts, a.Sprintf("%s (%s)", a.Content(t.Group, t.Objects), a.Size(t.Bytes)))
			d.about(a.Groups[t.Group].Site)
		}
	}
	if direct := s.direct(); direct > 0 {
		parts = slices.Insert(parts, 0, a.Sprintf("%s of direct buffers", a.Size(direct)))
	}
	if parts != nil {
		d.say("Most of it is %s.", a.List(parts))
	}
	if inserts := a.inserters(s); inserts != nil && !slices.Equal(a.allocators(s), inserts) {
		d.say("It is added to at %s.", a.Lines(inserts))
		d.about(inserts[0])
	}
	if p := s.path(); p != nil {
		d.route(a.Text("Held by"), *p)
	}
}

// tellShared returns the other holders that keep a quarter of a stake alive too.
func (a *analysis) tellShared(d *draft, s stake) (others []string) {
	with := a.shared(s)
	for _, other := range first(ranked(with, itself), maxAlike) {
		if with[other] >= s.bytes/4 {
			d.say("At least %s of it is also held by %s.", a.Size(with[other]), a.holderName(other))
			others = append(others, a.holderName(other))
		}
	}
	return others
}
