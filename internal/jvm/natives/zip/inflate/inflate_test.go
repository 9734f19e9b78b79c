package inflate

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"encoding/hex"
	"errors"
	"flag"
	"hash/adler32"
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

// sample makes text with skewed letters, which get long codes, and repeats near and far.
func sample(seed uint64, size int) []byte {
	r := rand.New(rand.NewPCG(seed, 0))
	spread := 1 + r.Float64()*40
	var p []byte
	for len(p) < size {
		if len(p) == 0 || r.IntN(4) > 0 {
			p = append(p, byte(r.ExpFloat64()*spread))
			continue
		}
		distance := 1 + r.IntN(min(len(p), 1<<r.IntN(17)))
		for range 3 + r.IntN(1<<r.IntN(10)) {
			p = append(p, p[len(p)-distance])
		}
	}
	return p[:size]
}

func compress(text []byte, raw bool, level int, dictionary []byte) []byte {
	var b bytes.Buffer
	var w io.WriteCloser
	if raw {
		w, _ = flate.NewWriterDict(&b, level, dictionary)
	} else {
		w, _ = zlib.NewWriterLevelDict(&b, level, dictionary)
	}
	_, _ = w.Write(text)
	_ = w.Close()
	return b.Bytes()
}

// drain decodes in pieces of random sizes up to the limits, until nothing more happens.
func drain(d *Decoder, in []byte, seed uint64, inLimit, outLimit int) (text, rest []byte, err error) {
	r := rand.New(rand.NewPCG(seed, 1))
	for !d.Finished() && !d.NeedsDictionary() {
		piece, out := in[:min(len(in), r.IntN(inLimit+1))], make([]byte, r.IntN(outLimit+1))
		written, read, err := d.Decode(out, piece)
		if len(bytes.Trim(out[written:], "\x00")) > 0 {
			return nil, nil, errors.New("wrote beyond the count")
		}
		text, in = append(text, out[:written]...), in[read:]
		if err != nil {
			return text, in, err
		}
		if len(in) == 0 && written < len(out) && !d.Finished() && !d.NeedsDictionary() {
			return text, in, io.ErrUnexpectedEOF
		}
	}
	return text, in, nil
}

func TestAnySplitGivesTheText(t *testing.T) {
	limits := rapid.SampledFrom([]int{1, 9, 300, 5000, 200_000})
	rapid.Check(t, func(t *rapid.T) {
		seed, raw := rapid.Uint64().Draw(t, "seed"), rapid.Bool().Draw(t, "raw")
		inLimit, outLimit := limits.Draw(t, "in"), limits.Draw(t, "out")
		size := int(seed % uint64(min(150_000, inLimit*5000)))
		text := sample(seed, size)
		stream := compress(text, raw, rapid.IntRange(flate.HuffmanOnly, 9).Draw(t, "level"), nil)
		const after = "whatever follows the stream"
		d := new(Decoder).Start(raw)
		for range 2 {
			got, rest, err := drain(d, append(stream, after...), seed, inLimit, min(outLimit, inLimit*100))
			if err != nil || !bytes.Equal(got, text) || string(rest) != after {
				t.Fatalf("got %d of %d bytes, left %q: %v", len(got), len(text), rest, err)
			}
			if !raw && d.Adler() != adler32.Checksum(text) {
				t.Fatalf("checksum = %x, want %x", d.Adler(), adler32.Checksum(text))
			}
			d.Reset()
		}
	})
}

func TestDictionary(t *testing.T) {
	dictionary := sample(1, 40_000)
	text := dictionary[10_000:30_000]
	d := new(Decoder).Start(false)
	if err := d.SetDictionary(dictionary); err != ErrDictionaryUnwanted {
		t.Errorf("before the header: %v", err)
	}
	_, rest, _ := drain(d, compress(text, false, 9, dictionary), 1, 3, 100)
	if !d.NeedsDictionary() || d.Adler() != adler32.Checksum(dictionary) {
		t.Fatalf("needs a dictionary: %v, with checksum %x", d.NeedsDictionary(), d.Adler())
	}
	if err := d.SetDictionary(text); err != ErrDictionaryWrong {
		t.Errorf("with another dictionary: %v", err)
	}
	for d, stream := range map[*Decoder][]byte{d: rest, new(Decoder).Start(true): compress(text, true, 9, dictionary)} {
		if err := d.SetDictionary(dictionary); err != nil {
			t.Fatal(err)
		}
		if got, _, err := drain(d, stream, 1, 100, 1000); err != nil || !bytes.Equal(got, text) {
			t.Errorf("raw %v: got %d of %d bytes: %v", d.raw, len(got), len(text), err)
		}
	}
}

