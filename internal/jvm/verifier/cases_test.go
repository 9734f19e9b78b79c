package verifier

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	b "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

type (
	code = classtest.Parts
	u2   = classtest.U2
)

// A method is that of a class Made. By default it is static void run(int), with four slots of each kind.
type method struct {
	name, descriptor, super string
	maxLocals               int
	code                    code
	handlers                []code
	stackMap                code
}

func (m method) class(major uint16) []byte {
	var attributes []classtest.Attribute
	if m.stackMap != nil {
		attributes = append(attributes, classtest.Attribute{Name: "StackMapTable", Body: m.stackMap})
	}
	member := classtest.Member{
		Name: cmp.Or(m.name, "run"), Descriptor: cmp.Or(m.descriptor, "(I)V"),
		Attributes: []classtest.Attribute{classtest.Code(4, cmp.Or(m.maxLocals, 4), m.code, m.handlers, attributes...)},
	}
	if m.name == "" {
		member.Flags = classfile.Static
	}
	c := classtest.Class{
		Major: major, Flags: classfile.Super, Name: "Made", Super: cmp.Or(m.super, "java/lang/Object"),
		Fields: []classtest.Member{{Name: "own", Descriptor: "I"}}, Methods: []classtest.Member{member},
	}
	return c.Bytes()
}

func run(parts ...any) method { return method{code: parts} }

func typed(descriptor string, parts ...any) method {
	return method{descriptor: descriptor, code: parts}
}

func constructor(parts ...any) method { return method{name: "<init>", code: parts} }

func catchAll(start, end, target int) []code { return []code{{u2(start), u2(end), u2(target), u2(0)}} }

var (
	newObject  = code{b.New, classtest.ClassRef("java/lang/Object")}
	initObject = code{b.Invokespecial, classtest.Ref("java/lang/Object <init> ()V")}
	callClone  = code{b.Invokevirtual, classtest.Ref("java/lang/Object clone ()Ljava/lang/Object;")}

	// Local 1 is an int, a float and a pointer at three calls of a subroutine that calls another.
	finallyInFinally = method{maxLocals: 6, handlers: catchAll(0, 14, 15), code: code{
		b.Iconst0, b.Istore1, b.Jsr, u2(19), b.Iload1, b.I2f, b.Fstore1, b.Jsr, u2(13), b.Fload1, b.Pop, b.Nop, b.Return,
		b.Astore1, b.Jsr, u2(5), b.Aload1, b.Athrow, // at 15
		b.Astore2, b.Iload0, b.Ifeq, u2(9), b.Jsr, u2(8), b.Lload, 4, b.Pop2, b.Ret, 2, // at 21
		b.Astore3, b.Lconst1, b.Lstore, 4, b.Ret, 3, // at 34
	}}
)

