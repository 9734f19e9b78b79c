package survey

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
	// leastMeasured is the least for which a trace reads the objects again, to learn what their sizes do not say.
	leastMeasured = 256 << 10
)

// Account divides what the walk has reached. A whole one has every group of each
// holding, and hides no holder of the program's among the libraries'.
func (s *Survey) Account(whole bool) recording.Account {
	nodes, types := s.Walk.Holdings(), s.reachedTypes()
	direct, streams, unwritten := s.directBytes(types), s.streamBytes(types), s.unwrittenBytes()
	below := slices.Clone(direct)
	for h := len(nodes) - 1; h >= 0; h-- {
		if below[h] += nodes[h].Contents.Total().Bytes + streams[h]; h > 0 {
			below[nodes[h].Parent] += below[h]
		}
	}
	listed := make([]bool, len(nodes))
	for h := len(nodes) - 1; h > 0; h-- {
		n := nodes[h]
		ownTop := whole && below[h] > 0 && s.Holders.at(n.Field).Own && !s.isOwn(n.Parent)
		lingering := n.Parent == 0 && below[h] > 0 && s.Holders.at(n.Field).Lingering()
		listed[h] = listed[h] || ownTop || lingering || below[h] >= max(leastListed, below[0]/listedShare)
		listed[n.Parent] = listed[n.Parent] || listed[h]
	}

	a := recording.Account{Holdings: make([]recording.Holding, 1)}
	place, tables := make([]int, len(nodes)), make([][]*census.Table, 1)
	for h, n := range nodes {
		if place[h] = place[n.Parent]; h > 0 && listed[h] {
			a.Holdings = append(a.Holdings, recording.Holding{Holder: s.Holders.number(n.Field), Parent: place[h], Slots: n.Slots})
			place[h], tables = len(tables), append(tables, nil)
		}
		tables[place[h]] = append(tables[place[h]], &n.Contents)
		in := &a.Holdings[place[h]]
		in.Direct, in.Streams, in.Unwritten = in.Direct+direct[h], in.Streams+streams[h], in.Unwritten+unwritten[h]
	}
	for i := range a.Holdings {
		s.fill(&a.Holdings[i], s.byGroup(tables[i]...), whole)
	}
	a.Shares = mergeShares(s.shares, place)
	s.addExcesses(&a, place, types, whole)
	return a
}

func (s *Survey) fill(h *recording.Holding, groups []census.Grouped, whole bool) {
	for i, g := range groups {
		if h.Add(g.Amount); whole || i < fewContents {
			h.Contents = append(h.Contents, g.Tally)
		}
	}
	// The JDK's own tables are in every account, and seldom asked about.
	if len(groups) > 0 && (whole || h.Bytes+h.Direct+h.Streams >= 16*leastListed) {
		typical := groups[0]
		if i := slices.IndexFunc(groups, s.isDirectBuffer); i >= 0 && h.Direct > h.Bytes {
			typical = groups[i]
		}
		h.Path = new(s.pathTo(typical.Example))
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

func (s *Survey) isDirectBuffer(g census.Grouped) bool {
	return s.ClassOf(s.Walk.Object(g.Example)).Extends(directBuffer)
}

// directBytes returns, by holder, the memory of the direct buffers that own theirs:
// not that of a view, which holds the owner, of a mapped file, or of one that was freed.
func (s *Survey) directBytes(types typeCount) []uint64 {
	bytes := make([]uint64, len(s.Walk.Holdings()))
	if s.Direct.Objects == 0 {
		return bytes
	}
	id, found := types.named(directBuffer)
	if !found {
		return bytes
	}
	capacity := s.Class(id).Primitive(library.BufferCapacity)
	for _, r := range s.Walk.Objects(s.Walk.Len()) {
		if s.Heap.TypeOf(r) == id {
			cleaner := s.Field(r, library.BufferCleaner)
			if cleaner != object.Null && s.Field(cleaner, library.CleanerNext) != cleaner && s.Field(r, library.BufferFile) == object.Null {
				bytes[s.Walk.HolderOf(r)] += s.Number(r, capacity)
			}
		}
	}
	return bytes
}

// A typeCount has the objects of each type that the program's lines made, and 0 for the other types that were reached.
type typeCount struct {
	*Survey
	objects map[object.TypeID]uint64
}

func (s *Survey) reachedTypes() typeCount {
	types := typeCount{s, map[object.TypeID]uint64{}}
	for _, h := range s.Walk.Holdings() {
		for e := range h.Contents.All() {
			types.objects[e.Key.Type()] += e.Objects * uint64(min(e.Key.Site(), 1))
		}
	}
	return types
}

// named finds a class of the JDK.
func (t typeCount) named(name string) (object.TypeID, bool) {
	for id := range t.objects {
		if c := t.Class(id); c.Name == name && c.JDK {
			return id, true
		}
	}
	return 0, false
}
