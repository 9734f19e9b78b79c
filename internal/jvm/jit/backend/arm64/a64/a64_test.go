package a64

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

func decode(t *testing.T, emit func(*Assembler)) (instructions []arm64asm.Inst) {
	t.Helper()
	var a Assembler
	emit(&a)
	for code := range slices.Chunk(a.Link(0x1ffc), InstructionSize) {
		inst, err := arm64asm.Decode(code)
		if err != nil {
			t.Fatalf("% x: %v", code, err)
		}
		instructions = append(instructions, inst)
	}
	return instructions
}

func expect(t *testing.T, want string, emit func(*Assembler)) {
	t.Helper()
	var lines []string
	for _, inst := range decode(t, emit) {
		lines = append(lines, strings.TrimSpace(arm64asm.GNUSyntax(inst)))
	}
	if got := strings.Join(lines, "; "); got != want {
		t.Errorf("assembled %q, want %q", got, want)
	}
}

func TestFamiliesDisassembleAsMeant(t *testing.T) {
	for name, op := range map[string]Op{
		"add": Add, "sub": Sub, "subs": SubFlags, "and": And, "orr": Or, "eor": Xor, "ands": AndFlags, "bic": AndNot,
		"lsl": ShiftLeft, "lsr": ShiftRight, "asr": ShiftRightSigned, "ror": RotateRight, "mul": Multiply, "sdiv": Divide,
	} {
		expect(t, fmt.Sprintf("%s w1, w2, w30; %[1]s x1, x2, x30", name), func(a *Assembler) { a.Op(op, 4, 1, 2, 30); a.Op(op, 8, 1, 2, 30) })
		if op != AndNot && op != Multiply && op != Divide {
			seven := map[bool]string{true: "7", false: "0x7"}[op >= ShiftLeft && op <= RotateRight]
			expect(t, fmt.Sprintf("%s w1, w2, #%s; %[1]s x1, x2, #%[2]s", name, seven), func(a *Assembler) { a.OpConst(op, 4, 1, 2, 7); a.OpConst(op, 8, 1, 2, 7) })
		}
	}
	for name, op := range map[string]Op{"rbit": ReverseBits, "rev": ReverseBytes, "clz": LeadingZeros} {
		expect(t, fmt.Sprintf("%s w1, w2; %[1]s x1, x2", name), func(a *Assembler) { a.Unary(op, 4, 1, 2); a.Unary(op, 8, 1, 2) })
	}
	for name, op := range map[string]Op{"csel": Either, "csinc": OrIncrement, "csneg": OrNegate} {
		expect(t, name+" x1, x2, x3, gt", func(a *Assembler) { a.Select(op, Greater, 8, 1, 2, 3) })
	}
	for name, op := range map[string]Float{"fadd": AddFloat, "fsub": SubFloat, "fmul": MultiplyFloat, "fdiv": DivideFloat, "fmin": MinFloat, "fmax": MaxFloat} {
		expect(t, fmt.Sprintf("%s s1, s2, s31; %[1]s d1, d2, d31", name), func(a *Assembler) { a.Float(op, 4, 1, 2, 31); a.Float(op, 8, 1, 2, 31) })
	}
	for name, op := range map[string]Float{
		"fmov": CopyFloat, "fabs": AbsFloat, "fneg": NegateFloat, "fsqrt": SquareRoot, "frintz": Truncate, "frintn": Nearest, "frintm": Floor, "frintp": Ceiling,
	} {
		expect(t, fmt.Sprintf("%s s1, s2; %[1]s d1, d2", name), func(a *Assembler) { a.Float(op, 4, 1, 2, 0); a.Float(op, 8, 1, 2, 0) })
	}
	for name, op := range map[string]Vector{
		"add": AddLanes, "sub": SubLanes, "mul": MultiplyLanes, "smin": MinLanes, "smax": MaxLanes,
		"cmeq": EqualLanes, "cmgt": GreaterLanes, "cmge": AtLeastLanes, "ushl": ShiftLanes, "sshl": ShiftSignedLanes,
	} {
		expect(t, name+" v1.8h, v2.8h, v3.8h", func(a *Assembler) { a.Lanes(op, 2, 1, 2, 3) })
	}
	for name, op := range map[string]Vector{"and": AndLanes, "orr": OrLanes, "eor": XorLanes, "bsl": ChooseLanes} {
		expect(t, name+" v1.16b, v2.16b, v3.16b", func(a *Assembler) { a.Lanes(op, 1, 1, 2, 3) })
	}
	for name, op := range map[string]Vector{
		"neg": NegateLanes, "abs": AbsLanes, "clz": LeadingZerosOfLanes, "mvn": NotLanes, "cnt": CountBits, "rev32": ReverseFours, "rev64": ReverseEights,
	} {
		expect(t, name+" v1.16b, v2.16b", func(a *Assembler) { a.Lanes(op, 1, 1, 2, 0) })
	}
	for name, op := range map[string]Vector{
		"fadd": AddFloats, "fsub": SubFloats, "fmul": MultiplyFloats, "fdiv": DivideFloats, "fmin": MinFloats, "fmax": MaxFloats,
		"fcmgt": GreaterFloats, "fcmge": AtLeastFloats, "fmla": AddProducts,
	} {
		expect(t, fmt.Sprintf("%s v1.4s, v2.4s, v3.4s; %[1]s v1.2d, v2.2d, v3.2d", name), func(a *Assembler) { a.Lanes(op, 1, 1, 2, 3); a.Lanes(op, 2, 1, 2, 3) })
	}
	for name, op := range map[string]Vector{
		"fneg": NegateFloats, "fabs": AbsFloats, "fsqrt": RootFloats, "frintn": NearestFloats, "frintm": FloorFloats, "frintp": CeilingFloats,
		"scvtf": FromIntegers, "fcvtzs": ToIntegers,
	} {
		expect(t, name+" v1.2d, v2.2d", func(a *Assembler) { a.Lanes(op, 2, 1, 2, 0) })
	}
	for c, name := range strings.Fields("eq ne cs cc mi pl vs vc hi ls ge lt gt le") {
		expect(t, "b."+name+" .+0x0; cset w3, "+name, func(a *Assembler) { a.JumpIf(Cond(c), a.Here()); a.SetIf(Cond(c), 3) })
	}
}

