// Package checksum continues Adler-32, with vector instructions where it can.
package checksum

// Adler32 continues an Adler-32 checksum, which starts at 1. Package
// hash/adler32 cannot continue from a bare value.
func Adler32(sum uint32, p []byte) uint32 {
	const modulus, longestRun = 65521, 5552 // so many bytes cannot overflow 32 bits
	a, b := sum&0xffff, sum>>16
	for len(p) > 0 {
		run := p[:min(len(p), longestRun)]
		p = p[len(run):]
		if whole := len(run) &^ 31; whole > 0 && canSum {
			plain, weighted := sums(run[:whole])
			a, b, run = a+plain, b+a*uint32(whole)+weighted, run[whole:]
		}
		for ; len(run) >= 4; run = run[4:] {
			a0 := a + uint32(run[0])
			a1 := a0 + uint32(run[1])
			a2 := a1 + uint32(run[2])
			a = a2 + uint32(run[3])
			b += a0 + a1 + a2 + a
		}
		for _, c := range run {
			a += uint32(c)
			b += a
		}
		a, b = a%modulus, b%modulus
	}
	return b<<16 | a
}
