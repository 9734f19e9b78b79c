package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// maxBranches bounds the fields and the classes that are listed at each level below a holder.
const maxBranches = 4

// namesHolder accepts a field with its class, as far out as one likes, and a local by its name.
func (a *analysis) namesHolder(target string, h recording.Holder) bool {
	switch h.Kind {
	case recording.ByStatic, recording.ByField:
		field := h.Name[strings.LastIndexByte(h.Name, '.')+1:]
		return target == h.Name || strings.Contains(target, ".") && NamesClass(target, h.Package+"."+h.Class+"."+field)
	case recording.ByLocal:
		if strings.HasPrefix(h.Name, "local `"+target+"`") {
			return true
		}
	}
	return target == h.Name || target == a.Translate(h.Name)
}

// whyHeld writes a note for each holder that a target names, with all that lies
// below it, and reports whether there is one.
func (a *analysis) whyHeld(target string, at int) (found bool) {
	for holder, h := range a.recorded.Holders {
		if !a.namesHolder(target, h) || len(a.measurements) == 0 {
			continue
		}
		whole := a.wholeBook(holder)
		s := a.telling(whole)
		if at != AtEnd {
			// A look comes between two collections, and a trace just before one.
			distance := func(s stake) int { return 2*max(s.collection-at, at-s.collection) + count(s.trace == nil) }
			s = slices.MinFunc(whole.stakes, func(p, q stake) int { return distance(p) - distance(q) })
		}
		if whole.peak().bytes == 0 {
			continue
		}
		d := a.draft("", "")
		d.say("%s held %s %s.", a.holderName(holder), a.Size(s.bytes), a.when(s.measurement))
		if b := a.holders[holder]; b != nil {
			if charged := a.stakeAt(b, s.moment).bytes; charged < s.bytes-s.bytes/noiseShare {
				d.say("That is with the holders below it. The table of holders charges it with %s.", a.Size(charged))
			}
		}
		if a.Knows(recording.History) {
			d.say("It is %s. Over the whole run: %s. The most was %s, %s.", a.Term(whole.trend), a.history(whole.series.spaced()), a.Size(whole.peak().bytes), a.when(a.measurements[whole.peak().moment]))
		}
		if whole.trend == report.Varying {
			d.say("It has fallen by as much as %s.", a.Size(whole.series.largestFall()))
		}
		a.tellStake(d, s)
		a.tellShared(d, s)
		d.publish()
		if found = true; s.tops != nil {
			d = a.draft("", "")
			d.say("What %s holds, field by field:", a.holderName(holder))
			a.descend(d, s.measurement, s.tops, "")
			d.publish()
		}
	}
	return found
}

// wholeBook charges a holder with all that is below it.
func (a *analysis) wholeBook(holder int) *holderBook {
	b := &holderBook{holder: holder}
	for _, m := range a.measurements {
		s, below := stake{measurement: m}, make([]bool, len(m.Holdings))
		for i := 1; i < len(m.Holdings); i++ {
			if below[i] = below[m.Holdings[i].Parent]; !below[i] && m.Holdings[i].Holder == holder {
				below[i], s.tops = true, append(s.tops, i)
			}
			if below[i] {
				s.holdings, s.bytes = append(s.holdings, i), s.bytes+m.bytes[i]
			}
		}
		b.stakes, b.series = append(b.stakes, s), append(b.series, m.point(s.bytes))
	}
	b.trend, b.leak = a.trendOf(b.series)
	return b
}

// descend lists the fields right below some holdings, each with what is below it
// in turn, and then the objects that the holdings have themselves.
func (a *analysis) descend(d *draft, m *measurement, holdings []int, indent string) {
	below, bytes, slots := map[int][]int{}, map[int]uint64{}, map[int]uint64{}
	for i, h := range m.Holdings {
		if i > 0 && slices.Contains(holdings, h.Parent) {
			below[h.Holder], bytes[h.Holder], slots[h.Holder] = append(below[h.Holder], i), bytes[h.Holder]+m.total[i], slots[h.Holder]+h.Slots
		}
	}
	most := maxBranches
	if a.options.All {
		most = math.MaxInt
	}
	fields := ranked(bytes, itself)
	for _, holder := range first(fields, most) {
		d.say("%s%s in %s, of %s:", indent, a.Size(bytes[holder]), a.holderName(holder), a.Plural(slots[holder], "object"))
		a.descend(d, m, below[holder], indent+"  ")
	}
	s := stake{measurement: m, holdings: holdings}
	if direct := s.direct(); direct > 0 {
		d.say("%s%s of direct buffers", indent, a.Size(direct))
	}
	contents := a.contents(s)
	for _, t := range first(contents, most) {
		d.say("%s%s in %s", indent, a.Size(t.Bytes), a.Content(t.Group, t.Objects))
	}
	if left := max(len(fields)-most, 0) + max(len(contents)-most, 0); left > 0 {
		d.say("%sand %s smaller (--all)", indent, report.Count(left))
	}
}
