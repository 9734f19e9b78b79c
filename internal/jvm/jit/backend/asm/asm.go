// Package asm is what the assemblers of all processors share: the code so far, and its labels.
package asm

import (
	"encoding/binary"
	"slices"
)

// A Label is a place in the code.
type Label int32

// A Buffer gathers code. Its zero value is empty.
type Buffer struct {
	Code   []byte
	places []int32
	last   int
}

// Expect makes room for the code of about so many of the compiler's operations.
func (b *Buffer) Expect(operations int) {
	const bytesEach = 18
	b.Code, b.places = slices.Grow(b.Code, bytesEach*operations), slices.Grow(b.places, operations)
}

// Len returns the bytes so far.
func (b *Buffer) Len() int { return len(b.Code) }

// Bytes emits bytes as they are.
func (b *Buffer) Bytes(bytes ...byte) { b.Code = append(b.Code, bytes...) }

// Const32 emits four bytes.
func (b *Buffer) Const32(k int32) { b.Code = binary.LittleEndian.AppendUint32(b.Code, uint32(k)) }

// NewLabel returns a label that has no place yet.
func (b *Buffer) NewLabel() Label {
	b.places = append(b.places, -1)
	return Label(len(b.places) - 1)
}

// Place puts a label at the end of the code.
func (b *Buffer) Place(l Label) { b.places[l], b.last = int32(len(b.Code)), len(b.Code) }

// LastPlace returns the offset of the latest label. No jump leads into the code past it.
func (b *Buffer) LastPlace() int { return b.last }

// Here returns a new label at the end of the code.
func (b *Buffer) Here() Label {
	l := b.NewLabel()
	b.Place(l)
	return l
}

// Offset returns the place of a label, or -1 if it has none yet.
func (b *Buffer) Offset(l Label) int32 { return b.places[l] }
