package class

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
)

// A layout is the used part of an object: where it ends, and the holes in it.
type layout struct {
	end   uintptr
	holes []hole
	// padded says that the class or a superclass has @Contended fields, from
	// which the fields of every subclass keep their distance.
	padded bool
	sealed bool // no holes are kept
}

// Contention says how the JDK's @Contended is honoured, under the names of HotSpot's flags.
type Contention struct {
	EnableContended       bool
	RestrictContended     bool   // to the JDK's own classes
	ContendedPaddingWidth uint64 // a multiple of 8
}

// DefaultContention pads by two cache lines, since processors fetch them in pairs.
func DefaultContention() Contention { return Contention{true, true, 128} }

// pad keeps what is placed next off the cache lines of all before it.
func (l *layout) pad(how Contention) {
	*l = layout{end: l.end + uintptr(how.ContendedPaddingWidth), padded: true, sealed: true}
}

type hole struct{ start, end uintptr }

func alignUp(n, to uintptr) uintptr { return (n + to - 1) &^ (to - 1) }

// place puts a field in the smallest hole that takes it, or else at the end.
func (l *layout) place(size uintptr) uintptr {
	best := -1
	for i, h := range l.holes {
		if alignUp(h.start, size)+size <= h.end && (best < 0 || h.end-h.start <= l.holes[best].end-l.holes[best].start) {
			best = i
		}
	}
	if best < 0 {
		offset := alignUp(l.end, size)
		if offset > l.end && !l.sealed {
			l.holes = append(l.holes, hole{l.end, offset})
		}
		l.end = offset + size
		return offset
	}
	h := l.holes[best]
	offset := alignUp(h.start, size)
	rest := slices.DeleteFunc([]hole{{h.start, offset}, {offset + size, h.end}}, func(h hole) bool { return h.start == h.end })
	l.holes = slices.Replace(l.holes, best, best+1, rest...)
	return offset
}

func (l *layout) placePrimitives(fields []*Field) {
	for size := uintptr(8); size > 0; size /= 2 {
		for _, f := range fields {
			if f.Kind != Reference && f.Kind.Size() == size {
				f.Offset = l.place(size)
			}
		}
	}
}

// contendedGroup reads the JDK's @Contended. A field in a group without a name is alone.
func (c *Class) contendedGroup(how Contention, annotations []byte) (name string, contended bool) {
	if !how.EnableContended || how.RestrictContended && !c.Privileged || annotations == nil {
		return "", false
	}
	return c.File.Pool.AnnotationValue(annotations, "Ljdk/internal/vm/annotation/Contended;")
}

// instanceGroups returns the ordinary fields, and then each contended group.
func (c *Class) instanceGroups(how Contention) [][]*Field {
	groups, names := make([][]*Field, 1), []string{""}
	for i := range c.Fields {
		f, group := &c.Fields[i], 0
		if f.IsStatic() {
			continue
		}
		if name, contended := c.contendedGroup(how, f.Annotations()); contended {
			if group = slices.Index(names, name); group <= 0 {
				group, groups, names = len(groups), append(groups, nil), append(names, name)
			}
		}
		groups[group] = append(groups[group], f)
	}
	return groups
}

// layOutInstance follows HotSpot: primitives from widest to narrowest, then
// references, filling holes, the superclass's too. Padding surrounds a
// contended class, and each contended group of fields.
func (c *Class) layOutInstance(how Contention) {
	l := layout{end: object.FieldsOffset}
	if s := c.Super; s != nil {
		l, c.refOffsets = layout{end: s.layout.end, holes: slices.Clone(s.layout.holes)}, slices.Clip(s.refOffsets)
		if s.layout.padded {
			l.pad(how)
		}
		c.layout.end = s.layout.end
	}
	_, contended := c.contendedGroup(how, c.File.Annotations)
	if contended {
		l.pad(how)
	}
	groups := c.instanceGroups(how)
	for i, fields := range groups {
		if i > 0 {
			l.pad(how)
		}
		l.placePrimitives(fields)
		for _, f := range fields {
			if f.Kind == Reference {
				f.Offset = l.place(Reference.Size())
				c.refOffsets = append(c.refOffsets, uint32(f.Offset))
			}
		}
	}
	if hasFields := len(groups) > 1 || len(groups[0]) > 0; hasFields || !l.padded {
		c.layout = l
	}
	c.layout.padded = l.padded
	if contended || len(groups) > 1 {
		l.pad(how)
	}
	c.Size = alignUp(l.end, 8)
}

// layOutStatics puts the statics after the fields of a Class object, whose
// size is start. References come first, so that a count describes them.
func (c *Class) layOutStatics(start uintptr) {
	l := layout{end: start, sealed: true}
	var primitives []*Field
	for i := range c.Fields {
		switch f := &c.Fields[i]; {
		case !f.IsStatic():
		case f.Kind == Reference:
			f.Offset = l.place(Reference.Size())
			c.StaticRefs++
		default:
			primitives = append(primitives, f)
		}
	}
	l.placePrimitives(primitives)
	c.StaticBytes = alignUp(l.end, 8) - start
}

// heapType describes instances of c to the collector.
func (c *Class) heapType() object.Type {
	t := object.Type{Name: c.Name, Size: c.Size, RefOffsets: c.refOffsets, Strength: c.Strength, Unloadable: c.Unloadable}
	offset := func(f *library.Field) uint32 { return uint32(c.LibraryField(f).Offset) }
	switch {
	case c.IsArray():
		t.ElemSize, t.ElemRefs = c.Component.Kind.Size(), !c.Component.IsPrimitive()
	case c.Strength != object.Strong:
		r := &t.Reference
		r.Referent, r.Discovered, r.Next = offset(library.Referent), offset(library.ReferenceDiscovered), offset(library.ReferenceNext)
		if c.Strength == object.Soft {
			r.Timestamp = offset(library.SoftTimestamp)
		}
		t.RefOffsets = slices.DeleteFunc(slices.Clone(t.RefOffsets), func(o uint32) bool { return o == r.Referent || o == r.Discovered })
	case c.Name == "java/lang/String" && c.Loader.IsBoot():
		t.SharedArray = offset(library.StringValue)
	case c.Name == "java/lang/Class" && c.Loader.IsBoot():
		t.Tail = object.TailLayout{SizeOffset: offset(library.ClassSize), RefCountOffset: offset(library.ClassStaticRefs)}
	}
	return t
}
