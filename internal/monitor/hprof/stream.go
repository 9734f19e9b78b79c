package hprof

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/tenure/tenure/internal/jvm/class"
)

// The tags of records.
const (
	tagString    = 0x01
	tagLoadClass = 0x02
	tagFrame     = 0x04
	tagTrace     = 0x05
	tagSegment   = 0x1c
	tagEnd       = 0x2c
)

// The tags of the sub-records in a segment.
const (
	rootGlobal     = 0x01
	rootHandle     = 0x02
	rootLocal      = 0x03
	rootClass      = 0x05
	rootMonitor    = 0x07
	rootThread     = 0x08
	rootUnknown    = 0xff
	dumpClass      = 0x20
	dumpInstance   = 0x21
	dumpReferences = 0x22
	dumpPrimitives = 0x23
)

const (
	idSize     = 8
	maxBody    = math.MaxUint32
	bufferSize = 1 << 20
)

// typeCode returns the format's number for a kind of value.
func typeCode(k class.Kind) byte {
	return [...]byte{
		class.Reference: 2, class.Boolean: 4, class.Char: 5, class.Float: 6, class.Double: 7,
		class.Byte: 8, class.Short: 9, class.Int: 10, class.Long: 11,
	}[k]
}

// widthOf returns the bytes that a value takes in the file.
func widthOf(k class.Kind) int {
	if k == class.Reference {
		return idSize
	}
	return int(k.Size())
}

// A stream writes big-endian records through a buffer. A record's length is
// filled in when it ends, so only between records may the buffer be emptied;
// the exception is a record whose length is given beforehand.
type stream struct {
	to     io.Writer
	err    error // the first; all that follows is dropped
	buffer []byte
	open   int // where the body of the unfinished record starts, or 0
}

func (s *stream) u1(v byte)   { s.buffer = append(s.buffer, v) }
func (s *stream) u2(v int)    { s.buffer = binary.BigEndian.AppendUint16(s.buffer, uint16(v)) }
func (s *stream) u4(v int)    { s.buffer = binary.BigEndian.AppendUint32(s.buffer, uint32(v)) }
func (s *stream) u8(v uint64) { s.buffer = binary.BigEndian.AppendUint64(s.buffer, v) }

// number writes the low bytes of v.
func (s *stream) number(v uint64, width int) {
	s.u8(v << (64 - 8*width))
	s.buffer = s.buffer[:len(s.buffer)-8+width]
}

// record ends the unfinished record, and starts one whose length is not known yet.
func (s *stream) record(tag byte) {
	s.sizedRecord(tag, 0)
	s.open = len(s.buffer)
}

// sizedRecord is record, for a body that may be spilled on the way.
func (s *stream) sizedRecord(tag byte, length int) {
	s.end()
	s.spill()
	s.u1(tag)
	s.u4(0) // no time has passed
	s.u4(length)
}

func (s *stream) end() {
	if s.open != 0 {
		binary.BigEndian.PutUint32(s.buffer[s.open-4:], uint32(len(s.buffer)-s.open))
		s.open = 0
	}
}

// sub starts a sub-record, in a new segment if none is unfinished or the buffer is full.
func (s *stream) sub(tag byte) {
	if s.open == 0 || len(s.buffer) >= bufferSize {
		s.record(tagSegment)
	}
	s.u1(tag)
}

// spill empties the buffer, if it is full and may be emptied.
func (s *stream) spill() {
	if s.open == 0 && len(s.buffer) >= bufferSize {
		s.flush()
	}
}

func (s *stream) flush() {
	if s.err == nil {
		_, s.err = s.to.Write(s.buffer)
	}
	s.buffer = s.buffer[:0]
}