// Each case gives the end of the verdict in an old class and in a new one; "" leaves that version out.
var cases = []struct {
	name     string
	method   method
	old, new string
}{
	{"underflow", run(b.Iconst0, b.Iadd), "Unable to pop operand off an empty stack", "Operand stack underflow"},
	{"overflow", run(b.Lconst0, b.Dup2, b.Dup2, b.Return), "Stack size too large", "Operand stack overflow"},
	{"float as int", run(b.Fconst0, b.Ineg, b.Return), "Expecting to find integer on stack", badOperand},
	{"int as pointer", run(b.Aload0, b.Return), "Register 0 contains wrong type", "Bad local variable type"},
	{"unset local", run(b.Iload1, b.Return), "uninitialized register 1", "Bad local variable type"},
	{"local out of range", run(b.Lconst0, b.Lstore3, b.Return), "Illegal local variable number", "Local variable table overflow"},
	{"long half overwritten", run(b.Lconst0, b.Lstore0, b.Iconst0, b.Istore1, b.Lload0, b.Return), "contains wrong type", "Bad local variable type"},
	{"long split by pop", run(b.Lconst0, b.Pop, b.Return), "split long or double on the stack", badOperand},
	{"long split by dup_x1", run(b.Lconst0, b.Iconst0, b.DupX1, b.Return), "split long or double on the stack", badOperand},
	{"long under dup_x2", run(b.Lconst0, b.Iconst0, b.DupX2, b.Pop, b.Lneg, b.Return), "ok", "ok"},
	{"wrong array", typed("([I)V", b.Aload0, b.Iconst0, b.Aaload, b.Return), "array of objects or arrays on stack", "in aaload"},
	{"row of a matrix", typed("([[Z)I", b.Aload0, b.Iconst0, b.Aaload, b.Iconst0, b.Baload, b.Ireturn), "ok", "ok"},
	{"ints as longs", typed("([I)[J", b.Aload0, b.Areturn), wrongReturn, "Bad return type"},
	{"ints as objects", typed("([I)[Ljava/lang/Object;", b.Aload0, b.Areturn), wrongReturn, "Bad return type"},
	{"matrix as cloneables", typed("([[I)[Ljava/lang/Cloneable;", b.Aload0, b.Areturn), "ok", "ok"},
	{"array as any interface", typed("([LMade;)Ljava/util/List;", b.Aload0, b.Areturn), wrongReturn, "Bad return type"},
	{"object as any interface", typed("(LAbsent;)Ljava/util/List;", b.Aload0, b.Areturn), "ok", "ok"},
	{"same name loads nothing", typed("(LAbsent;)LAbsent;", b.Aload0, b.Areturn), "ok", "ok"},
	{"subclass must be loaded", typed("(LAbsent;)Ljava/lang/Number;", b.Aload0, b.Areturn), "NoClassDefFoundError: Absent", "NoClassDefFoundError: Absent"},
	{"throws a string", typed("(Ljava/lang/String;)V", b.Aload0, b.Athrow), "Can only throw Throwable objects", badOperand},
	{"falls off the end", run(b.Nop), "Falling off the end of the code", "Control flow falls through code end"},
	{"jump into an operand", run(b.Goto, u2(1)), "Illegal target of jump or branch", "at branch target 1"},
	{"bad operand in dead code", run(b.Return, b.Iload, 9), "Illegal local variable number", "Expecting a stack map frame"},
	{"depths differ", run(b.Iload0, b.Ifeq, u2(4), b.Iconst0, b.Return), "Inconsistent stack height 1 != 0", "at branch target 5"},
	{"unconstructed", run(newObject, callClone, b.Return), "Expecting to find object/array on stack", badOperand},
	{"constructed twice", run(newObject, b.Dup, initObject, initObject, b.Return), "unitialized object on stack", "when invoking <init>"},
	{"another class's constructor", run(b.New, classtest.ClassRef("Made"), initObject, b.Return), "wrong initialization method", "Call to wrong <init> method"},
	{"no super call", constructor(b.Return), "must call super() or this()", "before return"},
	{"own field before super", constructor(b.Aload0, b.Iload1, b.Putfield, classtest.Ref("Made own I"), b.Aload0, initObject, b.Return), "ok", "ok"},
	{"other field before super", constructor(b.Aload0, b.Iload1, b.Putfield, classtest.Ref("Made other I"), b.Return), "getting or setting field", "in putfield"},
	{"protected, of a stranger", typed("(Ljava/lang/String;)V", b.Aload0, callClone, b.Return), "Bad access to protected data", "data in invokevirtual"},
	{"protected, of this class", typed("(LMade;)V", b.Aload0, callClone, b.Return), "ok", "ok"},
	{"an array's clone", typed("([I)V", b.Aload0, callClone, b.Return), "ok", "ok"},
	{
		"protected constructor",
		method{super: "java/lang/ClassLoader", code: code{
			b.New, classtest.ClassRef("java/lang/ClassLoader"), b.Invokespecial, classtest.Ref("java/lang/ClassLoader <init> ()V"), b.Return,
		}},
		"Bad access to protected data", "Bad access to protected <init> method",
	},
	{
		"handler sees a local change",
		method{handlers: catchAll(0, 3, 3), code: code{b.Fconst0, b.Fstore0, b.Return, b.Iload0, b.Return}, stackMap: code{u2(1), 67, 7, classtest.ClassRef("java/lang/Object")}},
		"Register 0 contains wrong type", "at exception handler 3",
	},
	{
		"handler misses the last store",
		method{handlers: catchAll(0, 2, 3), code: code{b.Fconst0, b.Fstore0, b.Return, b.Iload0, b.Return}, stackMap: code{u2(1), 67, 7, classtest.ClassRef("java/lang/Object")}},
		"ok", "ok",
	},
	{
		"failed super call caught",
		method{name: "<init>", handlers: catchAll(0, 4, 5), code: code{b.Aload0, initObject, b.Return, b.Return}, stackMap: code{u2(1), 255, u2(5), u2(0), u2(1), 0}},
		"must call super() or this()", "at exception handler 5",
	},
	{"stack map lies", method{code: code{b.Nop, b.Return}, stackMap: code{u2(1), 252, u2(1), 2}}, "ok", "Instruction type does not match stack map"},
	{"stack map drops too much", method{code: code{b.Nop, b.Return}, stackMap: code{u2(1), 249, u2(1)}}, "ok", "in method 'void Made.run(int)'"},
	{
		"handler without a stack map",
		method{handlers: catchAll(0, 3, 3), code: code{b.Iconst0, b.Pop, b.Return, b.Athrow}}, "ok", "at branch target 3",
	},

	{"nested subroutines", finallyInFinally, "ok", ""},
	{"jsr is obsolete", run(b.Jsr, u2(4), b.Return, b.Astore1, b.Ret, 1), "ok", "Bad instruction: a8"},
	{"subroutine changes a type", run(b.Jsr, u2(5), b.Iload0, b.Return, b.Astore1, b.Fconst0, b.Fstore0, b.Ret, 1), "Register 0 contains wrong type", ""},
	{
		"subroutine spoils half a long",
		run(b.Lconst0, b.Lstore0, b.Jsr, u2(5), b.Lload0, b.Return, b.Astore1, b.Ret, 1), "Register pair 0/1 contains wrong type", "",
	},
	{"subroutine never returns", run(b.Jsr, u2(3), b.Pop, b.Return), "ok", ""},
	{"subroutine left by a jump", run(b.Jsr, u2(3), b.Pop, b.Goto, u2(-4)), "ok", ""},
	{"subroutine recurs", run(b.Jsr, u2(4), b.Return, b.Astore1, b.Jsr, u2(-1), b.Ret, 1), "Recursive call to jsr entry", ""},
	{"returns twice", run(b.Jsr, u2(5), b.Ret, 1, b.Astore1, b.Ret, 1), "Illegal return from subroutine", ""},
	{"ret of an int", run(b.Ret, 0), "Register 0 contains wrong type", ""},
	{"address as a pointer", run(b.Jsr, u2(3), b.Astore1, b.Aload1, b.Return), "Cannot load return address from register 1", ""},
}

