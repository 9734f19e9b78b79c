package checksum

import (
	"bytes"
	"hash/adler32"
	"math/rand/v2"
	"testing"
)

func TestSumsAgreeWithGos(t *testing.T) {
	random := make([]byte, 20_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	for _, text := range [][]byte{random, bytes.Repeat([]byte{0xff}, len(random))} {
		for n := 0; n <= len(text); n += 1 + n/1200*97 {
			p, cut := text[:n], min(n, n%5)
			if got, want := Adler32(Adler32(1, p[:cut]), p[cut:]), adler32.Checksum(p); got != want {
				t.Fatalf("the sum of %d bytes is %#x, want %#x", n, got, want)
			}
		}
	}
}
