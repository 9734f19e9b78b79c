package hprof

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/platform/mem"
	"github.com/tenure/tenure/internal/record/survey"
)

// A kind is the format's number for a type of value.
type kind byte

const (
	reference      kind = 2
	firstPrimitive kind = 4
	lastPrimitive  kind = 11
)

// The primitives, in the order of their kinds.
const primitiveLetters = "ZCFDBSIJ"

var primitiveNames = [...]string{"boolean", "char", "float", "double", "byte", "short", "int", "long"}

func (k kind) letter() byte  { return primitiveLetters[k-firstPrimitive] }
func (k kind) size() uintptr { return class.Kind(k.letter()).Size() }

type field struct {
	name  string
	kind  kind
	value uint64 // of a static
}

// A javaClass is one of the dump's.
type javaClass struct {
	survey.Class
	id, superID, loaderID, signersID, domainID uint64
	fields, statics                            []field
	hidden                                     bool
	mirror                                     object.Ref
	super                                      *javaClass

	// The place of its instances in the image, once it is laid out.
	depth                 int // 0 until then
	recordBytes, fieldEnd int
	kept                  []transfer // of its own fields

	// The rest is set by its first object.
	typeID        object.TypeID
	transfers     []transfer // of all its fields
	instanceBytes uintptr    // in the image
	element       kind       // of an array
	sizing
}

// A transfer takes a value from an instance's record to its image.
type transfer struct {
	from, to uint32
	size     uint8 // 0 for a reference
}

type symbol struct {
	start  int
	length uint16
}

type classTable struct {
	symbols     map[uint64]symbol
	symbolText  []byte
	classNames  map[uint64]uint64 // the symbol for each id
	serials     map[uint32]uint64 // the id for each
	classes     map[uint64]*javaClass
	list        []*javaClass // in the dump's order
	boot        map[string]*javaClass
	kinds       []*javaClass // by type
	primitives  [lastPrimitive + 1]*javaClass
	last        *javaClass // of the last instance
	mirrorClass *javaClass
}

func newClassTable() classTable {
	return classTable{
		symbols: map[uint64]symbol{}, classNames: map[uint64]uint64{}, serials: map[uint32]uint64{},
		classes: map[uint64]*javaClass{}, boot: map[string]*javaClass{}, kinds: make([]*javaClass, 1),
	}
}

// symbol returns "" for one that the dump lacks.
func (t *classTable) symbol(id uint64) string {
	s := t.symbols[id]
	text := t.symbolText[s.start:][:s.length]
	if utf8.Valid(text) {
		return string(text)
	}
	// The JVM writes each half of a surrogate pair in three bytes.
	var units []uint16
	for len(text) > 0 {
		r, n := utf8.DecodeRune(text)
		if len(text) >= 3 && text[0] == 0xed && n == 1 {
			units, n = append(units, 0xd000|uint16(text[1]&0x3f)<<6|uint16(text[2]&0x3f)), 3
		} else {
			units = utf16.AppendRune(units, r)
		}
		text = text[n:]
	}
	return string(utf16.Decode(units))
}

var hiddenSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[+/.]0x[0-9a-f]+`)
})

func (t *classTable) addClass(c *javaClass) {
	name := cmp.Or(t.symbol(t.classNames[c.id]), fmt.Sprintf("<class %x>", c.id))
	c.setName(hiddenSuffix().ReplaceAllString(name, ""))
	c.hidden = c.Name != name || strings.Contains(name, "$$Lambda")
	if c.JDK = c.loaderID == 0; c.JDK {
		if c.Name == "sun/misc/Cleaner" { // as JDK 8 calls it
			c.Name = "jdk/internal/ref/Cleaner"
		}
		t.boot[c.Name] = c
	}
	t.classes[c.id], t.list = c, append(t.list, c)
}

func (c *javaClass) setName(name string) {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	if i := strings.Index(primitiveLetters, element); dimensions > 0 && len(element) == 1 && i >= 0 {
		element = primitiveNames[i]
	} else if dimensions > 0 {
		element = strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";")
	}
	c.Name, c.Source = name, class.Dotted(element)+strings.Repeat("[]", dimensions)
	c.Package = class.Dotted(element[:max(strings.LastIndexByte(element, '/'), 0)])
}

// static returns the value of a static of the boot loader's, or 0.
func (t *classTable) static(class, name string) uint64 {
	if c := t.boot[class]; c != nil {
		if i := slices.IndexFunc(c.statics, func(f field) bool { return f.name == name }); i >= 0 {
			return c.statics[i].value
		}
	}
	return 0
}

// deepest is far more superclasses than a JVM can load, and ends a cycle of them.
const deepest = 2000

// layOut gives a class's fields their places in the image, after those of its superclasses.
func (d *dump) layOut(c *javaClass, below int) {
	if c.depth > 0 || d.fault != nil {
		return
	}
	super := &javaClass{fieldEnd: object.FieldsOffset}
	if c.superID != 0 {
		if super = d.classes[c.superID]; super == nil || below+super.depth > deepest {
			d.damaged("the superclasses of %s are missing, or have no end", c.Source)
			return
		}
		if d.layOut(super, below+1); d.fault != nil {
			return
		}
		c.super, c.Super = super, &super.Class
	}
	c.depth, c.fieldEnd = super.depth+1, super.fieldEnd
	for _, f := range c.fields {
		var size uintptr
		if f.kind != reference {
			size = f.kind.size()
		}
		if size == 0 || c.JDK && isRead(c.Name, f.name) {
			width := max(size, object.RefSize)
			offset := mem.AlignUp(uintptr(c.fieldEnd), width)
			c.Fields, c.fieldEnd = append(c.Fields, survey.Field{Name: f.name, Offset: offset, Size: size}), int(offset+width)
			c.kept = append(c.kept, transfer{uint32(c.recordBytes), uint32(offset), uint8(size)})
		}
		c.recordBytes += d.widthOf(f.kind)
	}
	c.recordBytes += super.recordBytes
}

// isRead reports whether anything reads a primitive field of the JDK's.
func isRead(class, name string) bool {
	declares := func(f *library.Field) bool { return f.Name == name && slices.Contains(f.Classes, class) }
	return slices.ContainsFunc(library.FieldsOf(class), declares) || declares(survey.OldStreamAddress()) || declares(chunkWords())
}

// defineInstances makes the type of a class that has been laid out. A record has the class's own fields first.
func (d *dump) defineInstances(c *javaClass) {
	var t object.Type
	for in := c; in != nil; in = in.super {
		for _, x := range in.kept {
			x.from += uint32(c.recordBytes - in.recordBytes)
			if c.transfers = append(c.transfers, x); x.size == 0 {
				t.RefOffsets = append(t.RefOffsets, x.to)
			}
		}
	}
	slices.Sort(t.RefOffsets)
	if c.isChunk() {
		t.Tail = object.TailLayout{SizeOffset: uint32(c.fieldEnd), RefCountOffset: uint32(c.fieldEnd + 4)}
	}
	t.Size = c.imageBytes()
	c.addStrength(&t)
	d.define(c, t)
}

func (c *javaClass) imageBytes() uintptr {
	end := uintptr(c.fieldEnd)
	if c.isChunk() {
		end += 8
	}
	return max(object.Align(end), object.MinSize)
}

// addStrength leaves a reference strong if it lacks the usual fields.
func (c *javaClass) addStrength(t *object.Type) {
	referent, discovered, next := c.Reference(library.Referent), c.Reference(library.ReferenceDiscovered), c.Reference(library.ReferenceNext)
	if referent == nil || discovered == nil || next == nil || t.HasTail() {
		return
	}
	layout := object.ReferenceLayout{Referent: uint32(referent.Offset), Discovered: uint32(discovered.Offset), Next: uint32(next.Offset)}
	switch timestamp := c.Primitive(library.SoftTimestamp); {
	case timestamp != nil && timestamp.Size == 8:
		t.Strength, layout.Timestamp = object.Soft, uint32(timestamp.Offset)
	case c.Extends("java/lang/ref/WeakReference"):
		t.Strength = object.Weak
	case c.Extends("java/lang/ref/FinalReference"):
		t.Strength = object.Final
	case c.Extends("java/lang/ref/PhantomReference"):
		t.Strength = object.Phantom
	default:
		return
	}
	t.Reference = layout
	t.RefOffsets = slices.DeleteFunc(t.RefOffsets, func(offset uint32) bool { return offset == layout.Referent || offset == layout.Discovered })
}

// define lets the objects of any class but the boot loader's lead to their class.
func (d *dump) define(c *javaClass, t object.Type) {
	t.Name, t.Unloadable = c.Source, c.loaderID != 0
	id, err := d.heap.Types.Define(t)
	if err != nil {
		d.damaged("%v", err)
		return
	}
	c.typeID, c.hasHiddenFields, d.kinds = id, c.hidesFields(), append(d.kinds, c)
}

// primitiveArray returns the class of the arrays of a kind.
func (d *dump) primitiveArray(k kind) *javaClass {
	if d.primitives[k] == nil {
		c := &javaClass{element: k}
		c.setName("[" + string(k.letter()))
		c.JDK, d.primitives[k] = true, c
		d.define(c, object.Type{ElemSize: k.size()})
	}
	return d.primitives[k]
}
