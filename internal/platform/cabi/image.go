//go:build linux || (windows && amd64)

package cabi

import "encoding/binary"

// An image is a library's file whose addresses are its offsets.
type image []byte

func (m *image) add(alignment int, data any) (address uint64) {
	*m = append(*m, make([]byte, -len(*m)&(alignment-1))...)
	address = uint64(len(*m))
	*m, _ = binary.Append(*m, binary.LittleEndian, data) // all that is added has a fixed size
	return address
}
