// Package inflate decompresses DEFLATE (RFC 1951) and zlib (RFC 1950) streams
// in push style: each call takes any slice of input and fills any slice of
// output, and the next call resumes where it stopped, even inside a symbol.
//
// A [Decoder] is a state machine whose steps each take a few bits. While both
// slices have room to spare, one tight loop decodes symbols in its place.
//
// Invariants:
//
//  1. A step changes nothing until it has all of its bits, so it can be retried.
//  2. A byte is consumed only when a step needs it. What follows the stream is
//     therefore left to the caller.
//  3. Outside the tight loop, the bit buffer is zero above its count.
//  4. The window holds the output of earlier calls. That of the current call is
//     read from the caller's slice.
package inflate

import (
	"errors"
	"math/bits"

	"github.com/tenure/tenure/internal/jvm/natives/zip/checksum"
)

// A CorruptError says, in zlib's words, what is wrong with a stream.
type CorruptError string

func (e CorruptError) Error() string { return string(e) }

// Why [Decoder.SetDictionary] refuses.
var (
	ErrDictionaryUnwanted = errors.New("the stream is not waiting for a dictionary")
	ErrDictionaryWrong    = errors.New("the stream names another dictionary")
)

type state uint8

const (
	atHeader state = iota
	atDictionaryID
	atDictionary
	atBlock
	atStoredLength
	inStored
	atCodeCounts
	atLengthCode
	atCodeLengths
	atSymbol
	atDistance
	inMatch
	atChecksum
	atEnd
	failed
)

// A Decoder decompresses one stream at a time.
type Decoder struct {
	raw    bool
	window window
	codes  codes
	progress

	// The current call.
	in, out       []byte
	read, written int
	summed        int // how much of out the checksum covers
}

// progress is the position within a stream.
type progress struct {
	state     state
	err       error
	bits      uint64
	count     uint // of bits
	lastBlock bool
	length    int // left of a stored block or a match
	distance  int
	adler     uint32
}

// Start readies a decoder, zero or used, for zlib streams or, if raw, for bare DEFLATE. It returns the decoder.
func (d *Decoder) Start(raw bool) *Decoder {
	d.raw = raw
	d.Reset()
	return d
}

// Reset prepares for a new stream.
func (d *Decoder) Reset() {
	d.progress = progress{state: atHeader, adler: 1}
	if d.raw {
		d.progress = progress{state: atBlock}
	}
	d.window.reset()
}

// Finished reports whether the stream has ended.
func (d *Decoder) Finished() bool { return d.state == atEnd }

// NeedsDictionary reports whether the stream waits for [Decoder.SetDictionary].
func (d *Decoder) NeedsDictionary() bool { return d.state == atDictionary }

// Adler returns the checksum of the output so far, or that of the dictionary
// which is needed. It is zero for a raw stream.
func (d *Decoder) Adler() uint32 { return d.adler }

// SetDictionary supplies text that the stream may refer back to. A raw stream
// takes one at any time.
func (d *Decoder) SetDictionary(dictionary []byte) error {
	if !d.raw {
		if !d.NeedsDictionary() {
			return ErrDictionaryUnwanted
		}
		if checksum.Adler32(1, dictionary) != d.adler {
			return ErrDictionaryWrong
		}
		d.state, d.adler = atBlock, 1
	}
	d.window.add(dictionary)
	return nil
}

// Decode decompresses until it runs out of input or of room, needs a
// dictionary, or reaches the end. It changes only out[:written]. An error is a
// [CorruptError], and lasts until [Decoder.Reset].
func (d *Decoder) Decode(out, in []byte) (written, read int, err error) {
	d.in, d.out, d.read, d.written, d.summed = in, out, 0, 0, 0
	for d.step() {
	}
	d.sum()
	if d.state < atChecksum {
		d.window.add(out[:d.written])
	}
	d.in, d.out = nil, nil
	return d.written, d.read, d.err
}

// step reports whether it made progress, and another may follow.
func (d *Decoder) step() bool {
	switch d.state {
	case atHeader:
		return d.header()
	case atDictionaryID:
		if d.need(32) {
			d.adler, d.state = bits.ReverseBytes32(uint32(d.take(32))), atDictionary
		}
	case atBlock:
		return d.block()
	case atStoredLength:
		return d.storedLength()
	case inStored:
		return d.stored()
	case atCodeCounts:
		return d.codeCounts()
	case atLengthCode:
		return d.lengthCode()
	case atCodeLengths:
		return d.codeLengths()
	case atSymbol:
		return d.symbols()
	case atDistance:
		return d.matchDistance()
	case inMatch:
		return d.match()
	case atChecksum:
		d.checksum()
	}
	return false
}

func (d *Decoder) fail(why CorruptError) bool {
	d.state, d.err = failed, why
	return false
}

// need reports whether n bits are in the buffer, reading bytes to that end.
func (d *Decoder) need(n uint) bool {
	for d.count < n {
		if d.read == len(d.in) {
			return false
		}
		d.bits |= uint64(d.in[d.read]) << d.count
		d.read++
		d.count += 8
	}
	return true
}

func (d *Decoder) take(n uint) int {
	v := d.bits & (1<<n - 1)
	d.bits >>= n
	d.count -= n
	return int(v)
}

func (d *Decoder) alignToByte() { d.take(d.count % 8) }

func (d *Decoder) sum() {
	if !d.raw && d.summed < d.written {
		d.adler = checksum.Adler32(d.adler, d.out[d.summed:d.written])
		d.summed = d.written
	}
}

func (d *Decoder) header() bool {
	const deflate, largestWindow, hasDictionary = 8, 7, 0x20
	if !d.need(16) {
		return false
	}
	method, flags := d.take(8), d.take(8)
	switch {
	case (method<<8|flags)%31 != 0:
		return d.fail("incorrect header check")
	case method&15 != deflate:
		return d.fail("unknown compression method")
	case method>>4 > largestWindow:
		return d.fail("invalid window size")
	case flags&hasDictionary != 0:
		d.state = atDictionaryID
	default:
		d.state = atBlock
	}
	return true
}

func (d *Decoder) block() bool {
	if d.lastBlock {
		d.alignToByte()
		d.state = atChecksum
		return true
	}
	if !d.need(3) {
		return false
	}
	d.lastBlock = d.take(1) != 0
	switch d.take(2) {
	case 0:
		d.alignToByte()
		d.state = atStoredLength
	case 1:
		d.codes.tables, d.state = fixedTables(), atSymbol
	case 2:
		d.state = atCodeCounts
	default:
		return d.fail("invalid block type")
	}
	return true
}

func (d *Decoder) storedLength() bool {
	if !d.need(32) {
		return false
	}
	if d.length = d.take(16); d.length^d.take(16) != 0xffff {
		return d.fail("invalid stored block lengths")
	}
	d.state = inStored
	return true
}

// stored bypasses the bit buffer, which is empty by invariant 2.
func (d *Decoder) stored() bool {
	n := copy(d.out[d.written:], d.in[d.read:min(len(d.in), d.read+d.length)])
	d.read += n
	d.written += n
	if d.length -= n; d.length > 0 {
		return false
	}
	d.state = atBlock
	return true
}

func (d *Decoder) checksum() {
	if !d.raw {
		if !d.need(32) {
			return
		}
		if d.sum(); bits.ReverseBytes32(uint32(d.take(32))) != d.adler {
			d.fail("incorrect data check")
			return
		}
	}
	d.state = atEnd
}
