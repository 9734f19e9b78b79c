package perfdata

import (
	"encoding/binary"
	"os"
	"strings"
)

// The header's size, and the offset of the flag that says that the rest is complete.
const (
	headerSize  = 32
	readyOffset = 7
)

// A unit says what a value measures.
type unit byte

const (
	unitNone unit = iota + 1
	unitBytes
	unitTicks
	unitEvents
	unitString
	unitHertz
)

// A variability says how a value may change.
type variability byte

const (
	constant variability = iota + 1
	growing
	varying
)

// An image is a counter file in the making: room for the header, and then entries.
type image struct {
	data    []byte
	entries int
}

func (m *image) reset() { m.data, m.entries = append(m.data[:0], make([]byte, headerSize)...), 0 }

func (m *image) number(name string, u unit, v variability, value uint64) {
	binary.LittleEndian.PutUint64(m.entry(name, 'J', u, v, 0, 8), value)
}

// text adds a string, which is cut to the room that it has.
func (m *image) text(name string, v variability, value string, room int) {
	copy(m.entry(name, 'B', unitString, v, room+1, room+1)[:room], value)
}

// entry adds an entry, and returns its zeroed value.
func (m *image) entry(name string, kind byte, u unit, v variability, length, size int) []byte {
	const nameOffset = 20
	valueOffset := alignUp(nameOffset+len(name)+1, 8)
	total, start := alignUp(valueOffset+size, 8), len(m.data)
	m.data = append(m.data, make([]byte, total)...)
	m.entries++
	e := m.data[start:]
	putInt(e, 0, total)
	putInt(e, 4, nameOffset)
	putInt(e, 8, length)
	e[12], e[14], e[15] = kind, byte(u), byte(v)
	if strings.HasPrefix(name, "java.") {
		e[13] = 1 // a supported name
	}
	putInt(e, 16, valueOffset)
	copy(e[nameOffset:], name)
	return e[valueOffset:]
}

// file returns the whole file, not marked ready. Readers need it to be whole pages.
func (m *image) file() []byte {
	const littleEndian, major, minor = 1, 2, 0
	file := make([]byte, alignUp(len(m.data), os.Getpagesize()))
	copy(file, m.data)
	copy(file, []byte{0xca, 0xfe, 0xc0, 0xc0, littleEndian, major, minor})
	putInt(file, 8, len(m.data))
	putInt(file, 24, headerSize)
	putInt(file, 28, m.entries)
	return file
}

func putInt(b []byte, offset, n int) { binary.LittleEndian.PutUint32(b[offset:], uint32(n)) }

func alignUp(n, to int) int { return (n + to - 1) / to * to }