func TestVerdicts(t *testing.T) {
	l := newLibrary(t)
	var classes [][]byte
	var names, verdicts []string
	for _, tt := range cases {
		either := tt.method.class(classfile.Java6) // passes if either algorithm is content
		classes, names, verdicts = append(classes, either), append(names, tt.name), append(verdicts, classtest.Verdict(l.verify(either)))
		for major, want := range map[uint16]string{classfile.Java5: tt.old, classfile.Java8: tt.new} {
			if want == "" {
				continue
			}
			data := tt.method.class(major)
			got := classtest.Verdict(l.verify(data))
			if !strings.HasSuffix(got, want) {
				t.Errorf("%s, version %d: %s, want ...%s", tt.name, major, got, want)
			}
			classes, names, verdicts = append(classes, data), append(names, tt.name), append(verdicts, got)
		}
	}
	for i, want := range classtest.Judge(t, classes) {
		if errorClass(verdicts[i]) != errorClass(want) {
			t.Errorf("%s, version %d: %s\nHotSpot: %s", names[i], classes[i][7], verdicts[i], want)
		}
	}
}

func errorClass(verdict string) string {
	class, _, _ := strings.Cut(verdict, ":")
	return class
}

func TestErrorGivesPlaceAndReason(t *testing.T) {
	const want = "java.lang.VerifyError: Bad type on operand stack\nException Details:\n  Location:\n" +
		"    Made.run(I)V @1: ineg\n  Reason:\n    Type float (current frame, stack[0]) is not assignable to integer\n" +
		"  Current Frame:\n    bci: @1\n    flags: { }\n    locals: { integer }\n    stack: { float }\n" +
		"  Bytecode:\n    0000000: 0b74                                   \n"
	if err := newLibrary(t).verify(run(b.Fconst0, b.Ineg).class(classfile.Java8)); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

// HotSpot accepts this method. The collector could not tell whether its operand is a root.
func TestOperandCannotBecomeTop(t *testing.T) {
	m := run(b.Iload0, b.Dup, b.Ifeq, u2(5), b.Pop, b.AconstNull, b.Return)
	m.stackMap = code{u2(1), oneItemFrame + 7, 0}
	if got := classtest.Verdict(newLibrary(t).verify(m.class(classfile.Java8))); !strings.HasSuffix(got, "at branch target 7") {
		t.Errorf("got %s", got)
	}
}

func TestHugeFramesAreRefused(t *testing.T) {
	blocks := slices.Repeat(code{b.Goto, u2(3)}, 1000)
	m := method{maxLocals: 65535, code: code{b.Iconst0, b.Wide, b.Istore, u2(65534), blocks, b.Return}}
	if got := classtest.Verdict(newLibrary(t).verify(m.class(classfile.Java5))); !strings.HasSuffix(got, "too complex to verify") {
		t.Errorf("got %s", got)
	}
}

// FuzzVerify feeds damaged classes to everything that reads one. Nothing may panic or hang.
func FuzzVerify(f *testing.F) {
	for _, tt := range cases {
		f.Add(tt.method.class(classfile.Java5))
		f.Add(tt.method.class(classfile.Java8))
	}
	l := newLibrary(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := l.define(data)
		if err != nil {
			return
		}
		switch err := Verify(c.file, c).(type) {
		case nil, *classfile.Error, missingClass:
		default:
			t.Errorf("error of type %T: %v", err, err)
		}
		for i, m := range c.file.Methods {
			for bci := range min(len(m.Code.Bytes), 50) {
				b.NullMessage(c.file, &c.file.Methods[i], bci)
			}
		}
	})
}
