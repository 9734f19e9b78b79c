#include "textflag.h"

// A register has one row of four blocks, and four sets of rows are worked side by side.

DATA counts<>+16(SB)/4, $1
DATA counts<>+32(SB)/4, $2
DATA counts<>+48(SB)/4, $3
DATA counts<>+64(SB)/4, $4
GLOBL counts<>(SB), RODATA|NOPTR, $80

#define SETS(DO) DO(Z0, Z1, Z2, Z3); DO(Z4, Z5, Z6, Z7); DO(Z8, Z9, Z10, Z11); DO(Z12, Z13, Z14, Z15)

#define MIX(a, b, c, bits) VPADDD b, a, a; VPXORD a, c, c; VPROLD $bits, c, c
#define FIRST(a, b, c, d) MIX(a, b, d, 16); MIX(c, d, b, 12)
#define SECOND(a, b, c, d) MIX(a, b, d, 8); MIX(c, d, b, 7)
#define SKEW(a, b, c, d) VPSHUFD $0x39, b, b; VPSHUFD $0x4e, c, c; VPSHUFD $0x93, d, d
#define UNSKEW(a, b, c, d) SKEW(a, d, c, b)

// The first state is in Z16 to Z19. Z20 has the last row of the set in hand, and Z21 the step to the next.
#define START(a, b, c, d) VMOVDQA64 Z16, a; VMOVDQA64 Z17, b; VMOVDQA64 Z18, c; VMOVDQA64 Z20, d; VPADDD Z21, Z20, Z20

#define ROW(row, first, at) \
	VPADDD first, row, row; \
	VEXTRACTI32X4 $0, row, at(DI); VEXTRACTI32X4 $1, row, (at+64)(DI); \
	VEXTRACTI32X4 $2, row, (at+128)(DI); VEXTRACTI32X4 $3, row, (at+192)(DI)

#define FINISH(a, b, c, d) ROW(a, Z16, 0); ROW(b, Z17, 16); ROW(c, Z18, 32); ROW(d, Z19, 48); VPADDD Z21, Z19, Z19; ADDQ $256, DI

// func chaChaBlocks(state *[16]int32, stream *[1024]byte)
TEXT ·chaChaBlocks(SB), NOSPLIT, $0-16
	MOVQ            state+0(FP), SI
	MOVQ            stream+8(FP), DI
	VBROADCASTI32X4 0(SI), Z16
	VBROADCASTI32X4 16(SI), Z17
	VBROADCASTI32X4 32(SI), Z18
	VBROADCASTI32X4 48(SI), Z19
	VPADDD          counts<>(SB), Z19, Z19
	VMOVDQA64       Z19, Z20
	VBROADCASTI32X4 counts<>+64(SB), Z21
	SETS(START)
	MOVQ            $10, CX

rounds:
	SETS(FIRST); SETS(SECOND); SETS(SKEW)
	SETS(FIRST); SETS(SECOND); SETS(UNSKEW)
	DECQ CX
	JNE  rounds

	SETS(FINISH)
	VZEROUPPER
	RET
