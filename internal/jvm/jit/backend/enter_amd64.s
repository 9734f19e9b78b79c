#include "textflag.h"

// The stub returns straight to the caller. It restores BP itself, and Go's
// wrapper for assembly functions restores R14 and X15. It uses 128 bytes
// of stack, which a function that does not split may take.

// func enter(c *Context, stub uintptr)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ c+0(FP), DI
	MOVQ stub+8(FP), AX
	JMP  AX
