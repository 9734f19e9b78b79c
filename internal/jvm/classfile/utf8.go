package classfile

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Modified UTF-8 (JVMS 4.4.7) encodes each UTF-16 unit by itself, in one to
// three bytes, and gives the unit 0 two bytes.

// decodeUnit decodes the start of s, which is not empty. The size is 0 if it is malformed.
func decodeUnit(s string) (unit uint16, size int) {
	switch c := uint16(s[0]); {
	case c < 0x80:
		return c, 1
	case c>>5 == 0b110 && len(s) >= 2 && s[1]>>6 == 0b10:
		return c&0x1f<<6 | uint16(s[1]&0x3f), 2
	case c>>4 == 0b1110 && len(s) >= 3 && s[1]>>6 == 0b10 && s[2]>>6 == 0b10:
		return c<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	}
	return 0, 0
}

func encodedSize(unit uint16) int {
	switch {
	case unit >= 0x800:
		return 3
	case unit >= 0x80 || unit == 0:
		return 2
	}
	return 1
}

// DecodeUTF16 decodes UTF-8, modified or standard. A malformed byte becomes U+FFFD.
func DecodeUTF16(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for s != "" {
		unit, size := decodeUnit(s)
		if size == 0 {
			r, size := utf8.DecodeRuneInString(s)
			units, s = utf16.AppendRune(units, r), s[size:]
			continue
		}
		units, s = append(units, unit), s[size:]
	}
	return units
}

// EncodeUTF16 encodes units as modified UTF-8.
func EncodeUTF16(units []uint16) string {
	out := make([]byte, 0, len(units))
	for _, u := range units {
		switch encodedSize(u) {
		case 1:
			out = append(out, byte(u))
		case 2:
			out = append(out, 0xc0|byte(u>>6), 0x80|byte(u&0x3f))
		default:
			out = append(out, 0xe0|byte(u>>12), 0x80|byte(u>>6&0x3f), 0x80|byte(u&0x3f))
		}
	}
	return string(out)
}

// isASCII reports whether every byte is from 1 to 127.
func isASCII(text []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var bad uint64 // a byte outside the range sets a high bit, by itself or less one
	if len(text) < 8 {
		for _, b := range text {
			bad |= uint64(b | (b - 1))
		}
		return bad&highs == 0
	}
	for i := 0; i < len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[min(i, len(text)-8):])
		bad |= word | (word - ones)
	}
	return bad&highs == 0
}

// validUTF8 checks modified UTF-8. Early compilers wrote encodings longer than they need be.
func validUTF8(s string, allowOverlong bool) bool {
	for i := 0; i < len(s); {
		if s[i]-1 < 0x7f {
			i++
			continue
		}
		unit, size := decodeUnit(s[i:])
		if size < 2 || size != encodedSize(unit) && !allowOverlong {
			return false
		}
		i += size
	}
	return true
}
