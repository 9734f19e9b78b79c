package class

import "slices"

// A Packing lays out the fields of a class that is known only by their sizes, as from a heap dump.
type Packing struct{ layout layout }

// PackAfter returns the packing of a class without fields.
func PackAfter(header uintptr) Packing { return Packing{layout{end: header}} }

// With returns the packing of a subclass, whose fields are placed in the order given.
func (p Packing) With(sizes []uintptr) Packing {
	p.layout.holes = slices.Clone(p.layout.holes)
	for _, size := range sizes {
		p.layout.place(size)
	}
	return p
}

// End returns where the last field ends.
func (p Packing) End() uintptr { return p.layout.end }
