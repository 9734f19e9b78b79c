package ir

import (
	"slices"
	"strings"
	"testing"

	bc "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

type parts = classtest.Parts

// translate returns the code of a static method, which need not refer to anything that exists.
func translate(t *testing.T, descriptor string, code parts) (*Code, error) {
	t.Helper()
	member := classtest.Member{Flags: classfile.Static, Name: "m", Descriptor: descriptor, Attributes: []classtest.Attribute{classtest.Code(110, 4, code, nil)}}
	f, err := classfile.Parse((&classtest.Class{Major: 49, Name: "C", Super: "S", Methods: []classtest.Member{member}}).Bytes(), classfile.Options{MaxMajor: 61})
	if err != nil {
		t.Fatal(err)
	}
	space, err := class.NewSpace(1 << 30)
	if err != nil {
		t.Fatal(err)
	}
	return Translate(&class.Method{Method: &f.Methods[0], Version: &class.Version{File: f}, Class: &class.Class{Name: f.Name, File: f, Loader: &class.Loader{}}}, space, Hooks{})
}

func TestReferencesDuringACall(t *testing.T) {
	call := parts{bc.Invokestatic, classtest.Ref("C f ()V"), bc.Return}
	for _, tt := range []struct {
		name, descriptor string
		code             parts
		want             []int // operands start at register 4
	}{
		{"a local that is never read again stays", "([I)V", parts{call}, []int{0}},
		{"a long parameter takes one register", "(J[I)V", parts{call}, []int{1}},
		{"an overwritten local goes", "([I)V", parts{bc.Iconst0, bc.Istore0, call}, nil},
		{"the second half of a long overwrites too", "(I[I)V", parts{bc.Lconst0, bc.Lstore0, call}, nil},
		{"a local that is set on one path only is none", "([I)V", parts{bc.Aload0, bc.Ifnull, classtest.U2(5), bc.Aload0, bc.Astore1, call}, []int{0}},
		{"an operand outlives the local that it came from", "([I)V", parts{bc.Aload0, bc.Iconst0, bc.Istore0, call}, []int{4}},
		{"a consumed operand is none", "()V", parts{bc.Iconst1, bc.Newarray, 10, bc.Invokestatic, classtest.Ref("C f ([I)V"), bc.Return}, nil},
		{"a later trip of a loop may clear a local", "([I)V",
			parts{bc.Invokestatic, classtest.Ref("C f ()V"), bc.Iconst0, bc.Istore0, bc.Goto, classtest.U2(0x10000 - 5)}, nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			code, err := translate(t, tt.descriptor, tt.code)
			if err != nil {
				t.Fatal(err)
			}
			call := slices.IndexFunc(code.Instrs, func(i Instr) bool { return i.Op == Profile }) - 1
			if got := slices.Collect(code.References(call, true)); !slices.Equal(got, tt.want) {
				t.Errorf("references in %v, want %v", got, tt.want)
			}
		})
	}
}

func TestLoadsAndStoresCostNothing(t *testing.T) {
	// for (int i = 0; i < n; i++) n = n + i * 3; return n;
	code, err := translate(t, "(I)I", parts{
		bc.Iconst0, bc.Istore1, bc.Iload1, bc.Iload0, bc.IfIcmpge, classtest.U2(15),
		bc.Iload0, bc.Iload1, bc.Iconst3, bc.Imul, bc.Iadd, bc.Istore0, bc.Iinc, 1, 1, bc.Goto, classtest.U2(0x10000 - 14), bc.Iload0, bc.Ireturn,
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []Op
	for _, i := range code.Instrs {
		got = append(got, i.Op)
	}
	if want := []Op{Const, IfLe, MulIK, AddI, AddIK, Loop, Return}; !slices.Equal(got, want) {
		t.Errorf("operations %v, want %v", got, want)
	}
}

func TestUntranslatableCodeIsAnError(t *testing.T) {
	for want, code := range map[string]parts{
		"runs past its end":      {bc.Nop},
		"outside any subroutine": {bc.Ret, 0},
	} {
		if _, err := translate(t, "()V", code); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestReferencesUnderManyOperands(t *testing.T) {
	call := parts{bc.Invokestatic, classtest.Ref("C f ()V")}
	code := parts{bc.Aload0, bc.Aload1}
	for range 100 {
		code = append(code, bc.Iconst0)
	}
	code = append(code, call, bc.Iconst0, bc.Istore0, call) // which moves the lowest operand to its own register
	for range 101 {
		code = append(code, bc.Pop)
	}
	translated, err := translate(t, "([I[I)V", append(code, bc.Iconst0, bc.Istore1, call, bc.Return))
	if err != nil {
		t.Fatal(err)
	}
	var got [][]int
	for i := range translated.Instrs {
		if translated.IsCall(i) {
			got = append(got, slices.Collect(translated.References(i, true)))
		}
	}
	if want := [][]int{{0, 1}, {1, 4}, {4}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("references in %v, want %v", got, want)
	}
}
