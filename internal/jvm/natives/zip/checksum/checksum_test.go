package checksum

import (
	"bytes"
	"hash/adler32"
	"hash/crc32"
	"math/rand/v2"
	"testing"
)

func TestSumsAgreeWithGos(t *testing.T) {
	random := make([]byte, 20_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	for _, text := range [][]byte{random, bytes.Repeat([]byte{0xff}, len(random))} {
		for n := 0; n <= len(text); n += 1 + n/1200*97 {
			p, cut := text[:n], min(n, n%5)
			for name, sums := range map[string][2]uint32{
				"CRC-32":   {IEEE().Update(IEEE().Update(0, p[:cut]), p[cut:]), crc32.ChecksumIEEE(p)},
				"CRC-32C":  {Castagnoli().Update(Castagnoli().Update(0, p[:cut]), p[cut:]), crc32.Checksum(p, crc32.MakeTable(crc32.Castagnoli))},
				"Adler-32": {Adler32(Adler32(1, p[:cut]), p[cut:]), adler32.Checksum(p)},
			} {
				if sums[0] != sums[1] {
					t.Fatalf("%s of %d bytes is %#x, want %#x", name, n, sums[0], sums[1])
				}
			}
		}
	}
}
