//go:build linux || windows

package cabi

import "encoding/binary"

// thunk returns code that jumps to an address, with a number in R10.
func thunk(target uint64, number uint32) (code [thunkBytes]byte) {
	b := binary.LittleEndian.AppendUint32(append(code[:0], 0x41, 0xba), number) // MOVL $number, R10
	b = binary.LittleEndian.AppendUint64(append(b, 0x49, 0xbb), target)         // MOVQ $target, R11
	copy(code[len(b):], []byte{0x41, 0xff, 0xe3})                               // JMP R11
	return code
}
