package hprof

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// mostTaken bounds one read. An instance with 65,535 fields takes half of it.
const mostTaken = 1 << 20

// A stream reads big-endian numbers. After its first fault it yields zeros.
type stream struct {
	from   io.Reader
	buffer []byte
	next   int   // in the buffer
	before int64 // the bytes of the content that precede the buffer
	idSize int
	fault  error
}

func newStream(from io.Reader) stream { return stream{from: from, buffer: make([]byte, 0, mostTaken)} }

func (s *stream) offset() int64 { return s.before + int64(s.next) }

func (s *stream) damaged(format string, args ...any) {
	if s.fault == nil {
		s.fault = fmt.Errorf("the dump is damaged at byte %d: %s", s.offset(), fmt.Sprintf(format, args...))
		s.next = len(s.buffer)
	}
}

// fill returns nil once n bytes wait in the buffer.
func (s *stream) fill(n int) error {
	waiting := s.buffer[s.next:]
	if len(waiting) >= n {
		return nil
	}
	whole := s.buffer[:cap(s.buffer)]
	kept := copy(whole, waiting)
	more, err := io.ReadAtLeast(s.from, whole[kept:], n-kept)
	s.buffer, s.before, s.next = whole[:kept+more], s.offset(), 0
	return err
}

// take returns the next bytes, which last until the next call.
func (s *stream) take(n int) []byte {
	if n > len(s.buffer)-s.next && !s.refill(n) {
		return make([]byte, n)
	}
	s.next += n
	return s.buffer[s.next-n : s.next]
}

func (s *stream) refill(n int) bool {
	if s.fault != nil {
		return false
	}
	switch err := s.fill(n); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		s.fault = fmt.Errorf("the dump is cut short at byte %d", s.before+int64(len(s.buffer)))
		s.next = len(s.buffer)
	case err != nil:
		s.damaged("%v", err)
	}
	return s.fault == nil
}

// peek returns the next byte, if there is one.
func (s *stream) peek() (b byte, ok bool) {
	if s.fault != nil || s.fill(1) != nil {
		return 0, false
	}
	return s.buffer[s.next], true
}

func (s *stream) skip(n int64) {
	for ; n > 0 && s.fault == nil; n -= mostTaken {
		s.take(int(min(n, mostTaken)))
	}
}

func (s *stream) u1() byte   { return s.take(1)[0] }
func (s *stream) u2() int    { return int(binary.BigEndian.Uint16(s.take(2))) }
func (s *stream) u4() uint32 { return binary.BigEndian.Uint32(s.take(4)) }
func (s *stream) id() uint64 { return number(s.take(s.idSize)) }

// number reads one of 1, 2, 4 or 8 bytes.
func number(b []byte) uint64 {
	switch len(b) {
	case 8:
		return binary.BigEndian.Uint64(b)
	case 4:
		return uint64(binary.BigEndian.Uint32(b))
	case 2:
		return uint64(binary.BigEndian.Uint16(b))
	}
	return uint64(b[0])
}
