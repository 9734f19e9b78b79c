package census

import (
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// regionSamples is how many points of a region are looked at.
const regionSamples = 16

var regionLetters = map[string]byte{
	world.FreeRegion: recording.RegionFree, world.HumongousRegion: recording.RegionHumongous,
	world.EdenPool.String(): recording.RegionEden, world.SurvivorPool.String(): recording.RegionSurvivor, world.OldPool.String(): recording.RegionOld,
}

// Grid is Frame for a heap of regions of a size, which come in the order of their addresses.
func (c *Canvas) Grid(phase string, regions []world.Extent, size uint64, site func(uint32) int, dead func(object.Ref) bool) recording.Frame {
	g := new(recording.Grid)
	var kinds strings.Builder
	add := func(kind byte, used, garbage uint64, site int) {
		kinds.WriteByte(kind)
		g.Cells = append(g.Cells, recording.RegionCell{int((used*100 + size - 1) / size), int(garbage * 100 / size), site})
	}
	for _, e := range regions {
		for uint64(kinds.Len()) < (e.Bottom-world.HeapBottom)/size {
			add(recording.RegionUncommitted, 0, 0, 0)
		}
		if e.Chosen {
			g.Chosen = append(g.Chosen, kinds.Len())
		}
		kind := regionLetters[e.Name]
		for lo := e.Bottom; lo < e.End; lo, kind = lo+size, recording.RegionContinued {
			used := min(max(e.Top, lo)-lo, size)
			commonest, unreached := c.sample(uintptr(lo), uintptr(used), dead)
			garbage := e.Garbage
			if dead != nil {
				garbage = used * unreached / regionSamples
			}
			add(kind, used, garbage, site(commonest))
		}
	}
	g.Kinds = kinds.String()
	return recording.Frame{Phase: phase, Grid: g}
}

// sample returns the site that covers most of some points in the bytes from lo on, and at how many of them there is nothing alive.
func (c *Canvas) sample(lo, bytes uintptr, dead func(object.Ref) bool) (commonest uint32, unreached uint64) {
	votes := map[uint32]int{}
	for i := range uintptr(regionSamples) {
		at := (lo + bytes*i/regionSamples) &^ (c.pitch - 1)
		p := c.span(at, at+c.pitch)
		if bytes == 0 || len(p) == 0 || p[0].object == object.Null {
			unreached++
			continue
		}
		if votes[p[0].site]++; votes[p[0].site] > votes[commonest] {
			commonest = p[0].site
		}
		if dead != nil && dead(p[0].object) {
			unreached++
		}
	}
	return commonest, unreached
}