// The messages were recorded from zlib.
var damaged = []struct{ stream, want string }{
	{"7801010100feff1100c90062", "incorrect data check"},
	{"78c1010129feff6100720062", "incorrect header check"},
	{"789c1d89c11100300c8298c96a10f79fa1a60f813b19408d55634a3ec8625a951dd7b8e9d5761f9671162a", "invalid bit length repeat"},
	{"78013e0100feff61046200a2", "invalid block type"},
	{"789c1d89c11100300c8256c98910f7dda1a60f81ce19408d55634a3ec8625a951dd7b8e973761f9671162a", "invalid code -- missing end-of-block"},
	{"7801e40100feffb600620062", "invalid code lengths set"},
	{"78014af300feff8e00620062", "invalid distance code"},
	{"7801430100feff9d000f0062", "invalid distance too far back"},
	{"789c1d89c11100300c8256c96a10f79fa1a60f811019408d55634a3ec8625a951dd7b8e973761f9671162a", "invalid distances set"},
	{"78014ad930feff6100620062", "invalid literal/length code"},
	{"789c1d89c11100300c8256c96a10f79fa17f0f813b19408d55634a3ec8625a951dd7b8e973761f9671162a", "invalid literal/lengths set"},
	{"780101019bfeff6100620062", "invalid stored block lengths"},
	{"d8e1010100feff6100620062", "invalid window size"},
	{"7801fc0100feff6100620062", "too many length or distance symbols"},
	{"3a01010100fefffe00620062", "unknown compression method"},
}

func TestDamageIsNamed(t *testing.T) {
	for _, tt := range damaged {
		stream, _ := hex.DecodeString(tt.stream)
		for _, limit := range []int{1, 1000} {
			d := new(Decoder).Start(false)
			_, _, err := drain(d, append(stream, make([]byte, 16)...), 1, limit, 1000)
			_, _, again := d.Decode(nil, nil)
			if err != CorruptError(tt.want) || again != err {
				t.Errorf("%s in pieces of %d: %v, then %v; want %s", tt.stream, limit, err, again, tt.want)
			}
		}
	}
}

func FuzzAgreesWithFlate(f *testing.F) {
	for level := range 3 {
		f.Add(compress(sample(1, 600), true, level, nil), uint8(level*20))
	}
	for _, tt := range damaged {
		stream, _ := hex.DecodeString(tt.stream)
		f.Add(stream[2:], uint8(30))
	}
	f.Fuzz(func(t *testing.T, stream []byte, limit uint8) {
		source := bytes.NewReader(stream)
		want, wantErr := io.ReadAll(flate.NewReader(source))
		got, rest, err := drain(new(Decoder).Start(true), stream, 1, 1+int(limit), 600)
		if (err == nil) != (wantErr == nil) || err == nil && (!bytes.Equal(got, want) || len(rest) != source.Len()) {
			t.Errorf("got %d bytes, left %d: %v; flate got %d, left %d: %v", len(got), len(rest), err, len(want), source.Len(), wantErr)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	text := sample(1, 1<<20)
	stream := compress(text, true, 6, nil)
	b.Run("inflate", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			_, _, _ = new(Decoder).Start(true).Decode(text, stream)
		}
	})
	b.Run("flate", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			_, _ = io.ReadFull(flate.NewReader(bytes.NewReader(stream)), text)
		}
	})
}

func TestADecoderThatStartsAgainIsAsNew(t *testing.T) {
	text, used, out := sample(1, 3*windowSize), new(Decoder), make([]byte, 3*windowSize)
	for _, raw := range []bool{true, false, true} {
		stream := compress(text, raw, 6, nil)
		if written, _, err := used.Start(raw).Decode(out, stream); err != nil || !used.Finished() || !bytes.Equal(out[:written], text) {
			t.Fatalf("raw %t: %d bytes, %v", raw, written, err)
		}
		if _, _, err := used.Start(raw).Decode(out[:windowSize], stream); err != nil { // which leaves it in a block, with a full window
			t.Fatal(err)
		}
	}
	if _, _, err := used.Start(true).Decode(out, compress(text[:100], true, 9, text[:100])); err == nil {
		t.Error("a match reaches into the last stream")
	}
}
