// Package checksum continues CRC-32, CRC-32C and Adler-32, with vector instructions where it can.
// Programs feed a checksum a few hundred bytes at a time, so starting and finishing must be quick too.
package checksum

import (
	"hash/crc32"
	"sync"
)

// A CRC is one polynomial, reflected as package hash/crc32 has it.
type CRC struct {
	folding
	table *crc32.Table
}

// IEEE and Castagnoli return the two that Java has.
var (
	IEEE       = sync.OnceValue(func() *CRC { return newCRC(crc32.IEEE) })
	Castagnoli = sync.OnceValue(func() *CRC { return newCRC(crc32.Castagnoli) })
)

// folding has what moves a part of the message towards its end, by a carry-less product with a
// power of x (Gopal and others 2009). A pair moves sixteen bytes.
type folding struct {
	by      [4][2]uint64 // one to four vectors
	lanes   [4][2]uint64 // from each of the last vector's to 32 bits past the end
	last    [2]uint64    // of 96 bits, the first 32 into the rest
	barrett [2]uint64    // x⁶⁴ over the polynomial, and the polynomial
}

const vectorBytes = 64

func newCRC(polynomial uint32) *CRC {
	power := func(n int) uint64 {
		r := uint32(1) << 31
		for range n - 1 { // the product of two reflected numbers has a further x
			r = r>>1 ^ r&1*polynomial
		}
		return uint64(r) << 32
	}
	c := &CRC{table: crc32.MakeTable(polynomial)}
	for i := range 4 {
		distance := 8 * vectorBytes * (i + 1)
		c.by[i] = [2]uint64{power(distance + 64), power(distance)}
		distance = 128*(3-i) + 32
		c.lanes[i] = [2]uint64{power(distance + 64), power(distance)}
	}
	whole := uint64(polynomial)<<1 | 1
	var quotient uint64
	for rest, i := uint64(1), 0; i <= 32; i++ {
		quotient |= rest & 1 << i
		rest = (rest ^ rest&1*whole) >> 1
	}
	c.last, c.barrett = [2]uint64{power(64)}, [2]uint64{quotient, whole}
	return c
}

// Update is [crc32.Update].
func (c *CRC) Update(sum uint32, p []byte) uint32 {
	if whole := len(p) &^ (vectorBytes - 1); whole > 0 && canFold {
		if sum, p = ^fold(&c.folding, ^sum, p[:whole]), p[whole:]; len(p) == 0 {
			return sum
		}
	}
	return crc32.Update(sum, c.table, p)
}
