package backend_test

import (
	"encoding/base64"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// longLengths also reach past two of the widest vectors.
var longLengths = append([]int{127, 128, 129, 200}, lengths...)

func (b *bench) bytes(content []byte) vm.Handle {
	h := b.array(class.Byte, len(content))
	copy(b.memory(h), content)
	return h
}

// value returns a string's array, with so many bytes to a character.
func (b *bench) value(size int, characters []uint16) vm.Handle {
	var content []byte
	for _, c := range characters {
		content = append(content, binary.LittleEndian.AppendUint16(nil, c)[:size]...)
	}
	return b.bytes(content)
}

// characters returns some of few, so that they repeat. With two bytes, some differ only in one of those.
func characters(random *rand.Rand, size, n int) []uint16 {
	few, list := []uint16{0, 'a', 0xe9, 0x6100, 0xff61}[:1+2*size], make([]uint16, n)
	for i := range list {
		list[i] = few[random.IntN(len(few))]
	}
	return list
}

func compares(first, second int) func(*bench) {
	return func(b *bench) {
		random := rand.New(rand.NewPCG(1, 1))
		for _, n := range longLengths {
			x := characters(random, min(first, second), n)
			for _, extra := range [][]uint16{nil, {0}, {7, 7, 7}} {
				longer := slices.Concat(x, extra)
				b.returns(len(extra), b.value(first, longer), b.value(second, x))
				b.returns(-len(extra), b.value(first, x), b.value(second, longer))
			}
			for i := 0; i < n; i += 1 + n/40 {
				y := slices.Clone(x)
				y[i], y[n-1] = y[i]^1<<(8*second-1), y[n-1]^1
				b.returns(int(x[i])-int(y[i]), b.value(first, x), b.value(second, y))
			}
		}
		b.declines(b.bytes(nil), vm.Null)
	}
}

func findsChar(size int) func(*bench) {
	return func(b *bench) {
		random := rand.New(rand.NewPCG(2, 2))
		for _, n := range longLengths {
			text := characters(random, size, n)
			for at := 0; at < n; at += 1 + n/40 {
				marked := slices.Clone(text)
				marked[at] = 0xfefe >> (16 - 8*size)
				x := b.value(size, marked)
				for _, c := range []uint16{marked[at], 0, 'b'} {
					from, to := random.IntN(n/4+1), n-random.IntN(n/4+1)
					want := slices.Index(marked[from:to], c)
					if want >= 0 {
						want += from
					}
					b.returns(want, x, int(c), from, to)
				}
			}
			x := b.value(size, text)
			b.returns(-1, x, 0, n, n)
			for _, args := range [][3]int{{1 << (8 * size), 0, n}, {-1, 0, n}, {1, -1, n}, {1, 0, n + 1}, {1, n + 1, n}, {1, 0, -1}} {
				b.declines(x, args[0], args[1], args[2])
			}
		}
	}
}

func findsText(size, wantedSize int) func(*bench) {
	return func(b *bench) {
		random := rand.New(rand.NewPCG(3, 3))
		for _, n := range longLengths {
			text := characters(random, size, n+3) // the last three are past its end
			x := b.value(size, text)
			for range 30 {
				wanted, from, want := characters(random, wantedSize, 1+random.IntN(6)), random.IntN(n/3+1), -1
				if size == wantedSize && random.IntN(3) == 0 {
					wanted = text[random.IntN(n+1):][:1+random.IntN(3)]
				}
				for i := n - len(wanted); i >= from; i-- {
					if slices.Equal(text[i:i+len(wanted)], wanted) {
						want = i
					}
				}
				b.returns(want, x, n, b.value(wantedSize, append(slices.Clip(wanted), 9)), len(wanted), from)
			}
			for _, args := range [][3]int{{n + 4, 1, 0}, {n, 0, 0}, {n, 3, 0}, {n, 1, -1}, {n, 1, n + 1}} {
				b.declines(x, args[0], b.value(wantedSize, []uint16{1, 2}), args[1], args[2])
			}
		}
		const n = 20_000 // and each place matches for half of that
		wanted := make([]uint16, n)
		wanted[n/2] = 1
		b.declines(b.value(size, make([]uint16, 2*n)), 2*n, b.value(wantedSize, wanted), n, 0)
	}
}

func (b *bench) mismatch() {
	for scale := range 4 {
		for _, n := range longLengths {
			const first, second = object.ElementsOffset, object.ElementsOffset + 3
			x, y := b.array(class.Byte, n<<scale+1), b.array(class.Byte, n<<scale+4)
			copy(b.memory(y)[3:], b.memory(x)[:n<<scale])
			b.returns(-1, x, first, y, second, n, scale)
			for i := n<<scale - 1; i >= 0; i -= 1 + n/8 {
				b.memory(x)[i] ^= 0x80
				b.returns(i>>scale, x, first, y, second, n, scale)
			}
			b.declines(x, first, y, second, -1, scale)
		}
	}
}

func (b *bench) copyMemory() {
	const start = object.ElementsOffset
	for _, n := range append([]int{300, 777}, longLengths...) {
		for _, at := range [][2]int{{0, 3}, {3, 0}} {
			to := b.array(class.Byte, n+3)
			for _, from := range []vm.Handle{to, b.array(class.Byte, n+3)} {
				b.writes(to, func(m []byte) { copy(m[at[1]:], b.memory(from)[at[0]:][:n]) }, 0, from, start+at[0], to, start+at[1], n)
			}
		}
	}
	b.declines(0, b.bytes(nil), start, b.bytes(nil), start, -1)
}

// eachEncoding runs a check on random bytes and their text, in both alphabets.
func eachEncoding(check func(data, text []byte, isURL int)) {
	random := rand.NewChaCha8([32]byte{})
	for isURL, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for _, groups := range longLengths {
			data := make([]byte, 3*groups)
			_, _ = random.Read(data)
			check(data, encoding.AppendEncode(nil, data), isURL)
		}
	}
}

