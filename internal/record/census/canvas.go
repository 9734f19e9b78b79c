package census

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	// maxPoints bounds a canvas. A mutator's window starts with the object that covers
	// a multiple of minPitch, so painting it reads no other.
	maxPoints = 1 << 16
	minPitch  = 8 << 10
	// A frame has about frameCells cells, and the smallest space minCells.
	frameCells = 768
	minCells   = 16
)

// A Canvas remembers which object covers each of some evenly spaced points of
// the heap. So a map can be drawn of spaces that cannot be walked, such as eden.
type Canvas struct {
	points []point
	pitch  uintptr // a power of two
}

type point struct {
	object object.Ref // Null where there is none
	site   uint32
}

// NewCanvas returns a blank canvas for a heap that ends at the offset limit.
func NewCanvas(limit uintptr) *Canvas {
	pitch := max(minPitch, uintptr(1)<<bits.Len(uint(limit/maxPoints)))
	return &Canvas{points: make([]point, limit/pitch+2), pitch: pitch}
}

// Count counts and paints the objects that lie end to end in [lo, hi).
func (c *Canvas) Count(h *Heap, t *Table, lo, hi uintptr) {
	for lo < hi {
		next := (lo + c.pitch - 1) &^ (c.pitch - 1)
		last, end := t.count(h, lo, min(next+1, hi))
		if k := h.KeyOf(object.At(last)); next < end && k.Type() != object.Filler {
			c.Paint(last, end, k.Site())
		}
		lo = end
	}
}

// PaintRun paints objects that lie end to end in [lo, hi), and reads none beyond the last point.
func (c *Canvas) PaintRun(h *Heap, lo, hi uintptr) {
	for (lo+c.pitch-1)&^(c.pitch-1) < hi {
		end := lo + h.SizeOf(object.At(lo))
		c.Paint(lo, end, h.KeyOf(object.At(lo)).Site())
		lo = end
	}
}

// Paint paints one object.
func (c *Canvas) Paint(lo, hi uintptr, site uint32) {
	points := c.span(lo, hi)
	for i := range points {
		points[i] = point{object.At(lo), site}
	}
}

// Erase blanks [lo, hi), which may reach beyond the heap.
func (c *Canvas) Erase(lo, hi uintptr) { clear(c.span(lo, hi)) }

// EraseUnless blanks the objects that fail a test.
func (c *Canvas) EraseUnless(keep func(object.Ref) bool) {
	for i, p := range c.points {
		if p.object != object.Null && !keep(p.object) {
			c.points[i] = point{}
		}
	}
}

func (c *Canvas) span(lo, hi uintptr) []point {
	shift := bits.TrailingZeros(uint(c.pitch))
	index := func(at uintptr) int { return min(int((at+c.pitch-1)>>shift), len(c.points)) }
	return c.points[index(lo):index(hi)]
}

// Frame draws some spaces. site gives the recording's number for a site, and
// dead, which may be nil, says which objects to show as dead.
func (c *Canvas) Frame(phase string, spaces []world.Extent, site func(uint32) int, dead func(object.Ref) bool) recording.Frame {
	var total uint64
	for _, s := range spaces {
		total += s.End - s.Bottom
	}
	frame := recording.Frame{Phase: phase}
	for _, s := range spaces {
		m := recording.SpaceMap{Name: s.Name, Old: s.Role == world.OldPool, Space: recording.Space{Used: s.Top - s.Bottom, Capacity: s.End - s.Bottom}}
		cells := max(minCells, m.Capacity*frameCells/max(total, 1))
		for i := range cells {
			cell := recording.Run{1, 0, recording.CellFree}
			middle := uintptr(s.Bottom + m.Capacity*(2*i+1)/(2*cells))
			if p := c.span(middle, middle+c.pitch); middle < uintptr(s.Top) && len(p) > 0 && p[0].object != object.Null {
				cell[1], cell[2] = site(p[0].site), recording.CellUsed
				if dead != nil && dead(p[0].object) {
					cell[2] = recording.CellDead
				}
			}
			if n := len(m.Runs) - 1; n >= 0 && m.Runs[n][1] == cell[1] && m.Runs[n][2] == cell[2] {
				m.Runs[n][0]++
			} else {
				m.Runs = append(m.Runs, cell)
			}
		}
		frame.Spaces = append(frame.Spaces, m)
	}
	return frame
}
