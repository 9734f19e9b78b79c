#include "textflag.h"
#include "go_asm.h"

// In a siginfo_t, and in a ucontext_t.
#define infoAddress    16
#define contextAddress 176
#define contextLink    424
#define contextPC      440

DATA ·handlerAddress(SB)/8, $handler<>(SB)
GLOBL ·handlerAddress(SB), RODATA|NOPTR, $8

// void handler(int, siginfo_t *, ucontext_t *)
// It takes addresses first, since a load of a variable would change R27, which C keeps.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $·spans(SB), R9
	LDAR (R9), R9
	CBZ  R9, pass
	MOVW const_infoCode(R1), R10
	CMP  $0, R10
	BLE  pass

	// The kernel gives the address twice, and QEMU not where Go reads it.
	MOVD infoAddress(R1), R10
	MOVD R10, contextAddress(R2)

	MOVD contextPC(R2), R10
	SUB  $span__size, R9

next:
	ADD  $span__size, R9
	MOVD span_start(R9), R11
	MOVD span_end(R9), R12
	CBZ  R12, pass
	CMP  R11, R10
	BLO  next
	CMP  R12, R10
	BHS  next

	MOVD R10, contextLink(R2)
	MOVD span_landing(R9), R10
	MOVD R10, contextPC(R2)
	RET

pass:
	MOVD $·previous(SB), R9
	MOVD (R9), R16
	CBZ  R16, again
	JMP  (R16)

again: // without this handler
	RET
