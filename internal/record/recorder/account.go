package recorder

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// A holding is listed if it has, with those below it, leastListed bytes and a
// listedShare of the whole. Others are merged into their parents.
const (
	leastListed = 16 << 10
	listedShare = 2000
	fewContents = 8
)

// account divides what the walk has reached. A whole one has every group of each
// holding, and hides no holder of the program's among the libraries'.
func (t *tracer) account(whole bool) recording.Account {
	nodes, direct := t.walk.Holdings(), t.directBytes()
	below := slices.Clone(direct)
	for h := len(nodes) - 1; h >= 0; h-- {
		if below[h] += nodes[h].Contents.Total().Bytes; h > 0 {
			below[nodes[h].Parent] += below[h]
		}
	}
	listed := make([]bool, len(nodes))
	for h := len(nodes) - 1; h > 0; h-- {
		n := nodes[h]
		ownTop := whole && below[h] > 0 && t.holders[n.Field-1].Own && !t.isOwn(n.Parent)
		lingering := n.Parent == 0 && below[h] > 0 && t.holders[n.Field-1].Lingering()
		listed[h] = listed[h] || ownTop || lingering || below[h] >= max(leastListed, below[0]/listedShare)
		listed[n.Parent] = listed[n.Parent] || listed[h]
	}

	a := recording.Account{Allocated: t.allocated(), Holdings: make([]recording.Holding, 1)}
	place, tables := make([]int, len(nodes)), make([][]*census.Table, 1)
	for h, n := range nodes {
		if place[h] = place[n.Parent]; h > 0 && listed[h] {
			a.Holdings = append(a.Holdings, recording.Holding{Holder: t.holderNumber(n.Field), Parent: place[h], Slots: n.Slots})
			place[h], tables = len(tables), append(tables, nil)
		}
		tables[place[h]] = append(tables[place[h]], &n.Contents)
		a.Holdings[place[h]].Direct += direct[h]
	}
	for i := range a.Holdings {
		t.fill(&a.Holdings[i], t.byGroup(nil, tables[i]...), whole)
	}
	a.Shares = mergeShares(t.shares, place)
	t.addExcesses(&a, place, whole)
	return a
}

func (t *tracer) fill(h *recording.Holding, groups []grouped, whole bool) {
	for i, g := range groups {
		if h.Add(g.Amount); whole || i < fewContents {
			h.Contents = append(h.Contents, g.Tally)
		}
	}
	// The JDK's own tables are in every account, and seldom asked about.
	if len(groups) > 0 && (whole || h.Bytes+h.Direct >= 16*leastListed) {
		typical := groups[0]
		if i := slices.IndexFunc(groups, t.isDirectBuffer); i >= 0 && h.Direct > h.Bytes {
			typical = groups[i]
		}
		h.Path = new(t.pathTo(typical.example))
	}
}

func mergeShares(shares []graph.Share, place []int) (merged []recording.Share) {
	index := map[[2]int]int{}
	for _, s := range shares {
		pair := [2]int{place[s.Holder], place[s.Other]}
		if _, known := index[pair]; !known {
			index[pair], merged = len(merged), append(merged, recording.Share{Holding: pair[0], Other: pair[1]})
		}
		merged[index[pair]].Bytes += s.Bytes
	}
	return slices.DeleteFunc(merged, func(s recording.Share) bool { return s.Bytes < leastListed || s.Holding == s.Other })
}

const directBuffer = "java/nio/DirectByteBuffer"

func (t *tracer) isDirectBuffer(g grouped) bool {
	return t.classOf(t.walk.Object(g.example)).Extends(directBuffer)
}

// directBytes returns, by holder, the memory of the direct buffers that own theirs:
// not that of a view, which holds the owner, of a mapped file, or of one that was freed.
func (t *tracer) directBytes() []uint64 {
	bytes := make([]uint64, len(t.walk.Holdings()))
	c := t.vm.Classes.Boot.Find(directBuffer)
	if c == nil || t.areas().Direct.Objects == 0 {
		return bytes
	}
	capacity := c.LibraryField(library.BufferCapacity)
	for _, r := range t.walk.Objects(t.walk.Len()) {
		if t.heap.TypeOf(r) == c.ID {
			cleaner := t.field(r, library.BufferCleaner)
			if cleaner != object.Null && t.field(cleaner, library.CleanerNext) != cleaner && t.field(r, library.BufferFile) == object.Null {
				bytes[t.walk.HolderOf(r)] += uint64(t.vm.Reader().Get(r, capacity).Int())
			}
		}
	}
	return bytes
}
