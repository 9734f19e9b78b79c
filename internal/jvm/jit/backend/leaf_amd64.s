#include "funcdata.h"
#include "textflag.h"

// To Go's runtime, callLeaf seems to have been called in place of enter, so the
// leaf may grow the stack, be preempted or panic.

// func callLeaf(c *Context, resuming uintptr)
TEXT ·callLeaf(SB), NOSPLIT, $16-16
	NO_LOCAL_POINTERS
	MOVQ c+0(FP), AX
	MOVQ AX, 0(SP)
	CALL ·runLeaf(SB)
	CMPB 8(SP), $0
	JEQ  failed
	RET  ·enter(SB)

failed:
	RET

// func LeafCaller() uintptr
TEXT ·LeafCaller(SB), NOSPLIT, $0-8
	LEAQ ·callLeaf(SB), AX
	MOVQ AX, ret+0(FP)
	RET
