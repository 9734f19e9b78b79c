#include "go_asm.h"
#include "textflag.h"

// FOLD moves a vector by the pairs in Z4, and adds it to another.
#define FOLD(moved, other, result) \
	VPCLMULQDQ $0x00, Z4, moved, Z5; VPCLMULQDQ $0x11, Z4, moved, result; VPTERNLOGQ $0x96, other, Z5, result

#define BY(vectors) VBROADCASTI32X4 (folding_by+16*(vectors-1))(AX), Z4

// func fold(f *folding, remainder uint32, p []byte) uint32
TEXT ·fold(SB), NOSPLIT, $0-44
	MOVQ   f+0(FP), AX
	MOVL   remainder+8(FP), DX
	MOVQ   p_base+16(FP), SI
	MOVQ   p_len+24(FP), CX
	VMOVD  DX, X0
	VPXORQ (SI), Z0, Z0
	CMPQ   CX, $256
	JB     single

	VMOVDQU64 64(SI), Z1
	VMOVDQU64 128(SI), Z2
	VMOVDQU64 192(SI), Z3
	BY(4)

four:
	CMPQ CX, $512
	JB   gather
	ADDQ $256, SI
	SUBQ $256, CX
	FOLD(Z0, (SI), Z0)
	FOLD(Z1, 64(SI), Z1)
	FOLD(Z2, 128(SI), Z2)
	FOLD(Z3, 192(SI), Z3)
	JMP  four

gather:
	BY(1); FOLD(Z2, Z3, Z2)
	BY(2); FOLD(Z1, Z2, Z1)
	BY(3); FOLD(Z0, Z1, Z0)
	ADDQ $192, SI
	SUBQ $192, CX

single:
	SUBQ $64, CX
	JEQ  finish
	ADDQ $64, SI
	BY(1); FOLD(Z0, (SI), Z0)
	JMP  single

finish:
	VPCLMULQDQ    $0x00, folding_lanes(AX), Z0, Z1
	VPCLMULQDQ    $0x11, folding_lanes(AX), Z0, Z0
	VPXORQ        Z1, Z0, Z0
	VEXTRACTI64X4 $1, Z0, Y1
	VPXOR         Y1, Y0, Y0
	VEXTRACTI128  $1, Y0, X1
	VPXOR         X1, X0, X0
	VPCLMULQDQ    $0x00, folding_last(AX), X0, X1
	VPXOR         X1, X0, X0

	// Barrett's reduction of the high word. Only 32 bits of the quotient count.
	VPCLMULQDQ $0x01, folding_barrett(AX), X0, X1
	VPSLLQ     $32, X1, X1
	VPCLMULQDQ $0x10, folding_barrett(AX), X1, X1
	VPEXTRD    $3, X0, DX
	VPEXTRD    $2, X1, AX
	XORL       DX, AX
	MOVL       AX, ret+40(FP)
	VZEROUPPER
	RET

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
