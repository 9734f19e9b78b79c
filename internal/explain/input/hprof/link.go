package hprof

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
	"github.com/tenure/tenure/internal/record/survey"
)

// The fields of a Class object in the image. Its class's static references follow them.
const (
	mirrorIndex = object.FieldsOffset + 4*iota // in the list of classes
	mirrorWeight
	mirrorRefCount
	mirrorLoader
	mirrorSigners
	mirrorDomain
	mirrorSuper
	mirrorSize
)

// placeMirrors adds the Class objects, which the format has only as the ids of classes.
func (d *dump) placeMirrors() {
	fault := d.fault
	defer func() { d.fault = fault }()
	d.fault = nil
	m := &javaClass{}
	m.setName("java/lang/Class")
	m.JDK, m.Fields = true, []survey.Field{
		{Name: "classLoader", Offset: mirrorLoader}, {Name: "signers", Offset: mirrorSigners},
		{Name: "protectionDomain", Offset: mirrorDomain}, {Name: "<superclass>", Offset: mirrorSuper},
	}
	t := object.Type{Size: mirrorSize, Tail: object.TailLayout{SizeOffset: mirrorWeight, RefCountOffset: mirrorRefCount}}
	for _, f := range m.Fields {
		m.transfers, t.RefOffsets = append(m.transfers, transfer{to: uint32(f.Offset)}), append(t.RefOffsets, uint32(f.Offset))
	}
	if d.define(m, t); !d.has(d.fault) {
		return
	}
	d.mirrorClass = m
	for i, c := range d.list {
		ids := []uint64{c.loaderID, c.signersID, c.domainID, c.superID}
		for _, f := range c.statics {
			if f.kind == reference {
				c.Fields = append(c.Fields, survey.Field{Name: f.name, Offset: mirrorLoader + uintptr(len(ids))*object.RefSize, Static: true})
				ids = append(ids, f.value)
			}
		}
		if c.mirror = d.start(m, mirrorLoader+uintptr(len(ids))*object.RefSize); c.mirror == object.Null || !d.add(d.placeOf(c.id)) {
			return
		}
		*d.heap.Uint32(c.mirror, mirrorIndex), *d.heap.Uint32(c.mirror, mirrorRefCount) = uint32(i), uint32(len(ids)-len(m.Fields))
		for n, id := range ids {
			*d.heap.Uint32(c.mirror, mirrorLoader+uintptr(n)*object.RefSize) = uint32(d.placeOf(id))
		}
		if c.typeID != 0 {
			d.heap.Types.OwnerTable()[c.typeID] = c.mirror
		}
	}
}

// mirrored returns the class of a Class object, or nil for anything else.
func (d *dump) mirrored(r object.Ref) *javaClass {
	if r == object.Null || d.kinds[d.heap.TypeOf(r)] != d.mirrorClass {
		return nil
	}
	return d.list[*d.heap.Uint32(r, mirrorIndex)]
}

// link turns places into references, and gives up the tables of addresses. HotSpot leaves
// out a few objects of its own, so a reference to nothing is no damage, and becomes null.
func (d *dump) link() error {
	var tables mem.Group
	defer tables.Close()
	byRank := mem.Table[object.Ref](&tables, uintptr(d.count()))
	if err := tables.Err(); err != nil {
		return fmt.Errorf("no memory for the dump: %w", err)
	}
	places := d.places.items
	for r := range d.all {
		rank, _ := d.rank(places[0])
		if c := d.kinds[d.heap.TypeOf(r)]; c == d.mirrorClass {
			d.mirrored(r).mirrorGap = d.gapAfter(places[0])
		} else if c.hasHiddenFields {
			c.noteGap(d.gapAfter(places[0]))
		}
		byRank[rank], places = r, places[1:]
	}
	d.places.close()
	resolve := func(slot *object.Ref) {
		if *slot != object.Null {
			rank, found := d.rank(place(*slot))
			if *slot = object.Null; found {
				*slot = byRank[rank]
			}
		}
	}
	for r := range d.all {
		c := d.kinds[d.heap.TypeOf(r)]
		for _, x := range c.transfers {
			if x.size == 0 {
				resolve(d.heap.Slot(r.Offset() + uintptr(x.to)))
			}
		}
		if c.element == reference || c == d.mirrorClass {
			_, run := d.heap.Run(r, d.heap.Types.Lookup(c.typeID))
			for i := range run {
				resolve(&run[i])
			}
		}
	}
	for i := range d.roots {
		resolve(&d.roots[i].object)
	}
	d.pages.close()
	d.numbers = nil
	return nil
}

// staticObject returns what a static of the boot loader's refers to, or Null.
func (d *dump) staticObject(class, name string) object.Ref {
	if c := d.boot[class]; c != nil {
		for _, f := range c.Fields {
			if f.Static && f.Name == name {
				return d.heap.Load(c.mirror, f.Offset)
			}
		}
	}
	return object.Null
}
