package classfile

import (
	"encoding/binary"
	"math"
	"slices"
)

// An AnnotationForm is the layout of an attribute that holds annotations (JVMS 4.7.16 to 4.7.22).
type AnnotationForm uint8

// The forms.
const (
	OfDeclaration AnnotationForm = iota
	OfParameters
	OfTypes
	OfDefault
)

// A MergedPool starts as one pool, and gains the constants that annotations use in others.
type MergedPool struct {
	pool  Pool
	added map[string]uint16 // by the entry's bytes
}

// NewMergedPool returns a pool in which every index of first keeps its meaning.
func NewMergedPool(first *Pool) *MergedPool {
	return &MergedPool{Pool{slices.Clip(first.data), first.near, slices.Clip(first.far)}, map[string]uint16{}}
}

// Pool returns the constants so far.
func (m *MergedPool) Pool() *Pool { return new(m.pool) }

// Renumber returns a copy of an attribute of the pool from, whose indexes are m's. What is malformed stays so.
func (m *MergedPool) Renumber(raw []byte, form AnnotationForm, from *Pool) []byte {
	out := slices.Clone(raw)
	w := annotationWalk{reader{data: out}, func(at []byte) { binary.BigEndian.PutUint16(at, m.indexOf(from, u16(at))) }}
	switch form {
	case OfDefault:
		w.value(0)
	case OfParameters:
		for range w.u8() {
			w.annotations(false)
		}
	default:
		w.annotations(form == OfTypes)
	}
	return out
}

// indexOf returns 0, which no entry has, for what an annotation cannot use or the pool cannot take.
func (m *MergedPool) indexOf(from *Pool, index uint16) uint16 {
	entry := from.literal(index)
	switch known, ok := m.added[string(entry)]; {
	case ok || entry == nil:
		return known
	case slices.Equal(entry, m.pool.literal(index)):
		return index
	case m.pool.Len() > math.MaxUint16:
		return 0
	}
	index = uint16(m.pool.Len())
	m.added[string(entry)] = index
	m.pool = Pool{append(m.pool.data, entry...), m.pool.near, append(m.pool.far, uint32(len(m.pool.data)+1))}
	return index
}

// literal returns the bytes of an entry that refers to no other, or nil.
func (p *Pool) literal(i uint16) []byte {
	if tag := p.Tag(i); tag != 0 && tag <= TagDouble {
		return p.data[p.offset(i)-1:][:1+tag.Size()+len(p.Utf8(i))]
	}
	return nil
}
