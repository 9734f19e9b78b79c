package jittest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	bc "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
)

// Shuffles returns a class file with a main method, in bytecode that no compiler
// writes: every way of copying and swapping operands, locals that change their
// type, and subroutines, with allocations in between to move what is on the stack.
func Shuffles(name string, seed uint64) []byte {
	const methods, oldestWithoutMaps = 12, 49
	c := &classtest.Class{Major: oldestWithoutMaps, Flags: classfile.Public, Name: name, Super: "java/lang/Object"}
	random := rand.New(rand.NewPCG(seed, 1))
	var main classtest.Parts
	for m := range methods {
		s, method := &shuffler{Rand: random, locals: [shuffledLocals]class.Kind{class.Int}}, fmt.Sprint("m", m)
		c.Methods = append(c.Methods, staticMethod(method, "(I)J", s.method()))
		// Prints the sum of the method's results for 1500 down to 1.
		main = append(main, bc.Getstatic, classtest.Ref("java/lang/System out Ljava/io/PrintStream;"), bc.Lconst0, bc.Sipush, classtest.U2(1500), bc.Istore0,
			bc.Iload0, bc.Invokestatic, classtest.Ref(name+" "+method+" (I)J"), bc.Ladd, bc.Iinc, 0, 0xff, bc.Iload0, bc.Ifgt, classtest.U2(0x10000-9),
			bc.Invokevirtual, classtest.Ref("java/io/PrintStream println (J)V"))
	}
	c.Methods = append(c.Methods, staticMethod("main", "([Ljava/lang/String;)V", append(main, bc.Return)))
	return c.Bytes()
}

const (
	shuffledLocals = 6
	sumLocal       = shuffledLocals // a long
	returnLocal    = sumLocal + 2
	deepestStack   = 10
)

func staticMethod(name, descriptor string, code classtest.Parts) classtest.Member {
	return classtest.Member{
		Flags: classfile.Public | classfile.Static, Name: name, Descriptor: descriptor,
		Attributes: []classtest.Attribute{classtest.Code(2*deepestStack+12, returnLocal+1, code, nil)},
	}
}

// A shuffler follows the kinds of operands and locals. A reference is an int[],
// which stands for its length.
type shuffler struct {
	*rand.Rand
	code   classtest.Parts
	stack  []class.Kind
	locals [shuffledLocals]class.Kind
}

func (s *shuffler) emit(parts ...any) { s.code = append(s.code, parts...) }

func (s *shuffler) method() classtest.Parts {
	s.emit(bc.Iload0, bc.I2l, bc.Lstore, sumLocal)
	for range 120 {
		switch choice := s.IntN(10); {
		case len(s.stack) >= deepestStack || choice == 0 && len(s.stack) > 0:
			s.consume()
		case choice <= 2 || len(s.stack) == 0:
			s.push()
		case choice <= 4:
			s.store()
		case choice == 5 && s.IntN(2) == 0: // a branch, with the operands still there
			s.emit(bc.Lload, sumLocal, bc.L2i, bc.Iconst1, bc.Iand, bc.Ifeq, classtest.U2(9), bc.Lload, sumLocal, bc.Lconst1, bc.Ladd, bc.Lstore, sumLocal)
		case choice == 5: // a subroutine that negates the sum
			s.emit(bc.Jsr, classtest.U2(6), bc.Goto, classtest.U2(12), bc.Astore, returnLocal, bc.Lload, sumLocal, bc.Lneg, bc.Lstore, sumLocal, bc.Ret, returnLocal)
		default:
			s.shuffle()
		}
	}
	for len(s.stack) > 0 {
		s.consume()
	}
	return append(s.code, bc.Lload, sumLocal, bc.Lreturn)
}

func variant(forInt bc.Op, k class.Kind) bc.Op {
	return forInt + bc.Op(strings.IndexByte("IJFDL", byte(k)))
}

func (s *shuffler) push() {
	local := s.IntN(shuffledLocals)
	kind := s.locals[local]
	switch choice := s.IntN(6); {
	case kind != 0 && choice < 3:
		if s.emit(variant(bc.Iload, kind), local); kind == class.Int && choice == 0 {
			s.emit(bc.Iinc, local, 3)
		}
	case choice == 3:
		kind = class.Long
		s.emit(bc.Lload, sumLocal)
	case choice == 4:
		kind = class.Int
		s.emit(bc.Bipush, s.IntN(256))
	default:
		const intArray = 10
		kind = class.Reference
		s.emit(bc.Bipush, s.IntN(30), bc.Newarray, intArray)
	}
	s.stack = append(s.stack, kind)
}

func (s *shuffler) pop() class.Kind {
	top := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	return top
}

func (s *shuffler) store() {
	kind, local := s.pop(), s.IntN(shuffledLocals-1)
	s.emit(variant(bc.Istore, kind), local)
	if s.locals[local] = kind; kind.IsWide() {
		s.locals[local+1] = 0
	}
	if local > 0 && s.locals[local-1].IsWide() {
		s.locals[local-1] = 0
	}
}

// consume mixes the top operand into the sum.
func (s *shuffler) consume() {
	kind := s.pop()
	if kind == class.Reference {
		s.emit(bc.Arraylength)
	}
	if kind != class.Long {
		s.emit(bc.I2l)
	}
	s.emit(bc.Lload, sumLocal, bc.Bipush, 31, bc.I2l, bc.Lmul, bc.Ladd, bc.Lstore, sumLocal)
}

// operandsIn returns how many operands fill exactly some slots, below the top skip operands; or -1.
func (s *shuffler) operandsIn(slots, skip int) int {
	n := 0
	for ; slots > 0 && skip+n < len(s.stack); n++ {
		if slots--; s.stack[len(s.stack)-1-skip-n].IsWide() {
			slots--
		}
	}
	if slots != 0 {
		return -1
	}
	return n
}

func (s *shuffler) shuffle() {
	form := s.IntN(6)
	copied := s.operandsIn(1+form/3, 0)
	if copied < 0 || s.operandsIn(form%3, copied) < 0 {
		return
	}
	depth := len(s.stack)
	if bc.Dup+bc.Op(form) == bc.DupX1 && s.IntN(2) == 0 {
		s.emit(bc.Swap)
		slices.Reverse(s.stack[depth-2:])
		return
	}
	s.emit(bc.Dup + bc.Op(form))
	s.stack = slices.Insert(s.stack, depth-copied-s.operandsIn(form%3, copied), slices.Clone(s.stack[depth-copied:])...)
}
