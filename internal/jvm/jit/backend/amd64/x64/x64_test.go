package x64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

func disassemble(t *testing.T, code []byte) string {
	t.Helper()
	var lines []string
	for at := 0; at < len(code); {
		inst, err := x86asm.Decode(code[at:], 64)
		if err != nil {
			t.Fatalf("% x: %v", code[at:], err)
		}
		lines = append(lines, x86asm.IntelSyntax(inst, uint64(0x1000+at), nil))
		at += inst.Len
	}
	return strings.Join(lines, "; ")
}

func TestInstructionsDisassembleAsMeant(t *testing.T) {
	for want, emit := range map[string]func(*Assembler){
		"mov r9d, dword ptr [r15+8*r12+0xc]":  func(a *Assembler) { a.Op(Load, 4, R9, Indexed(R15, R12, 8, 12)) },
		"mov qword ptr [rsp-0x80], rax":       func(a *Assembler) { a.Op(Store, 8, AX, At(SP, -128)) },
		"mov rcx, qword ptr [r13]":            func(a *Assembler) { a.Op(Load, 8, CX, At(R13, 0)) },
		"lea rdx, ptr [r12+0x1000]":           func(a *Assembler) { a.Op(Lea, 8, DX, At(R12, 4096)) },
		"mov byte ptr [rax], sil":             func(a *Assembler) { a.Op(StoreByte, 1, SI, At(AX, 0)) },
		"mov word ptr [rbp], r8w":             func(a *Assembler) { a.Op(Store, 2, R8, At(BP, 0)) },
		"movsx ebx, dil":                      func(a *Assembler) { a.Op(LoadInt8, 1, BX, R(DI)) },
		"movsxd r10, esi":                     func(a *Assembler) { a.Op(LoadInt32, 8, R10, R(SI)) },
		"sub r11d, ecx; cmp rbx, 0x80":        func(a *Assembler) { a.Arith(Sub, 4, R11, R(CX)); a.ArithConst(Cmp, 8, R(BX), 128) },
		"sar r8, 0x3f; bswap r9d":             func(a *Assembler) { a.Shift(ShiftRightSigned, 8, R8, 63); a.SwapBytes(4, R9) },
		"cqo; idiv r12":                       func(a *Assembler) { a.ExtendSign(8); a.Unary(Divide, 8, R(R12)) },
		"setl sil; movzx esi, sil":            func(a *Assembler) { a.SetIf(Less, SI) },
		"popcnt r8, rcx":                      func(a *Assembler) { a.Op(PopCount, 8, R8, R(CX)) },
		"lock cmpxchg dword ptr [rdx], ebx":   func(a *Assembler) { a.Lock(); a.Op(CompareExchange, 4, BX, At(DX, 0)) },
		"mov r8d, 0x7; mov rax, -0x1":         func(a *Assembler) { a.MoveConst(R8, 7); a.MoveConst(AX, -1) },
		"mov r15, 0x123456789":                func(a *Assembler) { a.MoveConst(R15, 0x123456789) },
		"call 0x5000; jnz 0x800":              func(a *Assembler) { a.CallAddress(0x5000); a.JumpAddress(NotEqual, 0x800) },
		"ret; jmp 0x1000":                     func(a *Assembler) { l := a.Here(); a.Return(); a.JumpIf(Always, l) },
		"jb 0x1007; ret":                      func(a *Assembler) { l := a.NewLabel(); a.JumpIf(Below, l); a.Return(); a.Place(l) },
		"jz 0x1003; ret; pop qword ptr [rbp]": func(a *Assembler) { a.Skip(Equal, a.Return); a.Unary(Pop, 4, At(BP, 0)) },
		"bsr ecx, r9d; sar rax, cl":           func(a *Assembler) { a.Op(HighestBit, 4, CX, R(R9)); a.ShiftByCX(ShiftRightSigned, 8, AX) },
		"vmovdqu ymm9, ymmword ptr [r8+rbx]":  func(a *Assembler) { a.Vector(LoadVector, 32, X0+9, X0, Indexed(R8, BX, 1, 0)) },
	} {
		var a Assembler
		emit(&a)
		if got := disassemble(t, a.Link(0x1000)); got != want {
			t.Errorf("assembled %q, want %q", got, want)
		}
	}
}

