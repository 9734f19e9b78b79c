#include "textflag.h"

// Twice a shuffle that reverses sixteen bytes, and twice the modulus's high word.
DATA constants<>+0(SB)/8, $0x08090a0b0c0d0e0f
DATA constants<>+8(SB)/8, $0x0001020304050607
DATA constants<>+16(SB)/8, $0x08090a0b0c0d0e0f
DATA constants<>+24(SB)/8, $0x0001020304050607
DATA constants<>+32(SB)/8, $0xc200000000000000
DATA constants<>+48(SB)/8, $0xc200000000000000
GLOBL constants<>(SB), RODATA|NOPTR, $64

// PRODUCT adds the blocks at an offset, plus an addend, times their keys to the three parts of a sum.
#define PRODUCT(at, addend, low, middle, high, a, b) \
	VMOVDQU at(SI), a; VPSHUFB constants<>(SB), a, a; VPXOR addend, a, a; \
	VPCLMULQDQ $0x00, at(AX), a, b; VPXOR b, low, low; \
	VPCLMULQDQ $0x01, at(AX), a, b; VPXOR b, middle, middle; \
	VPCLMULQDQ $0x10, at(AX), a, b; VPXOR b, middle, middle; \
	VPCLMULQDQ $0x11, at(AX), a, b; VPXOR b, high, high

// REDUCE is Montgomery's, a word at a time. The middle joins after the first. It clears the parts.
#define REDUCE(result, low, middle, high, a) \
	VPSHUFD $0x4e, low, a; VPCLMULQDQ $0, constants<>+32(SB), low, low; VPXOR middle, a, a; VPXOR a, low, low; \
	VPSHUFD $0x4e, low, a; VPCLMULQDQ $0, constants<>+32(SB), low, low; VPXOR high, a, a; VPXOR a, low, result; \
	CLEAR

#define CLEAR VPXOR X1, X1, X1; VPXOR X2, X2, X2; VPXOR X3, X3, X3
#define NARROW(at, addend) PRODUCT(at, addend, X1, X2, X3, X4, X5)
#define WIDE(at, addend) PRODUCT(at, addend, Y1, Y2, Y3, Y4, Y5)

// func polyval(sum, key *[2]uint64, blocks []byte)
TEXT ·polyval(SB), NOSPLIT, $0-40
	MOVQ    sum+0(FP), DI
	MOVQ    key+8(FP), AX
	MOVQ    blocks_base+16(FP), SI
	MOVQ    blocks_len+24(FP), CX
	VMOVDQU (DI), X0
	CLEAR

next:
	NARROW(0, X0)
	REDUCE(X0, X1, X2, X3, X4)
	ADDQ    $16, SI
	SUBQ    $16, CX
	JNZ     next
	VMOVDQU X0, (DI)
	RET

// Only a group's first block waits for the sum, so it comes last.

// func polyvalGroups(sum *[2]uint64, powers *[16]uint64, blocks []byte)
TEXT ·polyvalGroups(SB), NOSPLIT, $0-40
	MOVQ    sum+0(FP), DI
	MOVQ    powers+8(FP), AX
	MOVQ    blocks_base+16(FP), SI
	MOVQ    blocks_len+24(FP), CX
	VMOVDQU (DI), X0
	VPXOR   X6, X6, X6
	CLEAR
	CMPB    ·widePolyval(SB), $0
	JNE     wide

narrow:
	NARROW(112, X6); NARROW(96, X6); NARROW(80, X6); NARROW(64, X6)
	NARROW(48, X6); NARROW(32, X6); NARROW(16, X6); NARROW(0, X0)
	REDUCE(X0, X1, X2, X3, X4)
	ADDQ    $128, SI
	SUBQ    $128, CX
	JNZ     narrow
	VMOVDQU X0, (DI)
	RET

wide:
	WIDE(96, Y6); WIDE(64, Y6); WIDE(32, Y6); WIDE(0, Y0)
	REDUCE(Y0, Y1, Y2, Y3, Y4)
	VEXTRACTI128 $1, Y0, X4
	VPXOR        X4, X0, X0
	ADDQ         $128, SI
	SUBQ         $128, CX
	JNZ          wide
	VMOVDQU      X0, (DI)
	VZEROUPPER
	RET
