package hprof

import (
	"errors"
	"math"
	"slices"
)

// The tags of records.
const (
	tagString    = 0x01
	tagLoadClass = 0x02
	tagFrame     = 0x04
	tagTrace     = 0x05
	tagHeap      = 0x0c // the whole of it
	tagSegment   = 0x1c
	tagEnd       = 0x2c
)

// The tags of the entries of the heap.
const (
	rootGlobal      = 0x01
	rootNativeLocal = 0x02
	rootLocal       = 0x03
	rootNativeStack = 0x04
	rootClass       = 0x05
	rootThreadBlock = 0x06
	rootMonitor     = 0x07
	rootThread      = 0x08
	rootUnknown     = 0xff
	dumpClass       = 0x20
	dumpInstance    = 0x21
	dumpReferences  = 0x22
	dumpPrimitives  = 0x23
)

func (d *dump) readHeader() {
	switch header := string(d.take(len("JAVA PROFILE 1.0.2\x00"))); {
	case d.fault != nil:
	case header == "JAVA PROFILE 1.0.3\x00":
		d.fault = errors.New("the dump is Android's, and must be converted with hprof-conv")
	case header != "JAVA PROFILE 1.0.1\x00" && header != "JAVA PROFILE 1.0.2\x00":
		d.damaged("its header is not that of HPROF 1.0.1 or 1.0.2")
	}
	if d.idSize = int(d.u4()); d.idSize != 4 && d.idSize != 8 {
		d.damaged("its identifiers have %d bytes", d.idSize)
	}
	d.skip(8) // the time
}

// readRecords stops at the end of the first heap, or at a fault.
func (d *dump) readRecords() {
	d.classTable, d.stacks = newClassTable(), newStacks()
	for d.readHeader(); d.fault == nil && d.noRoom == nil; {
		head := d.take(9)
		tag, length := head[0], int64(number(head[5:]))
		end := d.offset() + length
		switch tag {
		case tagString:
			d.readSymbol(length - int64(d.idSize))
		case tagLoadClass:
			serial, id, _, name := d.u4(), d.id(), d.u4(), d.id()
			d.serials[serial], d.classNames[id] = id, name
		case tagFrame:
			d.readFrame()
		case tagTrace:
			d.readTrace(end)
		case tagHeap, tagSegment:
			// JDK 8 fills the length in afterwards, so one that was killed leaves 0.
			if next, _ := d.peek(); length == 0 && next >= dumpClass && next <= dumpPrimitives {
				end = math.MaxInt64
			}
			d.readHeap(end)
		default:
			if tag == 0 || tag > 0x0e && tag != tagEnd {
				d.damaged("no record has the tag %#x", tag)
			}
		}
		if d.offset() > end {
			d.damaged("a record is longer than it says")
		}
		if tag == tagEnd || tag == tagHeap {
			return
		}
		d.skip(end - d.offset())
	}
}

// readSymbol passes over what is too long to be a name.
func (d *dump) readSymbol(length int64) {
	if id := d.id(); length >= 0 && length <= math.MaxUint16 {
		d.symbols[id] = symbol{len(d.symbolText), uint16(length)}
		d.symbolText = append(d.symbolText, d.take(int(length))...)
	}
}

func (d *dump) readHeap(end int64) {
	for d.offset() < end && d.fault == nil && d.noRoom == nil {
		switch tag := d.u1(); tag {
		case dumpInstance:
			d.readInstance(end)
		case dumpPrimitives:
			d.readPrimitives(end)
		case dumpReferences:
			d.readReferences(end)
		case dumpClass:
			d.readClass()
		default:
			d.readRoot(tag)
		}
	}
}

func (d *dump) readClass() {
	c := &javaClass{id: d.id()}
	d.u4()
	c.superID, c.loaderID, c.signersID, c.domainID = d.id(), d.id(), d.id(), d.id()
	d.skip(int64(2*d.idSize + 4))
	for n := d.u2(); n > 0 && d.fault == nil; n-- { // constants, which HotSpot does not write
		d.u2()
		d.take(d.widthOf(d.readKind()))
	}
	for n := d.u2(); n > 0 && d.fault == nil; n-- {
		f := d.readField()
		f.value = number(d.take(d.widthOf(f.kind)))
		c.statics = append(c.statics, f)
	}
	for n := d.u2(); n > 0 && d.fault == nil; n-- {
		c.fields = append(c.fields, d.readField())
	}
	// HotSpot describes some classes twice.
	if d.fault == nil && d.classes[c.id] == nil && d.claim(c.id) != 0 {
		c.fields, c.statics = slices.Clip(c.fields), slices.Clip(c.statics)
		d.addClass(c)
	}
}

func (d *dump) readField() field {
	name := d.symbol(d.id())
	return field{name: name, kind: d.readKind()}
}

func (d *dump) readKind() kind {
	k := kind(d.u1())
	if k != reference && (k < firstPrimitive || k > lastPrimitive) {
		d.damaged("no kind of value has the number %d", k)
		return reference
	}
	return k
}

func (s *stream) widthOf(k kind) int {
	if k == reference {
		return s.idSize
	}
	return int(k.size())
}
