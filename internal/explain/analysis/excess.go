package analysis

import (
	"cmp"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// A pile is the excesses of one kind and line at one measurement.
type pile struct {
	recording.Excess     // the largest, with the sums of all
	moment           int // the index of the measurement
	unreachable      recording.Amount
	holdings         map[int]uint64
	classes          map[string]bool
}

// piles returns those of the program's lines and holders at a measurement, by site.
func (a *analysis) piles(moment int, kind string) map[int]*pile {
	piles := map[int]*pile{}
	for _, e := range a.measurements[moment].Excesses {
		if e.Kind != kind || !a.Sites[e.Site].Own && (e.Unreachable || !a.measurements[moment].own[e.Holding]) {
			continue
		}
		p := piles[e.Site]
		if p == nil {
			p = &pile{Excess: recording.Excess{Kind: kind, Site: e.Site, Class: e.Class, Example: e.Example}, moment: moment, holdings: map[int]uint64{}, classes: map[string]bool{}}
			piles[e.Site] = p
		}
		p.Add(e.Amount)
		p.classes[e.Class] = p.classes[e.Class] || e.Bytes >= p.Bytes/20
		p.Used, p.AtLeast, p.Path = p.Used+e.Used, p.AtLeast || e.AtLeast, cmp.Or(p.Path, e.Path)
		if e.Unreachable {
			p.unreachable.Add(e.Amount)
		} else {
			p.holdings[e.Holding] += e.Bytes
		}
	}
	return piles
}

// worstPiles keeps the largest of each line.
type worstPiles map[int]*pile

func (w worstPiles) add(p *pile) {
	if was := w[p.Site]; was == nil || p.Bytes >= was.Bytes {
		w[p.Site] = p
	}
}

func (w worstPiles) list() (piles []*pile) {
	for _, site := range first(ranked(w, func(p *pile) uint64 { return p.Bytes }), maxAlike) {
		piles = append(piles, w[site])
	}
	return piles
}

// pileNote starts a finding, with the holder that has most of the pile, if any has.
func (a *analysis) pileNote(word string, p *pile) *draft {
	d, m := a.draft(report.KindFinding, word), a.measurements[p.moment]
	d.about(p.Site)
	d.Own = true
	if m.trace != nil {
		d.at(m.trace)
	}
	d.Figures["objects"], d.Figures["bytes"] = p.Objects, p.Bytes
	d.Holders = a.holderWithMost(p.moment, func(holding int) uint64 { return p.holdings[holding] })
	return d
}

func (a *analysis) tellPileHolder(d *draft, p *pile) {
	if p.Path == nil || d.Holders == nil {
		return
	}
	a.fold(p.Path)
	d.route(a.Sprintf("Held by %s", d.Holders[0]), *p.Path)
}

// pileName is as in "3 × Deflater".
func (a *analysis) pileName(p *pile) string {
	for class, much := range p.classes {
		if much && class != p.Class {
			return a.Sprintf("%s, above all of %s,", a.Plural(p.Objects, "object"), recording.ShortName(p.Class))
		}
	}
	if p.Objects == 1 {
		return recording.ShortName(p.Class)
	}
	return a.Sprintf("%s × %s", report.Count(p.Objects), recording.ShortName(p.Class))
}

// wastes reports whether a pile in the heap is large enough for a finding.
func (a *analysis) wastes(p *pile) bool {
	return p != nil && p.Bytes >= max(muchWaste, a.measurements[p.moment].Account.Bytes()/wasteShare)
}

func (a *analysis) nativeMemory() {
	for _, kind := range []string{recording.ZipStreams, recording.DirectBuffers, recording.MappedBuffers, recording.UnsafeBlocks, recording.ThreadStacks} {
		found := worstPiles{}
		for n, m := range a.measurements {
			for _, p := range a.piles(n, kind) {
				// Only the pages of a stack or a file that are used take memory.
				many := uint64(manyBlocks)
				if kind == recording.ThreadStacks || kind == recording.MappedBuffers {
					many = manyMappings
				}
				dropped := p.unreachable.Objects >= manyBlocks && p.unreachable.Bytes >= muchOutside
				if dropped || p.Objects >= many && p.Bytes >= max(muchOutside, heapOf(m.Capacity, m.Account)/outsideShare) {
					found.add(p)
				}
			}
		}
		for _, p := range found.list() {
			a.tellOutside(p)
		}
	}
}

// maker names the line that made a pile's objects, where that is known.
func (a *analysis) maker(p *pile) string {
	switch {
	case !a.Knows(recording.Allocation):
		return a.Text("the program")
	case p.Site == 0:
		return a.Text("a library's own thread")
	}
	return a.Sites[p.Site].Name
}

func (a *analysis) tellOutside(p *pile) {
	d, m, line := a.pileNote(report.NativeMemory, p), a.measurements[p.moment], a.maker(p)
	what, note := a.pileName(p), ""
	switch p.Kind {
	case recording.ZipStreams:
		note = a.Sprintf("That is their size on HotSpot, where each keeps about %s until end() is called.", a.Size(p.Bytes/max(p.Objects, 1)))
		d.Cure = a.Sprintf("Call end() on what %s makes, in a finally block, or reuse one with reset(). Closing a stream does not end one that was passed to it.", line)
	case recording.DirectBuffers:
		what, d.Cure = a.Plural(p.Objects, "direct buffer"), a.Sprintf("Reuse the buffers of %s, or use heap buffers there.", line)
	case recording.MappedBuffers:
		what, note = a.Plural(p.Objects, "mapped buffer"), a.Text("That is address space: only the pages that were touched take memory.")
		d.Cure = a.Sprintf("Map each file once and keep the buffer, or let %s read the file instead.", line)
	case recording.UnsafeBlocks:
		what, note = a.Sprintf("%s of Unsafe.allocateMemory", a.Plural(p.Objects, "block")), a.Text("No object owns them, so no collection frees them.")
		d.Cure = a.Sprintf("Call freeMemory, or close the arena, for each block that %s takes.", line)
	default:
		what, note = a.Sprintf("the stacks of %s", a.Plural(p.Objects, "thread")), a.Text("That is what is reserved: only the pages that a thread has touched take memory.")
		d.Cure = a.Sprintf("Give the work of %s to a pool of a fixed size, and shut down each pool that is finished with.", line)
	}
	if a.Knows(recording.Allocation) {
		d.say("%s from %s took %s outside the heap %s, beside a heap of %s.", what, line, a.Size(p.Bytes), a.when(m), a.Size(m.Capacity))
	} else {
		d.say("%s took %s outside the heap, beside %s reachable in it.", what, a.Size(p.Bytes), a.Size(m.Account.Bytes()))
	}
	if note != "" {
		d.say("%s", note)
	}
	if dead := p.unreachable; dead.Objects > 0 {
		d.Figures["unreachable"] = dead.Bytes
		d.say("%s of them (%s) had been dropped, and waited for a collection. Their objects are small, so they do little to bring one on.",
			report.Count(dead.Objects), a.Size(dead.Bytes))
	}
	switch {
	case d.Holders == nil:
	case p.Kind == recording.ThreadStacks:
		d.say("Most are a %s.", d.Holders[0])
	case p.unreachable.Bytes < p.Bytes/2:
		a.tellPileHolder(d, p)
		d.Cure = a.Sprintf("Let go of those that %s no longer needs. %s", d.Holders[0], d.Cure)
	default: // it only has those that are in use
		d.Holders = nil
	}
	d.publish()
}

func (a *analysis) duplicates() {
	found := worstPiles{}
	for n := range a.measurements {
		for _, p := range a.piles(n, recording.Copies) {
			if a.wastes(p) && p.Objects >= manyCopies {
				found.add(p)
			}
		}
	}
	for _, p := range found.list() {
		d, m, line, atLeast := a.pileNote(report.Duplicates, p), a.measurements[p.moment], a.maker(p), ""
		if p.AtLeast {
			atLeast = a.Text("at least ")
		}
		equal, where := a.Sprintf("from %s were equal to another from that line", line), a.Sprintf("at %s", line)
		if p.Site == 0 {
			equal, where = a.Sprintf("from %s were equal to another", line), a.Text("where they are stored")
		}
		if !a.Knows(recording.Allocation) {
			equal, where = a.Text("were equal to another"), a.Text("where they are made")
		}
		d.say("%s, %s%s %s. The copies took %s of the %s alive.", a.when(m), atLeast, a.pileName(p), equal, a.Size(p.Bytes), a.Size(m.Account.Bytes()))
		if p.Example != "" {
			d.say("One of the values is %s.", p.Example)
		}
		a.tellPileHolder(d, p)
		how := a.Text("look each up in a map of those seen so far")
		switch {
		case p.Class == "java.lang.String":
			how += a.Text(", or call intern()")
		case strings.HasSuffix(p.Class, "[]"):
			how += a.Text(", if none is changed afterwards")
		default:
			how = a.Sprintf("keep primitives, or %s", how)
		}
		d.Cure = a.Sprintf("Let %s share one object for each value: %s, %s.", d.holder(a.Text("their holder")), where, how)
		d.publish()
	}
}

// oversized leaves out room that is about to be filled, or is filled again and again.
func (a *analysis) oversized() {
	found, piles := worstPiles{}, make([]map[int]*pile, len(a.measurements))
	since := map[int]int{} // by site, the measurement from which it has wasted without a break
	for n, m := range a.measurements {
		piles[n] = a.piles(n, recording.SpareRoom)
		for site, p := range piles[n] {
			if n == 0 || !a.wastes(piles[n-1][site]) {
				since[site] = n
			}
			span := m.Allocated.Minus(a.measurements[since[site]].Allocated).Bytes
			lasts := n-since[site]+1 >= idleSteps && span >= a.measurements[len(piles)-1].Allocated.Bytes/idleShare
			final := m.trace != nil && m.trace.Moment != recording.AtCollection
			if a.wastes(p) && (lasts || final && !a.wasFilled(p, piles)) {
				found.add(p)
			}
		}
	}
	for _, p := range found.list() {
		d, m, line := a.pileNote(report.Oversized, p), a.measurements[p.moment], a.maker(p)
		d.Figures["used"] = p.Used
		d.say("%s, %s used %s of the %s that %s had allocated as room. The heap had %s alive.",
			a.when(m), a.pileName(p), a.Size(p.Used), a.Size(p.Used+p.Bytes), line, a.Size(m.Account.Bytes()))
		a.tellPileHolder(d, p)
		if d.Cure = a.Sprintf("Give those of %s a capacity that fits, or make each only when it is needed.", d.holder(line)); p.Objects < manyContainers {
			d.say("Such an object keeps the largest array that it has ever had, even when it is emptied.")
			d.Cure = a.Sprintf("Let %s start with less room, and take a new one after a large use.", d.holder(line))
		}
		d.publish()
	}
}

// wasFilled reports whether an earlier measurement had most of a pile's arrays, and found them in use.
func (a *analysis) wasFilled(p *pile, piles []map[int]*pile) bool {
	for n, m := range a.measurements[:p.moment] {
		var arrays uint64
		for _, h := range m.Holdings {
			for _, t := range h.Contents {
				if g := a.Groups[t.Group]; g.Site == p.Site && strings.HasSuffix(g.Class, "[]") {
					arrays += t.Bytes
				}
			}
		}
		if then := piles[n][p.Site]; arrays >= p.Bytes/2 && (then == nil || then.Bytes < p.Bytes/4) {
			return true
		}
	}
	return false
}
