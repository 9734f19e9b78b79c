#include "textflag.h"

// func polyval(sum, key *[2]uint64, blocks []byte)
TEXT ·polyval(SB), NOSPLIT, $0-40
	MOVQ  sum+0(FP), DI
	MOVQ  key+8(FP), AX
	MOVQ  blocks_base+16(FP), SI
	MOVQ  blocks_len+24(FP), CX
	MOVOU (DI), X0
	MOVOU (AX), X1

	// X6 reverses sixteen bytes, and X7 has the modulus's high word.
	MOVQ       $0x08090a0b0c0d0e0f, AX
	MOVQ       AX, X6
	MOVQ       $0x0001020304050607, AX
	MOVQ       AX, X2
	PUNPCKLQDQ X2, X6
	MOVQ       $0xc200000000000000, AX
	MOVQ       AX, X7

next:
	MOVOU  (SI), X2
	PSHUFB X6, X2
	PXOR   X2, X0

	// The product: its low part in X0, its middle in X3 and its high part in X2.
	MOVO      X0, X2
	MOVO      X0, X3
	MOVO      X0, X4
	PCLMULQDQ $0x00, X1, X0
	PCLMULQDQ $0x11, X1, X2
	PCLMULQDQ $0x01, X1, X3
	PCLMULQDQ $0x10, X1, X4
	PXOR      X4, X3

	// Montgomery's reduction, a word at a time. The middle joins after the first.
	PSHUFD    $0x4e, X0, X4
	PCLMULQDQ $0x00, X7, X0
	PXOR      X3, X4
	PXOR      X4, X0
	PSHUFD    $0x4e, X0, X4
	PCLMULQDQ $0x00, X7, X0
	PXOR      X2, X4
	PXOR      X4, X0

	ADDQ  $16, SI
	SUBQ  $16, CX
	JNZ   next
	MOVOU X0, (DI)
	RET
