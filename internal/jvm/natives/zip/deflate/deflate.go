// Package deflate compresses to the formats of RFC 1950 and RFC 1951. Programs
// compare the checksums of archives, so it makes every choice that the formats
// leave open as zlib does, with a window of 32K and its default memory level.
//
// Input goes through a window (window.go), in which hash chains lead to earlier
// occurrences of three bytes. A parser (parse.go) turns it into literals and
// matches, and each block of those is written in the shortest of three forms
// (block.go, huffman.go). Level 0 only cuts the input into blocks (store.go).
//
// Invariants:
//
//  1. The same calls, with the same room for output, take and give the same bytes as zlib's.
//  2. No input is taken while output waits, so at most one block does.
//  3. No slice of the caller's is kept.
package deflate

import (
	"encoding/binary"
	"errors"

	"github.com/tenure/tenure/internal/jvm/natives/zip/checksum"
)

// A Strategy says which matches are worth using.
type Strategy int

// The strategies, as Java numbers them.
const (
	Default     Strategy = iota
	Filtered             // from level 4 on, none under six bytes
	HuffmanOnly          // none
)

// Settings are a level from 0 to 9, and a strategy.
type Settings struct {
	Level    int
	Strategy Strategy
}

// A Flush is how much of its input a call must push out. Each includes those before it.
type Flush int

// The flushes.
const (
	unused      Flush = iota - 2 // in place of the last flush: there has been no call,
	interrupted                  // or it ran out of room
	NoFlush
	endBlock // all but the last few bits
	Sync     // all, up to a byte's boundary
	Full     // and what follows stands alone
	Finish
)

// How far a stream has come.
type stage int

const (
	fresh   stage = iota
	running       // the header is written
	closing       // so is the last block
	closed        // and the checksum
)

// A Stream compresses one input after another, with a [Stream.Reset] between them.
type Stream struct {
	in, out []byte // what is left of them, during a call
	bitWriter

	Settings
	raw       bool // there is no header and no checksum
	stage     stage
	lastFlush Flush
	adler     uint32

	parser
	*tables
}

// tables are most of a stream's memory. They hold no pointer, so Go's collector skips them.
type tables struct {
	window
	block block
}

// Start readies a stream that is zero, or makes a used one as good as new, and returns it.
func (s *Stream) Start(settings Settings, raw bool) *Stream {
	if s.Settings, s.raw = settings, raw; s.tables == nil {
		s.tables = new(tables)
	} else {
		clear(s.text[:s.written]) // a match is measured past the input's end
		s.written = 0
	}
	s.Reset()
	return s
}

// Reset starts a new stream with the same settings.
func (s *Stream) Reset() {
	s.stage, s.lastFlush, s.adler, s.lag = fresh, unused, 1, 0
	s.bitWriter, s.parser = bitWriter{queue: s.queue[:0]}, newParser()
	s.restart()
	s.block.reset()
}

// Adler returns the checksum of the input, or before any, that of the dictionary.
func (s *Stream) Adler() uint32 { return s.adler }

// Finished reports whether all of the stream has been given out.
func (s *Stream) Finished() bool { return s.stage == closed && !s.waiting() }

// SetDictionary works before a stream starts, and after any flush of a raw one.
func (s *Stream) SetDictionary(dictionary []byte) error {
	if !s.raw && s.stage != fresh && s.stage != closed || s.holdsInput() {
		return errors.New("a dictionary cannot be set in the middle of compression")
	}
	if !s.raw && s.stage == fresh {
		s.adler = checksum.Adler32(s.adler, dictionary)
	}
	if len(dictionary) >= windowSize {
		if dictionary = dictionary[len(dictionary)-windowSize:]; s.raw {
			s.restart()
		}
	}
	s.preload(dictionary)
	s.parser = newParser()
	return nil
}

// ErrFinished is the answer to a change that would need another block after the last.
var ErrFinished = errors.New("stream error")

// Change ends the block if the new settings need another parser, and then compresses
// all of in with the old ones. If out is too small for that, it must be called again.
func (s *Stream) Change(out, in []byte, to Settings) (written, read int, done bool, err error) {
	if s.lastFlush != unused && (to.Strategy != s.Strategy || methodOf(to.Level) != methodOf(s.Level)) {
		if s.stage >= closing {
			return 0, 0, false, ErrFinished
		}
		if written, read = s.Deflate(out, in, endBlock); read < len(in) || s.holdsInput() {
			return written, read, false, nil
		}
	}
	if to.Level != 0 {
		s.mendChains()
	}
	s.Settings = to
	return written, read, true, nil
}

// Deflate compresses from in to out, and flushes once it has taken all of in.
// If it fills out, it must be called again.
func (s *Stream) Deflate(out, in []byte, flush Flush) (written, read int) {
	if len(out) == 0 {
		return 0, 0
	}
	s.in, s.out = in, out
	previous := s.lastFlush
	s.lastFlush = flush
	if repeated := !s.waiting() && len(in) == 0 && flush <= previous && flush != Finish; !repeated && !s.advance(flush) {
		s.lastFlush = interrupted
	}
	written, read = len(out)-len(s.out), len(in)-len(s.in)
	s.in, s.out = nil, nil
	return written, read
}

// advance returns false if it stopped for lack of room.
func (s *Stream) advance(flush Flush) bool {
	if !s.drain() {
		return false
	}
	if s.stage == fresh {
		if s.stage = running; !s.raw {
			s.writeHeader()
		}
		if s.drain(); s.waiting() {
			return false
		}
	}
	if s.stage >= closing && len(s.in) > 0 {
		return true
	}
	if s.stage == running && (len(s.in) > 0 || s.pos < s.end || flush != NoFlush) {
		if !s.compress(flush) {
			return len(s.out) > 0
		}
		if flush != Finish {
			s.mark(flush)
			return s.drain()
		}
	}
	if s.stage == closing {
		if s.stage = closed; !s.raw {
			s.queue = binary.BigEndian.AppendUint32(s.queue, s.adler)
			s.drain()
		}
	}
	return true
}

// mark ends a flush with an empty block, which reaches a byte's boundary.
func (s *Stream) mark(flush Flush) {
	if flush >= Sync {
		s.storedHeader(0, false)
	}
	if flush == Full {
		s.restart()
	}
}

func (s *Stream) writeHeader() {
	const deflateIn32K, hasDictionary, effortStep = 0x7800, 0x20, 0x40
	header := uint16(deflateIn32K)
	for _, level := range [...]int{2, 6, 7} {
		if s.Level >= level && s.Strategy != HuffmanOnly {
			header += effortStep
		}
	}
	if s.pos > 0 {
		header |= hasDictionary
	}
	s.queue = binary.BigEndian.AppendUint16(s.queue, header+31-header%31)
	if s.pos > 0 {
		s.queue = binary.BigEndian.AppendUint32(s.queue, s.adler)
	}
	s.adler = 1
}

// drain gives out what waits, and reports whether room is left.
func (s *Stream) drain() bool {
	s.out = s.out[s.moveTo(s.out):]
	return len(s.out) > 0
}

// consume takes n bytes of the input.
func (s *Stream) consume(n int) []byte {
	taken := s.in[:n]
	if s.in = s.in[n:]; !s.raw {
		s.adler = checksum.Adler32(s.adler, taken)
	}
	return taken
}
