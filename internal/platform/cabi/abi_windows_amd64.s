#include "textflag.h"
#include "go_asm.h"

#define ADDRESS(variable, function) DATA variable(SB)/8, $function(SB); GLOBL variable(SB), NOPTR, $8

ADDRESS(·callAddress, call<>)
ADDRESS(·callbackAddress, callback<>)
ADDRESS(·forgetGoAddress, forgetGo<>)
ADDRESS(·crashAddress, crash<>)
ADDRESS(·handlerAddress, handler<>)

// In the thread's environment block, which GS points to.
#define THREAD_ID  0x48(GS)
#define LAST_ERROR 0x68(GS)

// func Thread() uint64
TEXT ·Thread(SB), NOSPLIT, $0-8
	MOVQ THREAD_ID, AX
	MOVQ AX, ret+0(FP)
	RET

// void call(Frame *). From its frame pointer the linker makes what Windows unwinds it by.
TEXT call<>(SB), NOSPLIT, $8
	MOVQ CX, -8(BP)
	MOVQ CX, R11
	MOVQ Frame_Words(R11), CX
	MOVQ Frame_Stack(R11), DX
	LEAQ const_homeBytes(CX*8), AX
	SUBQ AX, SP
	ANDQ $~15, SP
	MOVQ SP, R10

copy:
	SUBQ $1, CX
	JLT  registers
	MOVQ (DX)(CX*8), AX
	MOVQ AX, const_homeBytes(R10)(CX*8)
	JMP  copy

registers:
	MOVQ Frame_Int+0(R11), CX
	MOVQ Frame_Int+8(R11), DX
	MOVQ Frame_Int+16(R11), R8
	MOVQ Frame_Int+24(R11), R9
	MOVQ Frame_Float+0(R11), X0
	MOVQ Frame_Float+8(R11), X1
	MOVQ Frame_Float+16(R11), X2
	MOVQ Frame_Float+24(R11), X3
	MOVQ Frame_Target(R11), R10
	CALL R10
	MOVQ -8(BP), R11
	MOVQ AX, Frame_Out+0(R11)
	MOVQ X0, Frame_OutFloat+0(R11)
	MOVL LAST_ERROR, AX
	MOVQ AX, Frame_Failure(R11)
	LEAQ -8(BP), SP
	RET

// The callback's stack: three arguments for the runtime, the registers that C expects to find
// again, and the frame. With the return address, ROOM keeps the stack aligned.
#define KEPT  32
#define FRAME (KEPT+8*8+10*16)
#define ROOM  ((FRAME+Frame__size)|8)

#define EACH_KEPT(word, vector) \
	word(BX, 0); word(BP, 1); word(SI, 2); word(DI, 3); word(R12, 4); word(R13, 5); word(R14, 6); word(R15, 7); \
	vector(X6, 0); vector(X7, 1); vector(X8, 2); vector(X9, 3); vector(X10, 4); \
	vector(X11, 5); vector(X12, 6); vector(X13, 7); vector(X14, 8); vector(X15, 9)

#define SAVE_WORD(r, i)      MOVQ r, (KEPT+8*i)(AX)
#define SAVE_VECTOR(r, i)    MOVUPS r, (KEPT+64+16*i)(AX)
#define RESTORE_WORD(r, i)   MOVQ (KEPT+8*i)(AX), r
#define RESTORE_VECTOR(r, i) MOVUPS (KEPT+64+16*i)(AX), r

// Every thunk leads here, with its number in R10.
TEXT callback<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $ROOM
	MOVQ  SP, AX
	EACH_KEPT(SAVE_WORD, SAVE_VECTOR)
	LEAQ  FRAME(AX), BX
	LEAQ  (ROOM+8+const_homeBytes)(AX), SI
	MOVQ  SI, Frame_Stack(BX)
	MOVQ  R10, Frame_Target(BX)
	MOVQ  X0, Frame_Float+0(BX)
	MOVQ  X1, Frame_Float+8(BX)
	MOVQ  X2, Frame_Float+16(BX)
	MOVQ  X3, Frame_Float+24(BX)

	// In their homes the registers make one list with the stack, whose first six words the frame gets.
	MOVQ   CX, -32(SI)
	MOVQ   DX, -24(SI)
	MOVQ   R8, -16(SI)
	MOVQ   R9, -8(SI)
	MOVUPS -32(SI), X0
	MOVUPS X0, Frame_Int+0(BX)
	MOVUPS -16(SI), X0
	MOVUPS X0, Frame_Int+16(BX)
	MOVUPS 0(SI), X0
	MOVUPS X0, Frame_Int+32(BX)
	MOVL   LAST_ERROR, AX
	MOVQ   AX, Frame_Failure(BX)

	// When the process ends, Windows stops Go's other threads before the libraries' destructors run.
	MOVQ  $-1, Frame_Out+0(BX)
	MOVQ  ·endingAddress(SB), AX
	CALL  AX
	TESTB AL, AL
	JNE   done

	MOVQ SP, AX
	MOVQ ·dispatcher(SB), CX
	MOVQ (CX), CX
	MOVQ CX, 0(AX)
	MOVQ BX, 8(AX)
	MOVQ $0, 16(AX)
	CALL runtime·cgocallback(SB)

done:
	MOVQ  SP, AX
	EACH_KEPT(RESTORE_WORD, RESTORE_VECTOR)
	MOVQ  (FRAME+Frame_Failure)(AX), CX
	MOVL  CX, LAST_ERROR
	MOVQ  (FRAME+Frame_OutFloat)(AX), X0
	MOVQ  (FRAME+Frame_Out)(AX), AX
	ADJSP $-ROOM
	RET

// void forgetGo(void *)
TEXT forgetGo<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ runtime·tls_g(SB), CX
	MOVQ $0, 0(CX)(GS)
	RET

// LONG crash(EXCEPTION_POINTERS *) goes on to a callback, unless the thread is on a goroutine's stack.
TEXT crash<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ  runtime·tls_g(SB), AX
	MOVQ  0(AX)(GS), AX
	TESTQ AX, AX
	JEQ   tell
	MOVQ  (AX), AX
	TESTQ AX, AX
	JEQ   tell
	MOVQ  const_goroutineThread(AX), DX
	CMPQ  AX, (DX)
	JEQ   tell
	XORL  AX, AX // EXCEPTION_CONTINUE_SEARCH
	RET

tell:
	MOVQ ·crashCallback(SB), AX
	JMP  AX

// EXCEPTION_DISPOSITION handler(EXCEPTION_RECORD *, void *, CONTEXT *, void *)
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $56
	LEAQ  const_homeBytes(SP), AX
	MOVQ  CX, 0(AX)
	MOVQ  R8, 8(AX)
	MOVQ  AX, CX
	CALL  crash<>(SB)
	MOVL  $1, AX // ExceptionContinueSearch
	ADJSP $-56
	RET
