//go:build !purego

#include "textflag.h"

// func prefetch(base unsafe.Pointer, refs []object.Ref)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ base+0(FP), AX
	MOVQ refs_base+8(FP), SI
	MOVQ refs_len+16(FP), CX
	TESTQ CX, CX
	JEQ done

next:
	MOVL (SI), DX
	PREFETCHT0 (AX)(DX*8)
	PREFETCHT0 32(AX)(DX*8)
	ADDQ $4, SI
	DECQ CX
	JNE next

done:
	RET

// func prefetchLines(p unsafe.Pointer, n int)
TEXT ·prefetchLines(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ n+8(FP), CX

next:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	DECQ CX
	JNE next
	RET
