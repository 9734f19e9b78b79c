package hprof

import (
	"io"
	"math"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// noTrace is the serial of the empty stack trace, which objects name as their origin.
const noTrace = 1

// A dump is one in progress. The world is stopped.
type dump struct {
	stream
	vm      *vm.VM
	heap    vm.Leaf
	names   map[string]uint64
	classes []*class.Class
	layouts []*layout // by type id
	stacks  map[*vm.Thread]*stack
}

// A layout is how a class and its instances appear in the file.
type layout struct {
	*class.Class
	id       uint64
	own, all []*class.Field // of instances; all goes on to the superclasses'
	statics  []*class.Field
	bytes    int // of the values of all
}

func write(machine *vm.VM, to io.Writer, r Request) error {
	d := &dump{vm: machine, heap: machine.Reader(), names: map[string]uint64{}, stacks: map[*vm.Thread]*stack{}}
	d.to, d.buffer = to, append(make([]byte, 0, 2*bufferSize), "JAVA PROFILE 1.0.2\x00"...)
	d.u4(idSize)
	d.u8(uint64(time.Now().UnixMilli()))
	d.loadClasses()
	d.writeStacks(r.failed)
	d.end()
	for _, c := range d.classes {
		d.writeClass(d.layouts[c.ID])
	}
	d.writeRoots()
	Objects(machine.Heap, r.Live)(d.writeObject)
	d.sizedRecord(tagEnd, 0)
	d.flush()
	return d.err
}

func (d *dump) idOf(r object.Ref) uint64 {
	if r == object.Null {
		return 0
	}
	return uint64(uintptr(d.heap.Addr(r, 0)))
}

// name returns the id of a string. The first call for each writes a record.
func (d *dump) name(text string) uint64 {
	id, known := d.names[text]
	if !known {
		id = uint64(len(d.names) + 1)
		d.names[text] = id
		d.record(tagString)
		d.u8(id)
		d.buffer = append(d.buffer, text...)
	}
	return id
}

// loadClasses names every class and field. A class's serial is its type id. The
// format has no primitive classes, so their Class objects are plain instances.
func (d *dump) loadClasses() {
	for c := range d.vm.Classes.All() {
		mirror := d.heap.Mirror(c)
		if c.IsPrimitive() || mirror == object.Null { // or a thread is still defining it
			continue
		}
		l := &layout{Class: c, id: d.idOf(mirror), own: fieldsOf(c, false), statics: fieldsOf(c, true)}
		for in := c; in != nil; in = in.Super {
			l.all = append(l.all, fieldsOf(in, false)...)
		}
		for _, f := range l.all {
			l.bytes += widthOf(f.Kind)
		}
		for _, f := range c.Fields {
			if d.name(f.Name); c.Name == mirrorClass {
				d.name(mirrorFieldName(&f))
			}
		}
		d.classes = append(d.classes, c)
		d.layouts = append(append(d.layouts, make([]*layout, int(c.ID)-len(d.layouts))...), l)
		name := d.name(c.Name)
		d.record(tagLoadClass)
		d.u4(int(c.ID))
		d.u8(l.id)
		d.u4(noTrace)
		d.u8(name)
	}
}

// fieldsOf keeps, of the VM's own fields, those that hold objects.
func fieldsOf(c *class.Class, static bool) (fields []*class.Field) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() == static && (!f.Injected || f.Kind == class.Reference) {
			fields = append(fields, f)
		}
	}
	return fields
}

const mirrorClass = "java/lang/Class"

func mirrorFieldName(f *class.Field) string { return "<" + f.Name + ">" }

