package x64

import (
	"fmt"
	"testing"
)

// The disassembler knows none of these, so they are held to bytes that GNU objdump reads as their names.
func TestPackedEncodings(t *testing.T) {
	y, z := Shape{Bytes: 32}, Shape{Bytes: 64, AVX512: true}
	masked := Shape{Bytes: 64, AVX512: true, Mask: 7, Zeroing: true}
	for _, tt := range []struct {
		name, want string
		emit       func(*Assembler)
	}{
		{"vpaddd ymm1, ymm2, ymm11", "c4 c1 6d fe cb", func(a *Assembler) { a.Packed(AddLanes.Of(4), y, X0+1, X0+2, R(X0+11)) }},
		{"vpmullq zmm17, zmm26, zmm31", "62 82 ad 40 40 cf", func(a *Assembler) { a.Packed(MultiplyLanes.Of(8), z, X0+17, X0+26, R(X31)) }},
		{"vmovdqu16 zmm8{k7}{z}, [r9+rbx*2+0x10]", "62 51 ff cf 6f 84 59 10 00 00 00", func(a *Assembler) { a.Packed(z.Load(2), masked, X0+8, X0, Indexed(R9, BX, 2, 16)) }},
		{"vpmovdb [rsi], zmm3", "62 f2 7e 48 31 1e", func(a *Assembler) { a.Packed(Truncate(4, 1), z, X0+3, X0, At(SI, 0)) }},
		{"vpmovzxwq ymm0, xmm1", "c4 e2 7d 34 c1", func(a *Assembler) { a.Packed(Extend(2, 8, false), y, X0, X0, R(X0+1)) }},
		{"vpsraq zmm20, zmm1, 0x5", "62 f1 dd 40 72 e1 05", func(a *Assembler) { a.ShiftLanes(ShiftRightSigned, 8, z, X0+20, X0+1, 5) }},
		{"mov rax, -1; bzhi rax, rax, rdx; kmovq k7, rax", "48 c7 c0 ff ff ff ff c4 e2 e8 f5 c0 c4 e1 fb 92 f8", func(a *Assembler) { a.FirstBits(7, DX) }},
	} {
		var a Assembler
		if tt.emit(&a); fmt.Sprintf("% x", a.Link(0)) != tt.want {
			t.Errorf("%s = % x, want %s", tt.name, a.Link(0), tt.want)
		}
	}
}
