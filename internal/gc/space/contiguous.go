package space

// An Extent is a named part of a heap.
type Extent struct {
	Name string
	Bump
}

// Contiguous is a Bump space that has an Area to itself.
type Contiguous struct {
	Bump
	area Area
}

// NewContiguous returns a space of no size that may grow to max bytes.
func NewContiguous(warmer *Warmer, bottom, max uintptr) *Contiguous {
	return &Contiguous{NewBump(bottom, 0), NewArea(warmer, bottom, max)}
}

// Buffer returns between least and most bytes, or 0.
func (c *Contiguous) Buffer(least, most uintptr) (start, end uintptr) {
	if start, end = c.Take(least, most); start != 0 {
		c.area.warmer.Follow(c.Bump, end-start)
	}
	return start, end
}

// Max returns the bytes reserved.
func (c *Contiguous) Max() uintptr { return c.area.Max() }

// Resize sets the capacity.
func (c *Contiguous) Resize(capacity uintptr) error {
	err := c.area.Resize(capacity)
	c.End = c.area.End
	return err
}

// LargestGap returns the size of the largest object that has a place.
func (c *Contiguous) LargestGap() uintptr { return c.Free() }

// Extents describes the space.
func (c *Contiguous) Extents() []Extent { return []Extent{{"object", c.Bump}} }
