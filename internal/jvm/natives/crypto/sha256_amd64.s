#include "textflag.h"

// A shuffle that reverses the bytes of each word.
DATA swap<>+0(SB)/8, $0x0405060700010203
DATA swap<>+8(SB)/8, $0x0c0d0e0f08090a0b
GLOBL swap<>(SB), RODATA|NOPTR, $16

// ROUNDS does four, with the message words in w. X1 holds f, e, b and a, and X2 holds h, g, d and c.
#define ROUNDS(at, w) \
	MOVOU at(AX), X0; PADDD w, X0; SHA256RNDS2 X0, X1, X2; PSHUFD $0x0e, X0, X0; SHA256RNDS2 X0, X2, X1

// NEXT replaces the oldest four of the last sixteen words with the next four.
#define NEXT(w0, w1, w2, w3) \
	SHA256MSG1 w1, w0; MOVO w3, X7; PALIGNR $4, w2, X7; PADDD X7, w0; SHA256MSG2 w3, w0

// func sha256Block(state *[8]uint32, block *[64]byte, constants *[64]uint32)
TEXT ·sha256Block(SB), NOSPLIT, $0-24
	MOVQ   state+0(FP), DI
	MOVQ   block+8(FP), SI
	MOVQ   constants+16(FP), AX
	MOVOU  (DI), X8
	MOVOU  16(DI), X9
	MOVO   X9, X1
	MOVO   X9, X2
	SHUFPS $0x11, X8, X1
	SHUFPS $0xbb, X8, X2

	MOVOU  swap<>(SB), X7
	MOVOU  (SI), X3
	MOVOU  16(SI), X4
	MOVOU  32(SI), X5
	MOVOU  48(SI), X6
	PSHUFB X7, X3
	PSHUFB X7, X4
	PSHUFB X7, X5
	PSHUFB X7, X6
	MOVL   $3, CX

sixteen:
	ROUNDS(0, X3)
	NEXT(X3, X4, X5, X6)
	ROUNDS(16, X4)
	NEXT(X4, X5, X6, X3)
	ROUNDS(32, X5)
	NEXT(X5, X6, X3, X4)
	ROUNDS(48, X6)
	NEXT(X6, X3, X4, X5)
	ADDQ $64, AX
	DECL CX
	JNZ  sixteen

	ROUNDS(0, X3)
	ROUNDS(16, X4)
	ROUNDS(32, X5)
	ROUNDS(48, X6)
	MOVO   X1, X3
	SHUFPS $0xbb, X2, X3
	SHUFPS $0x11, X2, X1
	PADDD  X8, X3
	PADDD  X9, X1
	MOVOU  X3, (DI)
	MOVOU  X1, 16(DI)
	RET

// func extendedFeatures() uint32
TEXT ·extendedFeatures(SB), NOSPLIT, $0-4
	MOVL $7, AX
	XORL CX, CX
	CPUID
	MOVL BX, ret+0(FP)
	RET
