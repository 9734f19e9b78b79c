#include "textflag.h"

// func flush(start, end uintptr)
TEXT ·flush(SB), NOSPLIT|NOFRAME, $0-16
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MRS  CTR_EL0, R2 // has the logarithms of the smallest lines, in words
	MOVD $4, R3

	UBFX $16, R2, $4, R4
	LSL  R4, R3, R4
	NEG  R4, R5
	AND  R0, R5

clean:
	DC  CVAU, R5
	ADD R4, R5
	CMP R1, R5
	BLO clean
	DSB $0xb // ISH

	AND $15, R2, R4
	LSL R4, R3, R4
	NEG R4, R5
	AND R0, R5

invalidate:
	WORD $0xd50b7525 // IC IVAU, R5
	ADD  R4, R5
	CMP  R1, R5
	BLO  invalidate
	DSB  $0xb
	ISB  $0xf
	RET
