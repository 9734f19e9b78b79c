#include "textflag.h"
#include "go_asm.h"

// In a ucontext_t.
#define contextSP 160
#define contextPC 168

DATA ·handlerAddress(SB)/8, $handler<>(SB)
GLOBL ·handlerAddress(SB), RODATA|NOPTR, $8

// void handler(int, siginfo_t *, ucontext_t *)
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ  ·spans(SB), AX
	TESTQ AX, AX
	JEQ   pass
	CMPL  const_infoCode(SI), $0
	JLE   pass
	MOVQ  contextPC(DX), R8
	SUBQ  $span__size, AX

next:
	ADDQ $span__size, AX
	CMPQ span_end(AX), $0
	JEQ  pass
	CMPQ R8, span_start(AX)
	JCS  next
	CMPQ R8, span_end(AX)
	JCC  next

	SUBQ $8, contextSP(DX)
	MOVQ contextSP(DX), R9
	MOVQ R8, (R9)
	MOVQ span_landing(AX), R8
	MOVQ R8, contextPC(DX)
	RET

pass:
	MOVQ  ·previous(SB), AX
	TESTQ AX, AX
	JEQ   again
	JMP   AX

again: // without this handler
	RET
