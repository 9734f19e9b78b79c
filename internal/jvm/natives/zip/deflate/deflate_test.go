package deflate

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"flag"
	"io"
	"math/rand/v2"
	"runtime"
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
func push(d *Stream, in []byte, mode Flush, room int) (stream []byte) {
	out := make([]byte, room)
	for {
		written, read := d.Deflate(out, in, mode)
		stream, in = append(stream, out[:written]...), in[read:]
		if written < room && len(in) == 0 || d.Finished() {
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
	levels := rapid.Custom(func(t *rapid.T) Settings {
		return Settings{rapid.IntRange(0, 9).Draw(t, "level"), Strategy(rapid.IntRange(0, 2).Draw(t, "strategy"))}
	})
	texts := rapid.Custom(func(t *rapid.T) []byte {
		return text(rapid.Uint64Range(0, 2).Draw(t, "seed"), rapid.SampledFrom([]int{0, 5, 300, 70_000}).Draw(t, "size"),
			rapid.SampledFrom([]int{3, 256}).Draw(t, "letters"))
	})
	rapid.Check(t, func(t *rapid.T) {
		raw, room := rapid.Bool().Draw(t, "raw"), rapid.SampledFrom([]int{7, 512, 100_000}).Draw(t, "room")
		d := new(Stream).Start(levels.Draw(t, "level"), raw)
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
					out, to := make([]byte, room), levels.Draw(t, "level")
					for d.Settings != to {
						written, read, _, err := d.Change(out, in, to)
						if err != nil {
							t.Fatal(err)
						}
						stream, in = append(stream, out[:written]...), in[read:]
					}
				}
				mode := rapid.SampledFrom([]Flush{NoFlush, Sync, Full}).Draw(t, "flush")
				stream = append(stream, push(d, in, mode, room)...)
				if got, _ := decompress(stream, dictionary, raw); mode != NoFlush && !bytes.Equal(got, want) {
					t.Fatalf("a flush gave %d of %d bytes", len(got), len(want))
				}
				if mode == Full {
					afterFull, wantAfterFull = len(stream), len(want)
				}
			}
			stream = append(stream, push(d, nil, Finish, room)...)
			if got, err := decompress(stream, dictionary, raw); err != nil || !bytes.Equal(got, want) || !d.Finished() {
				t.Fatalf("got %d of %d bytes, finished %v: %v", len(got), len(want), d.Finished(), err)
			}
			if got, err := decompress(stream[afterFull:], nil, true); afterFull > 0 && !bytes.Equal(got, want[wantAfterFull:]) {
				t.Fatalf("what follows a full flush does not stand alone: %v", err)
			}
			d.Reset()
		}
	})
}

func TestMemoryIsAboutThatOfZlib(t *testing.T) {
	const zlibs = 262 << 10
	in, out := text(1, 1<<20, 200), make([]byte, 512)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for d := new(Stream).Start(Settings{Level: 6}, false); !d.Finished(); {
		_, read := d.Deflate(out, in, Finish)
		in = in[read:]
	}
	runtime.ReadMemStats(&after)
	if got := after.TotalAlloc - before.TotalAlloc; got > zlibs*5/4 {
		t.Errorf("a stream allocated %d bytes, and zlib's takes %d", got, zlibs)
	}
}

func TestAStreamThatStartsAgainIsAsNew(t *testing.T) {
	compress := func(s *Stream, in []byte) []byte {
		out := make([]byte, 2*len(in)+64)
		written, _ := s.Deflate(out, in, Finish)
		return out[:written]
	}
	used := new(Stream)
	rapid.Check(t, func(t *rapid.T) {
		settings, raw := Settings{Level: rapid.IntRange(0, 9).Draw(t, "level")}, rapid.Bool().Draw(t, "raw")
		in := rapid.SliceOfN(rapid.ByteRange('a', 'b'), 0, 2000).Draw(t, "in")
		if got, want := compress(used.Start(settings, raw), in), compress(new(Stream).Start(settings, raw), in); !bytes.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
	})
}
