#include "textflag.h"

// The stub returns straight to the caller. It uses 48 bytes of stack, which a
// function that does not split may take.

// func enter(c *Context, stub uintptr)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-16
	MOVD c+0(FP), R0
	MOVD stub+8(FP), R16
	JMP  (R16)
