package analysis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/record/recording"
)

var collectionPart = regexp.MustCompile(`^java\.lang\.Object\[\]$|^java\.util\..*(Node|Entry|\[\])$`)

func isJDKs(class string) bool { return recording.IsJDKs(class) }

// allocators returns the lines that each made a tenth of a stake.
func (a *analysis) allocators(s stake) (sites []int) {
	bytes := map[int]uint64{}
	for _, t := range a.contents(s) {
		bytes[a.Groups[t.Group].Site] += t.Bytes
	}
	for _, site := range ranked(bytes, itself) {
		if site > 0 && bytes[site] >= (s.bytes-min(s.bytes, s.direct()))/10 {
			sites = append(sites, site)
		}
	}
	return first(sites, maxAlike)
}

// inserters returns the line at which a collection of the holder's took nodes or
// room for more: the outermost on the path that still did after the run's first
// quarter, or else the outermost. The room, or the empty node, that one was made with does not count.
func (a *analysis) inserters(s stake) (sites []int) {
	p := s.path()
	if p == nil {
		return nil
	}
	steps := p.Steps
	if h := a.recorded.Holders[s.Holdings[s.tops[0]].Holder]; h.Kind == recording.ByField {
		steps = steps[1+slices.IndexFunc(steps, func(x recording.Step) bool { return !x.Minor && strings.HasSuffix(h.Name, "."+x.Via) }):]
	}
	made := -1 // where the collection itself was
	for _, group := range a.groupsAlong(steps, s) {
		g := a.Groups[group]
		switch {
		case !collectionPart.MatchString(g.Class):
			made = g.Site
		case g.Site == 0 || g.Site == made && (a.books[group].born.Objects == 1 || strings.HasSuffix(g.Class, "[]") && a.madeAllAtOnce(group, s)):
		case a.books[group].lastBorn > s.Allocated.Bytes/4:
			return []int{g.Site}
		case sites == nil && a.holders[s.Holdings[s.tops[0]].Holder].isLevel():
			sites = []int{g.Site}
		}
	}
	return sites
}

// groupsAlong returns the groups on a path. Where steps are left out, as along a
// queue, the holder's largest kind of node stands for them.
func (a *analysis) groupsAlong(steps []recording.Step, s stake) (groups []int) {
	own := s.Holdings[s.tops[0]].Contents
	node := slices.IndexFunc(own, func(t recording.Tally) bool { return collectionPart.MatchString(a.Groups[t.Group].Class) })
	for _, step := range steps {
		if groups = append(groups, step.Group); step.Skipped > 0 && node >= 0 {
			groups = append(groups, own[node].Group)
		}
	}
	return groups
}

// madeAllAtOnce reports whether no array of a group has ever been replaced by a larger one.
func (a *analysis) madeAllAtOnce(group int, s stake) bool {
	return a.books[group].born.Objects <= max(1, amountOf(a.contents(s), group).Objects)
}

// isLevel reports whether a holder, if there is one, has stopped taking more.
func (b *holderBook) isLevel() bool { return b == nil || b.leak == nil }