func TestInstructionsDisassembleAsMeant(t *testing.T) {
	for want, emit := range map[string]func(*Assembler){
		"add x27, x20, x3, lsl #3":       func(a *Assembler) { a.AddScaled(27, 20, 3, 8) },
		"add x1, x2, x3, lsr #32":        func(a *Assembler) { a.AddHigh(1, 2, 3) },
		"msub w1, w3, w4, w2":            func(a *Assembler) { a.SubProduct(4, 1, 2, 3, 4) },
		"smulh x1, x2, x3":               func(a *Assembler) { a.Op(MultiplyHigh, 8, 1, 2, 3) },
		"mov w1, w2":                     func(a *Assembler) { a.Move(4, 1, 2); a.Move(8, 3, 3) },
		"sxtb w1, w2; uxth w1, w2":       func(a *Assembler) { a.Extend(true, 1, 4, 1, 2); a.Extend(false, 2, 4, 1, 2) },
		"sxtw x1, w2":                    func(a *Assembler) { a.Extend(true, 4, 8, 1, 2) },
		"cmp x1, x2; cmn w1, #0x5":       func(a *Assembler) { a.Compare(8, 1, 2); a.CompareConst(4, 1, 1<<32-5) },
		"sub x1, x2, #0x3, lsl #12":      func(a *Assembler) { a.OpConst(Add, 8, 1, 2, -0x3000) },
		"mov w15, #0x1001; cmp x1, x15":  func(a *Assembler) { a.CompareConst(8, 1, 0x1001) },
		"mov w15, #0x5; and w1, w2, w15": func(a *Assembler) { a.OpConst(And, 4, 1, 2, 5) },

		"ldr w1, [x2,#16380]; ldrb w1, [x2,#1]": func(a *Assembler) { a.Load(4, 1, At(2, 16380)); a.Load(1, 1, At(2, 1)) },
		"stur x30, [x19,#-24]":                  func(a *Assembler) { a.Store(8, Link, At(19, -24)) },
		"mov w15, #0x4000; ldr w1, [x2,x15]":    func(a *Assembler) { a.Load(4, 1, At(2, 16384)) },
		"ldr x1, [x2,x3,lsl #3]":                func(a *Assembler) { a.Load(8, 1, Scaled(2, 3)) },
		"strh w1, [x2],#2; ldr w1, [x2,#-4]!":   func(a *Assembler) { a.Store(2, 1, Stepping(2, 2)); a.Load(4, 1, Stepping(2, -4)) },
		"ldrsh w1, [x2]; ldrsw x1, [x2]":        func(a *Assembler) { a.Access(LoadSigned, 2, 1, At(2, 0)); a.Access(LoadSignedWide, 4, 1, At(2, 0)) },
		"str s17, [x2,#4]; ldr q1, [x2,#32]":    func(a *Assembler) { a.Access(StoreVector, 4, 17, At(2, 4)); a.Access(LoadVector, 16, 1, At(2, 32)) },
		"stp x0, x1, [sp,#-48]":                 func(a *Assembler) { a.Pair(Store, 0, 1, SP, -48) },
		"ldp d30, d31, [x17,#240]":              func(a *Assembler) { a.Pair(LoadVector, 30, 31, 17, 240) },
		"ldarb w1, [x2]; stlr x1, [x2]":         func(a *Assembler) { a.Ordered(LoadAcquire, 1, 1, 2); a.Ordered(StoreRelease, 8, 1, 2) },
		"ldaxr w1, [x2]; stlxr w3, x1, [x2]":    func(a *Assembler) { a.Ordered(LoadExclusive, 4, 1, 2); a.Atomic(StoreExclusive, 8, 3, 1, 2) },
		"dmb ishld; dmb ishst; dmb ish; yield":  func(a *Assembler) { a.Fence(AfterLoads); a.Fence(BetweenStores); a.Fence(Full); a.Yield() },

		"fcmp d1, d2":                            func(a *Assembler) { a.Float(CompareFloat, 8, 0, 1, 2) },
		"fcvt d1, s2; fcvt s1, d2":               func(a *Assembler) { a.Float(ToDouble, 4, 1, 2, 0); a.Float(ToSingle, 8, 1, 2, 0) },
		"scvtf s1, x2; fcvtzs w1, d2":            func(a *Assembler) { a.Convert(FromInteger, 4, 8, 1, 2); a.Convert(ToInteger, 8, 4, 1, 2) },
		"fmov d1, xzr; fmov w1, s2":              func(a *Assembler) { a.Convert(FromBits, 8, 8, 1, Zero); a.Convert(ToBits, 4, 4, 1, 2) },
		"fmadd s1, s3, s4, s2":                   func(a *Assembler) { a.Fused(PlusProduct, 4, 1, 2, 3, 4) },
		"fmsub d1, d3, d4, d2":                   func(a *Assembler) { a.Fused(MinusProduct, 8, 1, 2, 3, 4) },
		"addv b1, v2.16b":                        func(a *Assembler) { a.Lanes(SumLanes, 1, 1, 2, 0) },
		"cmlt v1.4s, v2.4s, #0":                  func(a *Assembler) { a.Lanes(NegativeLanes, 4, 1, 2, 0) },
		"shrn v1.8b, v2.8h, #4":                  func(a *Assembler) { a.Lanes(NarrowToNibbles, 1, 1, 2, 0) },
		"uxtl2 v1.8h, v2.16b":                    func(a *Assembler) { a.Widen(false, true, 1, 1, 2) },
		"sxtl v1.2d, v2.2s":                      func(a *Assembler) { a.Widen(true, false, 4, 1, 2) },
		"smull v1.2d, v2.2s, v3.2s":              func(a *Assembler) { a.Lanes(MultiplyWide, 4, 1, 2, 3) },
		"xtn v1.4h, v2.4s; sqxtn v1.2s, v2.2d":   func(a *Assembler) { a.Lanes(NarrowLanes, 2, 1, 2, 0); a.Lanes(SaturateLanes, 4, 1, 2, 0) },
		"uaddlp v1.8h, v2.16b":                   func(a *Assembler) { a.Lanes(AddPairs, 1, 1, 2, 0) },
		"fcvtl v1.2d, v2.2s; fcvtn v1.2s, v2.2d": func(a *Assembler) { a.Lanes(ToDoubles, 1, 1, 2, 0); a.Lanes(ToSingles, 1, 1, 2, 0) },
		"mov v1.s[3], w2; mov v1.b[15], w2":      func(a *Assembler) { a.Insert(4, 1, 3, 2); a.Insert(1, 1, 15, 2) },
		"ext v1.16b, v2.16b, v2.16b, #8":         func(a *Assembler) { a.RotateBytes(1, 2, 8) },
		"ld1 {v1.8h}, [x2],#16":                  func(a *Assembler) { a.NextElements(LoadVector, 16, 2, 1, 2) },
		"dup v1.8h, w2; dup v1.2d, x2":           func(a *Assembler) { a.Broadcast(2, 1, 2); a.Broadcast(8, 1, 2) },
		"ld1 {v1.2s}, [x2]":                      func(a *Assembler) { a.Elements(LoadVector, 8, 4, 1, 2) },
		"st1 {v1.2d, v2.2d}, [x2]":               func(a *Assembler) { a.Elements(StoreVector, 32, 8, 1, 2) },

		"b.eq .+0x8; ret":                                             func(a *Assembler) { a.Skip(Equal, a.Return) },
		"cbnz x1, .+0x8; bl .+0x4":                                    func(a *Assembler) { l := a.NewLabel(); a.JumpIfZero(NotEqual, 8, 1, l); a.CallLabel(l); a.Place(l) },
		"adr x1, .+0x8; b .+0x4":                                      func(a *Assembler) { l := a.NewLabel(); a.Address(1, l); a.JumpIf(Always, l); a.Place(l) },
		"br x1; cbz w1, .+0xfffffffffffffffc; nop; nop":               func(a *Assembler) { l := a.Here(); a.JumpTo(1); a.JumpIfZero(Equal, 4, 1, l); a.Align(16) },
		"adrp x15, .+0x3fffe000; add x15, x15, #0xabc; blr x15":       func(a *Assembler) { a.CallAddress(0x3ffffabc) },
		"adrp x15, .+0xfffffffffffff000; add x15, x15, #0x10; br x15": func(a *Assembler) { a.JumpAddress(0x10) },
	} {
		expect(t, want, emit)
	}
}