func (b *bench) encodeBase64() {
	eachEncoding(func(data, text []byte, isURL int) {
		from, to, end := b.bytes(append([]byte{1}, data...)), b.array(class.Byte, len(text)+2), 1+len(data)
		b.writes(to, func(m []byte) { copy(m[2:], text) }, 0, from, 1, end, to, 2, isURL)
		b.declines(0, from, 1, end, to, 3, isURL)
		b.declines(0, from, 0, end, to, 0, isURL)
		b.declines(0, from, 4, end+3, to, 0, isURL)
		b.declines(0, to, 0, 0, to, 0, isURL)
	})
}

func (b *bench) decodeBase64() {
	eachEncoding(func(data, text []byte, isURL int) {
		decodes := func(text []byte, room, want int) {
			from, to := b.bytes(append([]byte{'A'}, text...)), b.array(class.Byte, room+2)
			b.writes(to, func(m []byte) { copy(m[2:], data[:want]) }, 0, from, 1, 1+len(text), to, 2, isURL, 0)
			b.returns(want, 0, from, 1, 1+len(text), to, 2, isURL, 0)
		}
		decodes(append(slices.Clone(text), "AAA"...), len(data)+9, len(data))
		if len(data) == 0 {
			return
		}
		decodes(text, len(data)-1, len(data)-3)
		for i, bad := range []byte{'=', '\n', 0, 0x80 | 'A', 0xff, '{', "-+"[isURL], "_/"[isURL]} {
			spoilt, at := slices.Clone(text), (len(text)-1)*i/7
			spoilt[at] = bad
			decodes(spoilt, len(data), at/4*3)
		}
		same := b.bytes(text)
		b.declines(0, same, 0, len(text), same, 1, isURL, 0)
		b.writes(same, func(m []byte) { copy(m, data) }, 0, same, 0, len(text), same, 0, isURL, 0)
	})
}