// The disassembler knows few VEX instructions, so these are held to the bytes of the processor's manual.
func TestVectorEncodings(t *testing.T) {
	for _, tt := range []struct {
		name, want string
		emit       func(*Assembler)
	}{
		{"vaddsd xmm1, xmm2, xmm3", "c5 eb 58 cb", func(a *Assembler) { a.Scalar(AddScalar, true, 4, X0+1, X0+2, R(X0+3)) }},
		{"vmulss xmm8, xmm15, xmm9", "c4 41 02 59 c1", func(a *Assembler) { a.Scalar(MultiplyScalar, false, 4, X0+8, X15, R(X0+9)) }},
		{"vucomiss xmm0, xmm1", "c5 f8 2e c1", func(a *Assembler) { a.Scalar(CompareScalar, false, 4, X0, X0, R(X0+1)) }},
		{"vmovq xmm2, rax", "c4 e1 f9 6e d0", func(a *Assembler) { a.Vector(MoveToVector, 8, X0+2, X0, R(AX)) }},
		{"shlx ecx, esi, r9d", "c4 e2 31 f7 ce", func(a *Assembler) { a.Vector(ShiftLeftBy, 4, CX, R9, R(SI)) }},
	} {
		var a Assembler
		if tt.emit(&a); fmt.Sprintf("% x", a.Link(0)) != tt.want {
			t.Errorf("%s = % x, want %s", tt.name, a.Link(0), tt.want)
		}
	}
}

func TestVectorsWithoutAVX(t *testing.T) {
	const x1, x9 = X0 + 1, X0 + 9
	for want, emit := range map[string]func(*Assembler){
		"addsd xmm1, xmm9":                                         func(a *Assembler) { a.Scalar(AddScalar, true, 4, x1, x1, R(x9)) },
		"movaps xmm1, xmm9; mulss xmm1, xmm0":                      func(a *Assembler) { a.Scalar(MultiplyScalar, false, 4, x1, x9, R(X0)) },
		"movaps xmm15, xmm1; movaps xmm1, xmm9; subsd xmm1, xmm15": func(a *Assembler) { a.Scalar(SubScalar, true, 4, x1, x9, R(x1)) },
		"movsd qword ptr [rbp+0x8], xmm9":                          func(a *Assembler) { a.Scalar(StoreScalar, true, 4, x9, X0, At(BP, 8)) },
		"movq xmm9, rax":                                           func(a *Assembler) { a.Vector(MoveToVector, 8, x9, X0, R(AX)); a.ZeroUpper() },
		"roundsd xmm1, xmm9, 0x2":                                  func(a *Assembler) { a.Vector(RoundDouble, 4, x1, x9, R(x9)); a.Const8(2) },
	} {
		a := Assembler{Level: V2}
		emit(&a)
		if got := disassemble(t, a.Link(0)); got != want {
			t.Errorf("assembled %q, want %q", got, want)
		}
	}
	for name, emit := range map[string]func(*Assembler){
		"32 bytes":             func(a *Assembler) { a.Vector(LoadVector, 32, x1, X0, At(SI, 0)) },
		"an unaligned operand": func(a *Assembler) { a.Vector(EqualBytes, 4, x1, x1, At(SI, 0)) },
		"FMA":                  func(a *Assembler) { a.Vector(AddProduct, 4, x1, x9, R(X0)) },
		"SSE4.1":               func(a *Assembler) { a.Vector(RoundDouble, 4, x1, x9, R(x9)) },
	} {
		a := Assembler{Level: V1}
		if emit(&a); !a.Lacking {
			t.Errorf("SSE2 is taken to have %s", name)
		}
	}
}