// The disassembler knows only ARMv8.0, so these are held to the words that GNU as makes.
func TestAtomicEncodings(t *testing.T) {
	for op, want := range map[Ordered][2]uint32{
		CompareAndSwap: {0x88e1fc62, 0xc8e1fc62}, Swap: {0xb8e18062, 0xf8e18062}, FetchAdd: {0xb8e10062, 0xf8e10062}, FetchClear: {0xb8e11062, 0xf8e11062},
	} {
		for i, size := range [...]Size{4, 8} {
			var a Assembler
			if a.Atomic(op, size, 1, 2, 3); binary.LittleEndian.Uint32(a.Code) != want[i] {
				t.Errorf("assembled % x, want %#x", a.Code, want[i])
			}
		}
	}
}

// TestEveryPatternTakesOneInstruction goes through all the constants that a logical instruction can hold.
func TestEveryPatternTakesOneInstruction(t *testing.T) {
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			for rotation := range period {
				k := bits.RotateLeft64((1<<ones-1)*(^uint64(0)/(1<<period-1)), rotation)
				expect(t, fmt.Sprintf("eor x1, x2, #%#x", k), func(a *Assembler) { a.OpConst(Xor, 8, 1, 2, int64(k)) })
				if period <= 32 {
					expect(t, fmt.Sprintf("eor w1, w2, #%#x", uint32(k)), func(a *Assembler) { a.OpConst(Xor, 4, 1, 2, int64(k)) })
				}
			}
		}
	}
}

func TestConstantsAreBuiltExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var k, got uint64
		for range 4 {
			k = k<<16 | [...]uint64{0, 0, 0xffff, 0xffff, 0xff00, random.Uint64N(1 << 16)}[random.IntN(6)]
		}
		for _, inst := range decode(t, func(a *Assembler) { a.MoveConst(1, int64(k)) }) {
			var part, shift uint64
			text := arm64asm.GNUSyntax(inst)
			_, _ = fmt.Sscanf(text[strings.Index(text, "#"):], "#%v, lsl #%d", &part, &shift) // the shift may be missing
			if inst.Op == arm64asm.MOVK {
				got = got&^(0xffff<<shift) | part<<shift
			} else if got = part << shift; inst.Op == arm64asm.MOVN {
				got = ^got
			}
			if inst.Args[0].String() == "W1" {
				got = uint64(uint32(got))
			}
		}
		if got != k {
			t.Fatalf("%#x is built as %#x", k, got)
		}
	}
}
