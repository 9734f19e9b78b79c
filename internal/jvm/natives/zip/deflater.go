package zip

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/zip/inflate"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var deflaterNatives = native.Class("java/util/zip/Deflater",
	native.TryLeaf3("init(IIZ)J", func(l native.Leaf, level, strategy int32, raw bool) (int64, error) {
		if level < flate.DefaultCompression || level > flate.BestCompression {
			return 0, vm.Throwf("java/lang/IllegalArgumentException", "")
		}
		return openStream(l, newDeflater(flateLevel(level, strategy), raw)), nil
	}),
).With(streamNatives[*deflater](), transferNatives("deflate", "II", deflateSome))

func deflateSome(_ native.Leaf, d *deflater, x transfer) (int64, error) {
	// A call that brings new parameters only applies them, as zlib's does.
	if params := x.options[1].Int(); params&1 != 0 {
		written, read := d.setLevel(x.out, x.in, flateLevel(params>>3, params>>1&3))
		return outcome(read, written, false, false), nil
	}
	written, read := d.deflate(x.out, x.in, flush(x.options[0].Int()))
	return outcome(read, written, d.finished(), false), nil
}

// flateLevel folds Java's strategy into the level. FILTERED is only a hint.
func flateLevel(level, strategy int32) int {
	const huffmanOnly, defaultLevel = 2, 6
	switch {
	case strategy == huffmanOnly && level != flate.NoCompression:
		return flate.HuffmanOnly
	case level == flate.DefaultCompression:
		return defaultLevel
	}
	return int(level)
}

// A flush is how much of its input a call must push out; each includes those before it.
type flush int32

const (
	noFlush   flush = 0
	syncFlush flush = 2
	fullFlush flush = 3
	finish    flush = 4
)

// A deflater gives a flate.Writer zlib's push style. What the writer produces
// waits in a queue, and input is taken only while the caller has room for that.
//
// A stream may be the work of several writers in turn, since a flush ends on a
// byte boundary and a new writer never refers to what came before it.
type deflater struct {
	raw   bool
	level int
	queue bytes.Buffer // writes to it cannot fail, so neither can the writer

	writer *flate.Writer // made at first use, because it is large

	started    bool
	flushed    flush  // the strongest flush since the last input
	dictionary []byte // not yet given to the writer
	adler      uint32
}

func newDeflater(level int, raw bool) *deflater {
	return &deflater{raw: raw, level: level, adler: 1}
}

func (d *deflater) Adler() uint32 { return d.adler }

func (d *deflater) finished() bool { return d.flushed == finish && d.queue.Len() == 0 }

func (d *deflater) Reset() {
	d.queue.Reset()
	d.forget()
	d.started, d.flushed, d.adler = false, noFlush, 1
}

// forget drops the history, so that what follows stands alone.
func (d *deflater) forget() {
	d.dictionary = nil
	if d.writer != nil {
		d.writer.Reset(&d.queue)
	}
}

// SetDictionary works before a zlib stream starts, and after any flush of a raw one.
func (d *deflater) SetDictionary(dictionary []byte) error {
	if d.started && (!d.raw || d.flushed == noFlush) {
		return errors.New("a dictionary cannot be set in the middle of compression")
	}
	if !d.raw {
		d.adler = inflate.Adler32(d.adler, dictionary)
	}
	d.dictionary = append(d.dictionary, dictionary...)
	return nil
}

func (d *deflater) compressor() *flate.Writer {
	if d.writer == nil {
		d.writer, _ = flate.NewWriter(&d.queue, d.level) // the level has been checked
	}
	// A dictionary is text whose output is dropped. flate.NewWriterDict will not
	// do: it copies the dictionary into the stream if the first block is stored.
	if len(d.dictionary) > 0 {
		kept := d.queue.Len()
		_, _ = d.writer.Write(d.dictionary)
		_ = d.writer.Flush()
		d.queue.Truncate(kept)
		d.dictionary = nil
	}
	return d.writer
}

func (d *deflater) writeHeader() {
	const deflateIn32K, hasDictionary = 0x7800, 0x20
	header := uint16(deflateIn32K)
	for _, level := range [...]int{2, 6, 7} { // each is one step up in the header's effort field
		if d.level >= level {
			header += 0x40
		}
	}
	if len(d.dictionary) > 0 {
		header |= hasDictionary
	}
	d.queue.Write(binary.BigEndian.AppendUint16(nil, header+31-header%31))
	if len(d.dictionary) > 0 {
		d.writeAdler()
	}
	d.adler = 1
}

func (d *deflater) writeAdler() { d.queue.Write(binary.BigEndian.AppendUint32(nil, d.adler)) }

// deflate compresses from in to out, and flushes once it has taken all of in.
func (d *deflater) deflate(out, in []byte, mode flush) (written, read int) {
	const piece = 32 << 10
	if len(out) == 0 {
		return 0, 0
	}
	if !d.started && !d.raw {
		d.writeHeader()
	}
	d.started = true
	for d.flushed != finish && read < len(in) && d.queue.Len() < len(out) {
		n := min(piece, len(in)-read)
		d.take(in[read : read+n])
		read += n
	}
	if read == len(in) {
		d.flush(mode)
	}
	return copy(out, d.queue.Next(len(out))), read
}

func (d *deflater) take(p []byte) {
	_, _ = d.compressor().Write(p)
	if !d.raw {
		d.adler = inflate.Adler32(d.adler, p)
	}
	d.flushed = noFlush
}

func (d *deflater) flush(mode flush) {
	if mode <= d.flushed {
		return
	}
	d.flushed = mode
	if mode == finish {
		_ = d.compressor().Close()
		if !d.raw {
			d.writeAdler()
		}
		return
	}
	_ = d.compressor().Flush()
	if mode == fullFlush {
		d.forget()
	}
}

// setLevel ends the work at the old level, which includes what it takes of in.
func (d *deflater) setLevel(out, in []byte, level int) (written, read int) {
	if level == d.level {
		return 0, 0
	}
	if d.started {
		written, read = d.deflate(out, in, noFlush)
		d.flush(syncFlush)
		written += copy(out[written:], d.queue.Next(len(out)-written))
	}
	d.level, d.writer = level, nil
	return written, read
}