func (d *dump) writeClass(l *layout) {
	mirror := d.heap.Mirror(l.Class)
	fieldID := func(f *library.Field) uint64 {
		return d.idOf(d.heap.Load(mirror, d.heap.ClassOf(mirror).LibraryField(f).Offset))
	}
	d.sub(dumpClass)
	d.u8(l.id)
	d.u4(noTrace)
	if l.Super == nil {
		d.u8(0)
	} else {
		d.u8(d.idOf(d.heap.Mirror(l.Super)))
	}
	d.u8(fieldID(library.ClassLoader))
	d.u8(fieldID(library.ClassSigners))
	d.u8(fieldID(library.ClassDomain))
	d.u8(0)
	d.u8(0)
	d.u4(l.bytes) // as on HotSpot: analysers work out the size in memory from the fields
	d.u2(0)       // constants

	// A class's record has no place for the fields of its Class object. They pose
	// as statics, or what they hold would seem to have no root.
	var held []*class.Field
	for _, f := range d.layoutOf(mirror).own {
		if f.Kind == class.Reference && d.heap.Load(mirror, f.Offset) != object.Null && len(l.statics)+len(held) < math.MaxUint16 {
			held = append(held, f)
		}
	}
	d.u2(len(l.statics) + len(held))
	for _, f := range l.statics {
		d.declare(f.Name, f.Kind)
		d.value(mirror, f.Offset, f.Kind)
	}
	for _, f := range held {
		d.declare(mirrorFieldName(f), f.Kind)
		d.value(mirror, f.Offset, f.Kind)
	}
	d.u2(len(l.own))
	for _, f := range l.own {
		d.declare(f.Name, f.Kind)
	}
}

func (d *dump) declare(name string, k class.Kind) {
	d.u8(d.names[name])
	d.u1(typeCode(k))
}

func (d *dump) value(r object.Ref, offset uintptr, k class.Kind) {
	if k == class.Reference {
		d.u8(d.idOf(d.heap.Load(r, offset)))
	} else {
		d.number(uint64(d.heap.Read(r, offset, k)), int(k.Size()))
	}
}

func (d *dump) layoutOf(r object.Ref) *layout { return d.layouts[d.vm.Heap.Memory().TypeOf(r)] }

// isClass reports whether an object has a class's record.
func (d *dump) isClass(r object.Ref) bool {
	if d.layoutOf(r).Name != mirrorClass {
		return false
	}
	c := d.heap.FromMirror(r)
	return c != nil && !c.IsPrimitive() && d.heap.Mirror(c) == r
}

func (d *dump) writeObject(r object.Ref) {
	switch l := d.layoutOf(r); {
	case d.err != nil || d.isClass(r):
	case l.IsArray():
		d.writeArray(r, l)
	default:
		d.sub(dumpInstance)
		d.u8(d.idOf(r))
		d.u4(noTrace)
		d.u8(l.id)
		d.u4(l.bytes)
		for _, f := range l.all {
			d.value(r, f.Offset, f.Kind)
		}
	}
}

// writeArray gives a large array a segment of its own, and like HotSpot cuts one
// that no segment can hold.
func (d *dump) writeArray(r object.Ref, l *layout) {
	k := l.Component.Kind
	tag, head, width := byte(dumpPrimitives), 1+idSize+4+4+1, widthOf(k)
	if k == class.Reference {
		tag, head = dumpReferences, 1+idSize+4+4+idSize
	}
	length := min(int(d.heap.Length(r)), (maxBody-head)/width)
	if length*width < bufferSize/2 {
		d.sub(tag)
	} else {
		d.sizedRecord(tagSegment, head+length*width)
		d.u1(tag)
	}
	d.u8(d.idOf(r))
	d.u4(noTrace)
	d.u4(length)
	if k == class.Reference {
		d.u8(l.id)
	} else {
		d.u1(typeCode(k))
	}
	const run = 64 << 10 // elements between two spills
	for from := 0; from < length && d.err == nil; from += run {
		n := min(run, length-from)
		if width == 1 {
			d.buffer = append(d.buffer, vm.Elements[byte](d.heap, r)[from:from+n]...)
		} else {
			for i := range n {
				d.value(r, vm.ElementOffset(k, from+i), k)
			}
		}
		d.spill()
	}
}
