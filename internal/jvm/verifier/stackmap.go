package verifier

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// stackMaps is a decoded StackMapTable (JVMS 4.7.4).
type stackMaps struct {
	maps  []mapFrame // in order of position
	slots []vtype    // holds their locals and stacks
	raw   []byte     // what is left to decode
}

type mapFrame struct {
	bci int
	frame
}

// The first tag of each form of frame. Each is a change to the frame before.
const (
	oneItemFrame         = 64
	reservedFrame        = 128
	oneItemExtendedFrame = 247
	sameExtendedFrame    = 251 // the three before it drop locals, and the three after add some
	fullFrame            = 255
)

// The tags of types that are not constants.
const (
	objectItem        = 7
	uninitializedItem = 8
)

func (s *stackMaps) mapAt(bci int) *frame {
	low, high := 0, len(s.maps)
	for low < high {
		switch middle := (low + high) / 2; {
		case s.maps[middle].bci < bci:
			low = middle + 1
		case s.maps[middle].bci > bci:
			high = middle
		default:
			return &s.maps[middle].frame
		}
	}
	return nil
}

const badStackMap = "StackMapTable format error: "

// failStackMap rejects a table that cannot be decoded. Unlike failTable, it allows no second try by inference.
func (v *verifier) failStackMap(problem string) {
	panic(abort{&classfile.Error{Class: classfile.FormatError, Message: badStackMap + problem}})
}

// number reads a big-endian number of n bytes.
func (v *verifier) number(n int) (value int) {
	if len(v.raw) < n {
		v.failStackMap("access beyond the end of attribute")
	}
	for _, b := range v.raw[:n] {
		value = value<<8 | int(b)
	}
	v.raw = v.raw[n:]
	return value
}

// readStackMaps decodes the method's table, starting from the frame at its entry.
func (v *verifier) readStackMaps() {
	v.maps, v.slots, v.raw = v.maps[:0], v.slots[:0], v.method.Code.StackMapTable()
	if len(v.raw) == 0 {
		return
	}
	m := mapFrame{bci: -1}
	m.thisUninitialized = v.thisUninitialized
	m.locals = v.readTypes(&m, v.locals, 0, v.method.Code.MaxLocals)
	for range v.number(2) {
		v.readFrame(&m)
		if !v.isInstruction(m.bci) {
			v.fail("StackMapTable error: bad offset", "Invalid stackmap specification.")
		}
		v.maps = append(v.maps, m)
	}
	if len(v.raw) > 0 {
		v.failStackMap("wrong attribute size")
	}
}

// readFrame turns m into the next frame.
func (v *verifier) readFrame(m *mapFrame) {
	code, tag := &v.method.Code, v.number(1)
	switch {
	case tag < reservedFrame:
		m.bci += 1 + tag%oneItemFrame
	case tag < oneItemExtendedFrame:
		v.failStackMap("reserved frame type")
	default:
		m.bci += 1 + v.number(2)
	}
	m.stack = nil
	switch {
	case tag < oneItemFrame || tag == sameExtendedFrame:
	case tag <= oneItemExtendedFrame:
		m.stack = v.readTypes(m, nil, 1, code.MaxStack)
	case tag < sameExtendedFrame:
		v.dropLocals(m, sameExtendedFrame-tag)
	case tag < fullFrame:
		m.locals = v.readTypes(m, m.locals, tag-sameExtendedFrame, code.MaxLocals)
	default:
		m.thisUninitialized = false
		m.locals = v.readTypes(m, nil, v.number(2), code.MaxLocals)
		m.stack = v.readTypes(m, nil, v.number(2), code.MaxStack)
	}
}

func (v *verifier) dropLocals(m *mapFrame, n int) {
	for range n {
		last := len(m.locals) - 1
		if last < 0 {
			v.failTable(badStackMap+"bad type array size", "")
		}
		if m.locals[last].isHigh() {
			last--
		}
		m.locals = m.locals[:last]
	}
	v.spend(len(m.locals))
	m.thisUninitialized = slices.Contains(m.locals, uninitializedThis)
}

// readTypes returns new slots: a copy of prefix, and then n values from the table.
func (v *verifier) readTypes(m *mapFrame, prefix []vtype, n int, limit uint16) []vtype {
	v.reserve(len(prefix) + n)
	start := len(v.slots)
	v.slots = append(v.slots, prefix...)
	for range n {
		t := v.readType()
		m.thisUninitialized = m.thisUninitialized || t == uninitializedThis
		v.slots = t.appendTo(v.slots)
	}
	if len(v.slots)-start > int(limit) {
		v.failTable(badStackMap+"bad type array size", "")
	}
	return v.slots[start:]
}

func (v *verifier) readType() vtype {
	switch tag := v.number(1); {
	case tag < objectItem:
		return [...]vtype{top, integer, float, double, long, null, uninitializedThis}[tag]
	case tag == objectItem:
		index := uint16(v.number(2))
		if v.pool.Tag(index) != classfile.TagClass {
			v.failStackMap("bad class index")
		}
		return v.classAt(index)
	case tag == uninitializedItem:
		bci := v.number(2)
		if !v.isInstruction(bci) || bytecode.Op(v.code[bci]) != bytecode.New {
			v.failTable(badStackMap+"bad offset for Uninitialized", "")
		}
		return uninitialized.with(bci)
	}
	v.failStackMap("bad verification type")
	return top
}
