package zip

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"flag"
	"io"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// The property test has a fixed seed, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// text draws from so many letters; with 256 it cannot be compressed.
func text(seed uint64, size, letters int) []byte {
	r := rand.New(rand.NewPCG(seed, 0))
	p := make([]byte, size)
	for i := range p {
		p[i] = byte(r.IntN(letters))
	}
	return p
}

// push drives a deflater as Java does, until it leaves room in the output.
func push(d *deflater, in []byte, mode flush, room int) (stream []byte) {
	out := make([]byte, room)
	for {
		written, read := d.deflate(out, in, mode)
		stream, in = append(stream, out[:written]...), in[read:]
		if written < room {
			return stream
		}
	}
}

func decompress(stream, dictionary []byte, raw bool) ([]byte, error) {
	if raw {
		return io.ReadAll(flate.NewReaderDict(bytes.NewReader(stream), dictionary))
	}
	r, err := zlib.NewReaderDict(bytes.NewReader(stream), dictionary)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func TestAnySequenceOfCallsMakesAValidStream(t *testing.T) {
	levels := rapid.IntRange(flate.HuffmanOnly, flate.BestCompression)
	texts := rapid.Custom(func(t *rapid.T) []byte {
		return text(rapid.Uint64Range(0, 2).Draw(t, "seed"), rapid.SampledFrom([]int{0, 5, 300, 70_000}).Draw(t, "size"),
			rapid.SampledFrom([]int{3, 256}).Draw(t, "letters"))
	})
	rapid.Check(t, func(t *rapid.T) {
		raw, room := rapid.Bool().Draw(t, "raw"), rapid.SampledFrom([]int{1, 512, 100_000}).Draw(t, "room")
		d := newDeflater(levels.Draw(t, "level"), raw)
		for range 2 {
			var stream, want, dictionary []byte
			if rapid.Bool().Draw(t, "has dictionary") {
				dictionary = texts.Draw(t, "dictionary")
				if err := d.SetDictionary(dictionary); err != nil {
					t.Fatal(err)
				}
			}
			var afterFull, wantAfterFull int
			for range rapid.IntRange(0, 3).Draw(t, "calls") {
				in := texts.Draw(t, "input")
				want = append(want, in...)
				if rapid.Bool().Draw(t, "new level") {
					out := make([]byte, room)
					written, read := d.setLevel(out, in, levels.Draw(t, "level"))
					stream, in = append(stream, out[:written]...), in[read:]
				}
				mode := rapid.SampledFrom([]flush{noFlush, syncFlush, fullFlush}).Draw(t, "flush")
				stream = append(stream, push(d, in, mode, room)...)
				if got, _ := decompress(stream, dictionary, raw); mode != noFlush && !bytes.Equal(got, want) {
					t.Fatalf("a flush gave %d of %d bytes", len(got), len(want))
				}
				if mode == fullFlush {
					afterFull, wantAfterFull = len(stream), len(want)
				}
			}
			stream = append(stream, push(d, nil, finish, room)...)
			if got, err := decompress(stream, dictionary, raw); err != nil || !bytes.Equal(got, want) || !d.finished() {
				t.Fatalf("got %d of %d bytes, finished %v: %v", len(got), len(want), d.finished(), err)
			}
			if got, err := decompress(stream[afterFull:], nil, true); afterFull > 0 && !bytes.Equal(got, want[wantAfterFull:]) {
				t.Fatalf("what follows a full flush does not stand alone: %v", err)
			}
			d.Reset()
		}
	})
}
