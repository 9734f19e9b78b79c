package heap

import (
	"github.com/tenure/tenure/internal/gc/object"
)

// A Type is a layout of objects in one heap.
type Type struct {
	heap        *Heap
	kind        kind
	id          object.TypeID
	refs, words int     // of a struct
	size        uintptr // of a struct
	wordsAt     uintptr
	name        string
}

type kind uint8

const (
	structKind kind = iota
	refsKind
	wordsKind
	bytesKind
	weakKind
)

const (
	weakReferent   = object.FieldsOffset
	weakDiscovered = weakReferent + object.RefSize
	weakSize       = 24

	mostFields = 1 << 16
)

// Name returns the name that the type was defined with.
func (t *Type) Name() string { return t.name }

// Struct defines a type with up to 65536 references and as many 64-bit words.
// An instance takes 12 bytes, 4 for each reference and 8 for each word, rounded up to 8.
func (h *Heap) Struct(name string, refs, words int) *Type {
	if uint(refs) > mostFields || uint(words) > mostFields {
		panic(misuse(WrongType, "%s cannot have %d references and %d words", name, refs, words))
	}
	offsets := make([]uint32, refs)
	for i := range offsets {
		offsets[i] = uint32(object.FieldsOffset + i*object.RefSize)
	}
	t := &Type{name: name, refs: refs, words: words}
	t.wordsAt = uintptr(object.FieldsOffset+refs*object.RefSize+object.WordSize-1) &^ (object.WordSize - 1)
	t.size = t.wordsAt + uintptr(words)*object.WordSize
	return h.define(t, object.Type{Size: t.size, RefOffsets: offsets})
}

// RefArray defines a type of arrays of references.
func (h *Heap) RefArray(name string) *Type {
	return h.define(&Type{name: name, kind: refsKind}, object.Type{ElemSize: object.RefSize, ElemRefs: true})
}

// WordArray defines a type of arrays of 64-bit words.
func (h *Heap) WordArray(name string) *Type {
	return h.define(&Type{name: name, kind: wordsKind}, object.Type{ElemSize: object.WordSize})
}

// ByteArray defines a type of arrays of bytes.
func (h *Heap) ByteArray(name string) *Type {
	return h.define(&Type{name: name, kind: bytesKind}, object.Type{ElemSize: 1})
}

func (h *Heap) define(t *Type, layout object.Type) *Type {
	t.heap, layout.Name = h, t.name
	h.whileOpen(func() {
		var err error
		if t.id, err = h.raw.DefineType(layout); err != nil {
			panic(misuse(WrongType, "%v", err))
		}
		types := *h.types.Load()
		types = append(append(types, make([]*Type, int(t.id)-len(types))...), t)
		h.types.Store(&types)
	})
	return t
}
