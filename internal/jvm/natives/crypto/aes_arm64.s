#include "textflag.h"

// Both functions first lay the round keys on the stack, from R5 on, in the order of their use.
// Then R6 is the last but one, R2 the output, R3 the input and R4 the bytes left.

#define ARGUMENTS \
	MOVD keys_base+0(FP), R0; MOVD keys_len+8(FP), R1; \
	MOVD out_base+24(FP), R2; MOVD in_base+48(FP), R3; MOVD in_len+56(FP), R4; \
	MOVD $laid-240(SP), R5; ADD R1<<2, R5, R6; SUB $32, R6

// ONE takes the next block, added to V0, and leaves its result there too.
#define ONE(ROUND, MIX) \
	VLD1.P 16(R3), [V1.B16]; VEOR V1.B16, V0.B16, V0.B16; \
	MOVD R5, R7; \
round: \
	VLD1.P 16(R7), [V1.B16]; ROUND V1.B16, V0.B16; MIX V0.B16, V0.B16; \
	CMP R6, R7; BLO round; \
	VLD1 (R7), [V1.B16, V2.B16]; ROUND V1.B16, V0.B16; VEOR V2.B16, V0.B16, V0.B16; \
	VST1.P [V0.B16], 16(R2); SUB $16, R4

// func encryptBlocks(keys []int32, out, in []byte, chain *byte)
TEXT ·encryptBlocks(SB), 0, $240-80
	ARGUMENTS
	MOVD R5, R7

key:
	VLD1.P 16(R0), [V0.B16]
	VREV32 V0.B16, V0.B16
	VST1.P [V0.B16], 16(R7)
	SUBS   $4, R1
	BNE    key

	MOVD chain+72(FP), R0
	CBZ  R0, apart
	VLD1 (R0), [V0.B16]
	B    next

apart:
	VMOVI $0, V0.B16

next:
	ONE(AESE, AESMC)
	CBZ  R0, unchained
	CBNZ R4, next
	VST1 [V0.B16], (R0)

unchained:
	CBNZ R4, apart
	RET

// func decryptBlocks(keys []int32, out, in []byte)
TEXT ·decryptBlocks(SB), 0, $240-72
	ARGUMENTS
	ADD    $16, R6, R7
	VLD1.P 16(R0), [V0.B16]
	VREV32 V0.B16, V0.B16
	VMOV   V0.B16, V1.B16

key:
	VST1   [V1.B16], (R7)
	VLD1.P 16(R0), [V0.B16]
	VREV32 V0.B16, V0.B16
	AESIMC V0.B16, V1.B16
	SUB    $16, R7
	CMP    R5, R7
	BHI    key
	VST1   [V0.B16], (R7)

next:
	VMOVI $0, V0.B16
	ONE(AESD, AESIMC)
	CBNZ  R4, next
	RET
