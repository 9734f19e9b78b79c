package source

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf16"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// withSourceFile returns a class file, fresh from javac, with another name in
// its SourceFile attribute. The name becomes a new constant, because a string
// literal may share the old one. A class whose pool is full is left as it is.
func withSourceFile(class []byte, name string) []byte {
	const poolCountAt = 8
	pos := poolCountAt
	u16 := func() int {
		pos += 2
		return int(binary.BigEndian.Uint16(class[pos-2:]))
	}
	count, attributeName := u16(), 0
	if count == math.MaxUint16 {
		return class
	}
	for i := 1; i < count; i++ {
		tag := class[pos]
		pos++
		switch tag { // JVMS 4.4
		case 1: // Utf8
			size := u16()
			if string(class[pos:pos+size]) == "SourceFile" {
				attributeName = i
			}
			pos += size
		case 5, 6: // Long and Double take two entries
			pos += 8
			i++
		case 7, 8, 16, 19, 20:
			pos += 2
		case 15:
			pos += 3
		default:
			pos += 4
		}
	}
	poolEnd := pos
	attributes := func() {
		for range u16() {
			if u16() == attributeName {
				binary.BigEndian.PutUint16(class[pos+4:], uint16(count))
			}
			pos += 4 + int(binary.BigEndian.Uint32(class[pos:]))
		}
	}
	pos += 6 // flags, class, superclass
	interfaces := u16()
	pos += 2 * interfaces
	for range 2 { // fields, methods
		for range u16() {
			pos += 6 // flags, name, descriptor
			attributes()
		}
	}
	attributes()
	binary.BigEndian.PutUint16(class[poolCountAt:], uint16(count+1))
	encoded := classfile.EncodeUTF16(utf16.Encode([]rune(name)))
	return slices.Concat(class[:poolEnd], binary.BigEndian.AppendUint16([]byte{1}, uint16(len(encoded))), []byte(encoded), class[poolEnd:])
}
