#include "funcdata.h"
#include "textflag.h"

// See leaf_amd64.s.

// func callLeaf(c *Context, resuming uintptr)
TEXT ·callLeaf(SB), NOSPLIT, $16-16
	NO_LOCAL_POINTERS
	MOVD  c+0(FP), R0
	MOVD  R0, 8(RSP)
	CALL  ·runLeaf(SB)
	MOVBU 16(RSP), R0
	CBZ   R0, failed
	RET   ·enter(SB)

failed:
	RET

// func LeafCaller() uintptr
TEXT ·LeafCaller(SB), NOSPLIT, $0-8
	MOVD $·callLeaf(SB), R0
	MOVD R0, ret+0(FP)
	RET
