#include "textflag.h"
#include "go_asm.h"

#define ADDRESS(variable, function) DATA variable(SB)/8, $function(SB); GLOBL variable(SB), RODATA|NOPTR, $8

ADDRESS(·callAddress, call<>)
ADDRESS(·callbackAddress, callback<>)
ADDRESS(·forgetGoAddress, forgetGo<>)
ADDRESS(·crashAddress, crash<>)

// MOVQ FS:0, AX
#define THREAD_TO_AX BYTE $0x64; BYTE $0x48; BYTE $0x8b; BYTE $0x04; BYTE $0x25; LONG $0

// func Thread() uint64
TEXT ·Thread(SB), NOSPLIT, $0-8
	THREAD_TO_AX
	MOVQ AX, ret+0(FP)
	RET

// void call(Frame *)
TEXT call<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ BP
	MOVQ  SP, BP
	PUSHQ BX
	MOVQ  DI, BX
	MOVQ  Frame_Words(BX), CX
	MOVQ  Frame_Stack(BX), SI
	MOVQ  CX, AX
	SHLQ  $3, AX
	SUBQ  AX, SP
	ANDQ  $~15, SP

copy:
	SUBQ $1, CX
	JLT  registers
	MOVQ (SI)(CX*8), AX
	MOVQ AX, (SP)(CX*8)
	JMP  copy

registers:
	MOVQ Frame_Int+0(BX), DI
	MOVQ Frame_Int+8(BX), SI
	MOVQ Frame_Int+16(BX), DX
	MOVQ Frame_Int+24(BX), CX
	MOVQ Frame_Int+32(BX), R8
	MOVQ Frame_Int+40(BX), R9
	MOVQ Frame_Int+48(BX), AX
	MOVQ Frame_Float+0(BX), X0
	MOVQ Frame_Float+8(BX), X1
	MOVQ Frame_Float+16(BX), X2
	MOVQ Frame_Float+24(BX), X3
	MOVQ Frame_Float+32(BX), X4
	MOVQ Frame_Float+40(BX), X5
	MOVQ Frame_Float+48(BX), X6
	MOVQ Frame_Float+56(BX), X7
	MOVQ Frame_Target(BX), R10
	CALL R10
	MOVQ AX, Frame_Out+0(BX)
	MOVQ DX, Frame_Out+8(BX)
	MOVQ X0, Frame_OutFloat+0(BX)
	MOVQ X1, Frame_OutFloat+8(BX)
	LEAQ -8(BP), SP
	POPQ BX
	POPQ BP
	RET

// With the return address, this keeps the stack aligned.
#define ROOM (Frame__size|8)

// Every thunk leads here, with its number in R10.
TEXT callback<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $ROOM
	MOVQ  SP, R11
	MOVQ  DI, Frame_Int+0(R11)
	MOVQ  SI, Frame_Int+8(R11)
	MOVQ  DX, Frame_Int+16(R11)
	MOVQ  CX, Frame_Int+24(R11)
	MOVQ  R8, Frame_Int+32(R11)
	MOVQ  R9, Frame_Int+40(R11)
	MOVQ  X0, Frame_Float+0(R11)
	MOVQ  X1, Frame_Float+8(R11)
	MOVQ  X2, Frame_Float+16(R11)
	MOVQ  X3, Frame_Float+24(R11)
	MOVQ  X4, Frame_Float+32(R11)
	MOVQ  X5, Frame_Float+40(R11)
	MOVQ  X6, Frame_Float+48(R11)
	MOVQ  X7, Frame_Float+56(R11)
	MOVQ  R10, Frame_Target(R11)
	LEAQ  (ROOM+8)(R11), AX
	MOVQ  AX, Frame_Stack(R11)
	MOVQ  ·dispatcher(SB), DI
	MOVQ  (DI), DI
	MOVQ  R11, SI
	XORL  CX, CX
	CALL  crosscall2(SB)
	MOVQ  SP, R11
	MOVQ  Frame_Out+0(R11), AX
	MOVQ  Frame_Out+8(R11), DX
	MOVQ  Frame_OutFloat+0(R11), X0
	MOVQ  Frame_OutFloat+8(R11), X1
	ADJSP $-ROOM
	RET

// void forgetGo(void *)
TEXT forgetGo<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ TLS, CX
	MOVQ $0, 0(CX)(TLS*1)
	RET

// void crash(int, siginfo_t *, ucontext_t *); crash_linux.go has its steps.
TEXT crash<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $notice__size
	MOVQ  SP, R9
	MOVL  DI, DI
	MOVQ  DI, notice_signal(R9)
	MOVQ  SI, notice_info(R9)
	MOVQ  DX, notice_context(R9)
	THREAD_TO_AX
	MOVQ  AX, notice_thread(R9)
	MOVL  const_infoCode(SI), AX
	CMPL  AX, $const_raisedByThread
	JEQ   ours
	CMPL  AX, $0
	JLE   pass

ours:
	MOVQ  TLS, CX
	MOVQ  0(CX)(TLS*1), AX
	TESTQ AX, AX
	JEQ   tell
	MOVQ  const_goroutineThread(AX), CX
	CMPQ  AX, (CX)
	JNE   pass

tell:
	MOVQ ·watch+watcher_pipe(SB), DI
	MOVQ R9, SI
	MOVQ $notice__size, DX
	MOVQ $const_sysWrite, AX
	SYSCALL
	LEAQ ·watch+watcher_done(SB), DI
	XORL SI, SI // FUTEX_WAIT
	XORL DX, DX
	LEAQ ·watch+watcher_patience(SB), R10
	MOVQ $const_sysFutex, AX
	SYSCALL

pass:
	MOVQ  notice_signal(R9), DI
	MOVQ  notice_info(R9), SI
	MOVQ  notice_context(R9), DX
	ADJSP $-notice__size
	LEAQ  ·watch+watcher_previous(SB), AX
	MOVQ  (AX)(DI*8), AX
	TESTQ AX, AX
	JEQ   again
	JMP   AX

again:
	MOVQ DI, SI
	MOVQ ·watch+watcher_process(SB), DI
	MOVQ $const_sysKill, AX
	SYSCALL
	RET
