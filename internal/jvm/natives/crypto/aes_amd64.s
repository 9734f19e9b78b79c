#include "textflag.h"

// Both functions first lay the round keys on the stack, in the order of their use.
// Then DX is the offset of the last, SI the input, DI the output and CX the bytes left.

DATA swapWords<>+0(SB)/8, $0x0405060700010203
DATA swapWords<>+8(SB)/8, $0x0c0d0e0f08090a0b
GLOBL swapWords<>(SB), RODATA|NOPTR, $16

#define ARGUMENTS \
	MOVQ keys_base+0(FP), BX; MOVQ keys_len+8(FP), DX; SHLQ $2, DX; SUBQ $16, DX; \
	MOVQ out_base+24(FP), DI; MOVQ in_base+48(FP), SI; MOVQ in_len+56(FP), CX; \
	VMOVDQU swapWords<>(SB), X1; XORQ AX, AX

#define EACH(OP, k, a, b, c, d, e, f, g, h) \
	OP k, a, a; OP k, b, b; OP k, c, c; OP k, d, d; OP k, e, e; OP k, f, f; OP k, g, g; OP k, h, h

// EIGHT works on eight registers of w bytes at once, to hide the latency of a round.
#define EIGHT(again, round, done, w, KEY, XOR, MOVE, ROUND, LAST, k, a, b, c, d, e, f, g, h) \
again: \
	CMPQ CX, $(8*w); JB done; \
	KEY (SP), k; \
	XOR (0*w)(SI), k, a; XOR (1*w)(SI), k, b; XOR (2*w)(SI), k, c; XOR (3*w)(SI), k, d; \
	XOR (4*w)(SI), k, e; XOR (5*w)(SI), k, f; XOR (6*w)(SI), k, g; XOR (7*w)(SI), k, h; \
	MOVQ $16, AX; \
round: \
	KEY (SP)(AX*1), k; EACH(ROUND, k, a, b, c, d, e, f, g, h); \
	ADDQ $16, AX; CMPQ AX, DX; JB round; \
	KEY (SP)(AX*1), k; EACH(LAST, k, a, b, c, d, e, f, g, h); \
	MOVE a, (0*w)(DI); MOVE b, (1*w)(DI); MOVE c, (2*w)(DI); MOVE d, (3*w)(DI); \
	MOVE e, (4*w)(DI); MOVE f, (5*w)(DI); MOVE g, (6*w)(DI); MOVE h, (7*w)(DI); \
	ADDQ $(8*w), SI; ADDQ $(8*w), DI; SUBQ $(8*w), CX; JMP again; \
done:

#define MANY(ROUND, LAST) \
	CMPB ·wideAES(SB), $0; JEQ narrow; \
	EIGHT(wide, wideRound, wideDone, 64, VBROADCASTI32X4, VPXORQ, VMOVDQU64, ROUND, LAST, Z8, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7); \
	VZEROUPPER; \
	EIGHT(narrow, narrowRound, narrowDone, 16, VMOVDQU, VPXOR, VMOVDQU, ROUND, LAST, X8, X0, X1, X2, X3, X4, X5, X6, X7)

// ONE takes the next block, added to X0, and leaves its result there too.
#define ONE(round, ROUND, LAST) \
	VMOVDQU (SI), X1; VPXOR (SP), X1, X1; VPXOR X1, X0, X0; \
	MOVQ $16, AX; \
round: \
	ROUND (SP)(AX*1), X0, X0; \
	ADDQ $16, AX; CMPQ AX, DX; JB round; \
	LAST (SP)(AX*1), X0, X0; VMOVDQU X0, (DI); \
	ADDQ $16, SI; ADDQ $16, DI; SUBQ $16, CX

#define REST(ROUND, LAST) \
rest: \
	TESTQ CX, CX; JEQ finish; \
	VPXOR X0, X0, X0; ONE(restRound, ROUND, LAST); JMP rest; \
finish: \
	RET

// func encryptBlocks(keys []int32, out, in []byte, chain *byte)
TEXT ·encryptBlocks(SB), 0, $240-80
	ARGUMENTS

key:
	VMOVDQU (BX)(AX*1), X0
	VPSHUFB X1, X0, X0
	VMOVDQU X0, (SP)(AX*1)
	ADDQ    $16, AX
	CMPQ    AX, DX
	JBE     key

	MOVQ  chain+72(FP), BX
	TESTQ BX, BX
	JNE   chained
	MANY(VAESENC, VAESENCLAST)
	REST(VAESENC, VAESENCLAST)

chained:
	VMOVDQU (BX), X0

link:
	ONE(linkRound, VAESENC, VAESENCLAST)
	JNE     link
	VMOVDQU X0, (BX)
	RET

// func decryptBlocks(keys []int32, out, in []byte)
TEXT ·decryptBlocks(SB), 0, $240-72
	ARGUMENTS
	VMOVDQU (BX), X0
	VPSHUFB X1, X0, X0
	VMOVDQU X0, (SP)(DX*1)
	ADDQ    DX, BX
	VMOVDQU (BX), X0
	VPSHUFB X1, X0, X0

key:
	VMOVDQU X0, (SP)(AX*1)
	SUBQ    $16, BX
	VMOVDQU (BX), X0
	VPSHUFB X1, X0, X0
	VAESIMC X0, X0
	ADDQ    $16, AX
	CMPQ    AX, DX
	JB      key

	MANY(VAESDEC, VAESDECLAST)
	REST(VAESDEC, VAESDECLAST)
