package hprof

import (
	"encoding/binary"
	"hash/maphash"
	"math"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/survey"
)

// unknownLine is not 0, because a survey takes that site for the JDK's and passes over it.
const unknownLine = 1 << object.SiteShift

// An array of primitives has, below the site, whether it is blank and the offset of its
// content in the file. Its elements give way to a hash of them.
const (
	blankBit     = unknownLine >> 1
	digestOffset = object.ElementsOffset
	digestSize   = 8
)

// firstObject leaves room for null.
const firstObject = object.Ref(object.MinSize / object.WordSize)

type image struct {
	addresses
	heap    census.Heap
	words   table[uint64]
	places  table[place] // of the objects, in their order in the image
	objects int
	seed    maphash.Seed
	noRoom  error
}

func (m *image) open() error {
	types, err := object.NewTypes()
	if err != nil {
		return err
	}
	m.heap.Types, m.seed, m.numbers = types, maphash.MakeSeed(), map[uint64]uint32{}
	if m.has(m.words.open(object.AddressSpace/object.WordSize, 2)) && m.has(m.places.open(object.AddressSpace/object.MinSize, 4)) && m.has(m.pages.open(mostPages, 8)) {
		m.heap = census.NewHeap(object.NewMemory(m.words.region.Base()), types)
		_ = m.has(m.words.extend(int(firstObject))) && m.has(m.pages.extend(1))
	}
	return m.noRoom
}

// has reports whether there was memory, and otherwise keeps the first error.
func (m *image) has(err error) bool {
	if err != nil && m.noRoom == nil {
		m.noRoom = err
	}
	return err == nil
}

func (m *image) close() {
	m.words.close()
	m.places.close()
	m.pages.close()
	if m.heap.Types != nil {
		_ = m.heap.Types.Close() // unmapping what we mapped cannot fail
	}
}

func (m *image) end() object.Ref { return object.Ref(len(m.words.items)) }

// start makes room for an object. It returns Null after a fault.
func (d *dump) start(c *javaClass, bytes uintptr) object.Ref {
	r := d.end()
	if d.fault != nil || !d.has(d.words.extend(int(object.Align(bytes)/object.WordSize))) {
		return object.Null
	}
	*d.heap.Mark(r), *d.heap.Uint32(r, object.TypeOffset) = unknownLine, uint32(c.typeID)
	return r
}

// finish gives the last object its address, or takes it back if it was not read whole.
func (d *dump) finish(r object.Ref, id uint64) {
	if d.fault == nil && d.add(d.claim(id)) {
		return
	}
	clear(d.words.items[r:])
	d.words.items = d.words.items[:r]
}

func (m *image) add(p place) bool {
	if p == 0 || !m.has(m.places.extend(1)) {
		return false
	}
	m.places.items[m.objects] = p
	m.objects++
	return true
}

// all yields every object.
func (d *dump) all(yield func(object.Ref) bool) {
	for r := firstObject; r < d.end() && yield(r); {
		c, bytes := d.kinds[d.heap.TypeOf(r)], uintptr(digestOffset+digestSize)
		switch {
		case c.element == reference:
			bytes = object.ElementsOffset + uintptr(d.heap.Length(r))*object.RefSize
		case c == d.mirrorClass:
			bytes = mirrorSize + uintptr(*d.heap.Uint32(r, mirrorRefCount))*object.RefSize
		case c.element == 0:
			bytes = c.instanceBytes
		}
		r += object.At(object.Align(bytes))
	}
}

// fits checks the length of an object's content against the end of its record.
func (d *dump) fits(count uint64, width int, end int64) bool {
	if count > math.MaxInt32 || int64(count)*int64(width) > end-d.offset() {
		d.damaged("an object is longer than its record")
	}
	return d.fault == nil
}

