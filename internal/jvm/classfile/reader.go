package classfile

import "encoding/binary"

// A reader takes big-endian values from a slice. Once a read has fallen short,
// all reads give zeros, so that callers need to check only at the end.
type reader struct {
	data  []byte
	pos   int
	short bool
}

func (r *reader) left() int { return len(r.data) - r.pos }

func (r *reader) stop() { r.pos, r.short = len(r.data), true }

func (r *reader) bytes(n int) []byte {
	if n > r.left() {
		r.stop()
		return nil
	}
	r.pos += n
	return r.data[r.pos-n : r.pos : r.pos]
}

func (r *reader) u8() uint8 {
	if r.left() < 1 {
		r.stop()
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *reader) u16() uint16 {
	if r.left() < 2 {
		r.stop()
		return 0
	}
	r.pos += 2
	return u16(r.data[r.pos-2:])
}

func (r *reader) u32() uint32 {
	if r.left() < 4 {
		r.stop()
		return 0
	}
	r.pos += 4
	return binary.BigEndian.Uint32(r.data[r.pos-4:])
}

// count reads the length of a table whose rows take at least rowSize bytes. A
// count that the data cannot hold is a short read, so it never sizes an allocation.
func (r *reader) count(rowSize int) int {
	n := int(r.u16())
	if n*rowSize > r.left() {
		r.stop()
		return 0
	}
	return n
}

// indexes reads a counted list of pool indexes. The result is not nil.
func (r *reader) indexes() []uint16 {
	list := make([]uint16, r.count(2))
	for i := range list {
		list[i] = r.u16()
	}
	return list
}
