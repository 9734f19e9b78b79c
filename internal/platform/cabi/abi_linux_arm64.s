#include "textflag.h"
#include "go_asm.h"

#define ADDRESS(variable, function) DATA variable(SB)/8, $function(SB); GLOBL variable(SB), RODATA|NOPTR, $8

ADDRESS(·callAddress, call<>)
ADDRESS(·callbackAddress, callback<>)
ADDRESS(·forgetGoAddress, forgetGo<>)
ADDRESS(·crashAddress, crash<>)

// C expects R27 and g to be kept, and the assembler uses the first for addresses.
#define ENTER(room) SUB $(room+32), RSP; STP (R29, R30), (room)(RSP); STP (R27, g), (room+16)(RSP)
#define LEAVE(room) LDP (room)(RSP), (R29, R30); LDP (room+16)(RSP), (R27, g); ADD $(room+32), RSP

// func Thread() uint64
TEXT ·Thread(SB), NOSPLIT, $0-8
	MRS  TPIDR_EL0, R0
	MOVD R0, ret+0(FP)
	RET

// void call(Frame *)
TEXT call<>(SB), NOSPLIT|NOFRAME, $0
	ENTER(16)
	STP  (R19, R20), 0(RSP)
	MOVD R0, R19
	MOVD RSP, R20
	MOVD Frame_Words(R19), R9
	MOVD Frame_Stack(R19), R10
	SUB  R9<<3, R20, R11
	AND  $~15, R11
	MOVD R11, RSP

copy:
	CBZ  R9, registers
	SUB  $1, R9
	MOVD (R10)(R9<<3), R12
	MOVD R12, (R11)(R9<<3)
	B    copy

registers:
	LDP   Frame_Int+0(R19), (R0, R1)
	LDP   Frame_Int+16(R19), (R2, R3)
	LDP   Frame_Int+32(R19), (R4, R5)
	LDP   Frame_Int+48(R19), (R6, R7)
	MOVD  Frame_Int+64(R19), R8
	FLDPD Frame_Float+0(R19), (F0, F1)
	FLDPD Frame_Float+16(R19), (F2, F3)
	FLDPD Frame_Float+32(R19), (F4, F5)
	FLDPD Frame_Float+48(R19), (F6, F7)
	MOVD  Frame_Target(R19), R9
	BL    (R9)
	STP   (R0, R1), Frame_Out(R19)
	FSTPD (F0, F1), Frame_OutFloat+0(R19)
	FSTPD (F2, F3), Frame_OutFloat+16(R19)
	MOVD  R20, RSP
	LDP   0(RSP), (R19, R20)
	LEAVE(16)
	RET

#define ROOM ((Frame__size+15)&~15)

// Every thunk leads here, with its number in R17.
TEXT callback<>(SB), NOSPLIT|NOFRAME, $0
	MOVD  RSP, R10
	ENTER(ROOM)
	MOVD  RSP, R9
	STP   (R0, R1), Frame_Int+0(R9)
	STP   (R2, R3), Frame_Int+16(R9)
	STP   (R4, R5), Frame_Int+32(R9)
	STP   (R6, R7), Frame_Int+48(R9)
	MOVD  R8, Frame_Int+64(R9)
	FSTPD (F0, F1), Frame_Float+0(R9)
	FSTPD (F2, F3), Frame_Float+16(R9)
	FSTPD (F4, F5), Frame_Float+32(R9)
	FSTPD (F6, F7), Frame_Float+48(R9)
	MOVD  R10, Frame_Stack(R9)
	MOVD  R17, Frame_Target(R9)
	MOVD  ·dispatcher(SB), R0
	MOVD  (R0), R0
	MOVD  R9, R1
	MOVD  ZR, R3
	BL    crosscall2(SB)
	MOVD  RSP, R9
	LDP   Frame_Out(R9), (R0, R1)
	FLDPD Frame_OutFloat+0(R9), (F0, F1)
	FLDPD Frame_OutFloat+16(R9), (F2, F3)
	LEAVE(ROOM)
	RET

// void forgetGo(void *)
TEXT forgetGo<>(SB), NOSPLIT|NOFRAME, $0
	ENTER(0)
	MOVD ZR, g
	BL   runtime·save_g(SB)
	LEAVE(0)
	RET

// void crash(int, siginfo_t *, ucontext_t *); crash_linux.go has its steps.
TEXT crash<>(SB), NOSPLIT|NOFRAME, $0
	ENTER(notice__size)
	MOVD  RSP, R9
	MOVWU R0, R0
	MOVD  R0, notice_signal(R9)
	MOVD  R1, notice_info(R9)
	MOVD  R2, notice_context(R9)
	MRS   TPIDR_EL0, R3
	MOVD  R3, notice_thread(R9)
	MOVD  $·watch(SB), R10
	MOVW  const_infoCode(R1), R3
	CMP   $const_raisedByThread, R3
	BEQ   ours
	CMP   $0, R3
	BLE   pass

ours:
	BL   runtime·load_g(SB)
	CBZ  g, tell
	MOVD const_goroutineThread(g), R3
	MOVD (R3), R3
	CMP  R3, g
	BNE  pass

tell:
	MOVD watcher_pipe(R10), R0
	MOVD R9, R1
	MOVD $notice__size, R2
	MOVD $const_sysWrite, R8
	SVC
	ADD  $watcher_done, R10, R0
	MOVD ZR, R1 // FUTEX_WAIT
	MOVD ZR, R2
	ADD  $watcher_patience, R10, R3
	MOVD $const_sysFutex, R8
	SVC

pass:
	MOVD notice_signal(R9), R0
	MOVD notice_info(R9), R1
	MOVD notice_context(R9), R2
	LEAVE(notice__size)
	ADD  $watcher_previous, R10, R3
	MOVD (R3)(R0<<3), R3
	CBZ  R3, again
	B    (R3)

again:
	MOVD R0, R1
	MOVD watcher_process(R10), R0
	MOVD $const_sysKill, R8
	SVC
	RET