func (d *dump) readInstance(end int64) {
	n := d.idSize
	head := d.take(2*n + 8)
	id, classID, length := number(head[:n]), number(head[n+4:2*n+4]), number(head[2*n+4:])
	c := d.last
	if c == nil || c.id != classID {
		if c = d.classes[classID]; c == nil {
			d.damaged("an object comes before its class, or has none")
			return
		}
		d.last = c
		d.layOut(c, 0)
	}
	if length != uint64(c.recordBytes) || length > mostTaken || c.element != 0 {
		d.damaged("an instance of %s does not have the fields of that class", c.Source)
	}
	if !d.fits(length, 1, end) {
		return
	}
	if c.typeID == 0 {
		c.instanceBytes = c.imageBytes()
		d.defineInstances(c)
	}
	values := d.take(int(length))
	r := d.start(c, c.instanceBytes)
	if r == object.Null {
		return
	}
	for _, x := range c.transfers {
		switch to, from := d.heap.Addr(r, uintptr(x.to)), values[x.from:]; x.size {
		case 0:
			*(*place)(to) = d.placeOf(number(from[:n]))
		case 1:
			*(*uint8)(to) = from[0]
		case 2:
			*(*uint16)(to) = binary.BigEndian.Uint16(from)
		case 4:
			*(*uint32)(to) = binary.BigEndian.Uint32(from)
		default:
			*(*uint64)(to) = binary.BigEndian.Uint64(from)
		}
	}
	d.finish(r, id)
}

func (d *dump) readReferences(end int64) {
	id, _, length, c := d.id(), d.u4(), uintptr(d.u4()), d.classes[d.id()]
	if c == nil || c.typeID != 0 && c.element != reference || len(c.fields) > 0 || c.superID != 0 && d.classes[c.superID] != d.boot["java/lang/Object"] {
		d.damaged("an array comes before its class, or has none")
	}
	if !d.fits(uint64(length), d.idSize, end) {
		return
	}
	if c.typeID == 0 {
		c.element = reference
		d.define(c, object.Type{ElemSize: object.RefSize, ElemRefs: true})
	}
	r := d.start(c, object.ElementsOffset)
	if r == object.Null {
		return
	}
	*d.heap.Uint32(r, object.LengthOffset) = uint32(length)
	// The image grows as the elements arrive, since the length may be wrong.
	for done := uintptr(0); done < length && d.fault == nil; {
		count := min(length-done, mostTaken/8)
		ids := d.take(int(count) * d.idSize)
		if !d.has(d.words.extend(int(count+1) / 2)) {
			return
		}
		for ; len(ids) > 0; ids, done = ids[d.idSize:], done+1 {
			*d.heap.Uint32(r, object.ElementsOffset+done*object.RefSize) = uint32(d.placeOf(number(ids[:d.idSize])))
		}
	}
	d.finish(r, id)
}

func (d *dump) readPrimitives(end int64) {
	id, _, length, k := d.id(), d.u4(), d.u4(), d.readKind()
	if k == reference {
		d.damaged("an array of primitives has references")
	}
	if !d.fits(uint64(length), d.widthOf(k), end) {
		return
	}
	r := d.start(d.primitiveArray(k), digestOffset+digestSize)
	if r == object.Null {
		return
	}
	if offset := d.offset(); offset < blankBit {
		*d.heap.Mark(r) |= uint64(offset)
	}
	var blankness survey.Blankness
	digest := uint64(length)
	for left := int64(length) * int64(k.size()); left > 0 && d.fault == nil; left -= mostTaken {
		part := d.take(int(min(left, mostTaken)))
		blankness.Add(part, int(k.size()))
		digest = digest*0x9e3779b97f4a7c15 + maphash.Bytes(d.seed, part)
	}
	if blankness.IsBlank() {
		*d.heap.Mark(r) |= blankBit
	}
	*d.heap.Uint32(r, object.LengthOffset), *(*uint64)(d.heap.Addr(r, digestOffset)) = length, digest
	d.finish(r, id)
}
