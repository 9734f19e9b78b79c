package survey

import (
	"bytes"
	"encoding/binary"
)

// Blankness tells whether an array is a buffer that waits for its content, which
// nobody could share: all its elements are the same, or most of it is zero.
type Blankness struct {
	first        [8]byte
	varied       bool
	bytes, zeros int
}

// Add takes the next part of an array. All but the last must be whole words.
func (b *Blankness) Add(part []byte, element int) {
	if len(part) == 0 {
		return
	}
	if b.bytes == 0 {
		copy(b.first[:], part[:element])
	}
	b.bytes += len(part)
	b.varied = b.varied || !bytes.Equal(part[:element], b.first[:element]) || !bytes.Equal(part[element:], part[:len(part)-element])
	switch {
	case b.varied:
		for ; len(part) >= 8; part = part[8:] {
			if binary.NativeEndian.Uint64(part) == 0 {
				b.zeros += 8
			}
		}
	case b.first == [8]byte{}:
		b.zeros += len(part)
	}
}

// IsBlank judges the parts so far.
func (b *Blankness) IsBlank() bool { return b.bytes > 0 && (!b.varied || 2*b.zeros > b.bytes) }
