#include "textflag.h"

DATA weights<>+0(SB)/8, $0x191a1b1c1d1e1f20
DATA weights<>+8(SB)/8, $0x1112131415161718
DATA weights<>+16(SB)/8, $0x090a0b0c0d0e0f10
DATA weights<>+24(SB)/8, $0x0102030405060708
GLOBL weights<>(SB), RODATA|NOPTR, $32

#define TOTAL(y, x, result) \
	VEXTRACTI128 $1, y, X3; VPADDD X3, x, x; VPHADDD x, x, x; VPHADDD x, x, x; VMOVD x, result

// func sums(p []byte) (plain, weighted uint32)
TEXT ·sums(SB), NOSPLIT, $0-32
	MOVQ     p_base+0(FP), SI
	MOVQ     p_len+8(FP), CX
	VPXOR    Y0, Y0, Y0         // the plain sums
	VPXOR    Y1, Y1, Y1         // those weighted within a vector
	VPXOR    Y2, Y2, Y2         // the plain ones, again for each vector that follows
	VPXOR    Y5, Y5, Y5
	VMOVDQU  weights<>(SB), Y6
	VPCMPEQW Y7, Y7, Y7
	VPSRLW   $15, Y7, Y7

next:
	VMOVDQU    (SI), Y3
	VPADDD     Y0, Y2, Y2
	VPSADBW    Y5, Y3, Y4
	VPADDD     Y4, Y0, Y0
	VPMADDUBSW Y6, Y3, Y3
	VPMADDWD   Y7, Y3, Y3
	VPADDD     Y3, Y1, Y1
	ADDQ       $32, SI
	SUBQ       $32, CX
	JNE        next

	VPSLLD $5, Y2, Y2
	VPADDD Y2, Y1, Y1
	TOTAL(Y0, X0, AX)
	TOTAL(Y1, X1, DX)
	MOVL   AX, plain+24(FP)
	MOVL   DX, weighted+28(FP)
	VZEROUPPER
	RET
