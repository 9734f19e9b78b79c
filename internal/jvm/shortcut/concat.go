package shortcut

import (
	"slices"
	"strings"
	"sync"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sites that concatenate the same kinds of piece share a class of the boot
// loader, and pass it their constants as a String[] in the appendix. Its
// bytecode turns objects and floats into strings, and [joiner] does the rest.

const (
	stringClass     = "java/lang/String"
	helperClass     = "java/lang/StringConcatHelper"
	constantsType   = "[" + stringType
	operandTag      = "\x01"
	constantTag     = "\x02"
	maxOperandSlots = 200
)

// A shape has a letter for each piece of a concatenation: one of these two, or an operand's kind.
type shape string

const (
	constantPiece class.Kind = vm.ConstantPiece
	stringPiece   class.Kind = vm.StringPiece
)

// isPair reports whether the shape is two references, which the JDK treats specially.
func (s shape) isPair() bool { return len(s) == 2 && strings.Trim(string(s), "csL") == "" }

// concatTargets maps each shape that a VM has met to its method.
type concatTargets struct{ sync.Map }

func (s *site) concat() (*class.Method, vm.Handle, error) {
	pieces, constants, err := s.readRecipe()
	if err != nil {
		return nil, vm.Null, err
	}
	target, err := s.concatTarget(pieces)
	if err != nil || constants == nil {
		return target, vm.Null, err
	}
	appendix, err := s.t.NewStrings(constants)
	return target, appendix, err
}

func (s *site) readRecipe() (_ shape, constants []string, _ error) {
	sig, err := s.signature(s.descriptor)
	if err != nil {
		return "", nil, err
	}
	slots, result := classfile.MethodSlots(s.descriptor)
	if slots == 0 || slots > maxOperandSlots || result != stringType || len(s.args) == 0 ||
		slices.ContainsFunc(s.args, func(i uint16) bool { return s.pool.Tag(i) != classfile.TagString }) {
		return "", nil, errDeclined
	}
	recipe, spliced := s.pool.String(s.args[0]), s.args[1:]
	if strings.Count(recipe, operandTag) != len(sig.params) || strings.Count(recipe, constantTag) != len(spliced) {
		return "", nil, errDeclined
	}
	var pieces []class.Kind
	for i, between := range strings.Split(recipe, operandTag) {
		parts := strings.Split(between, constantTag)
		for j := 1; j < len(parts); j++ {
			parts[j], spliced = s.pool.String(spliced[0])+parts[j], spliced[1:]
		}
		if text := strings.Join(parts, ""); text != "" {
			pieces, constants = append(pieces, constantPiece), append(constants, text)
		}
		if i < len(sig.params) {
			pieces = append(pieces, pieceOf(sig.params[i]))
		}
	}
	return shape(pieces), constants, nil
}

func pieceOf(operand *class.Class) class.Kind {
	switch {
	case operand.Extends(stringClass):
		return stringPiece
	case operand.Kind == class.Byte || operand.Kind == class.Short:
		return class.Int
	}
	return operand.Kind
}

func (s *site) concatTarget(pieces shape) (*class.Method, error) {
	if len(pieces) == 1 {
		whole := member{helperClass, "newStringOf", "(" + objectType + ")" + stringType}
		if pieces != "s" && pieces != "L" {
			whole = valueOf(class.Kind(pieces[0]))
		}
		c, err := s.t.Loading.BootClass(whole.class)
		if err != nil {
			return nil, err
		}
		return vm.MethodOf(c, whole.name+whole.descriptor)
	}
	targets := vm.State[concatTargets](s.t.VM())
	target, known := targets.Load(pieces)
	if !known {
		made, err := s.defineConcat(pieces)
		if err != nil {
			return nil, err
		}
		target, _ = targets.LoadOrStore(pieces, made)
	}
	return target.(*class.Method), nil
}

func valueOf(k class.Kind) member {
	return member{stringClass, "valueOf", "(" + string(k) + ")" + stringType}
}

func (s *site) defineConcat(pieces shape) (*class.Method, error) {
	joined := shape(strings.NewReplacer("L", "s", "F", "s", "D", "s").Replace(string(pieces)))
	a := newAssembler(stringClass + "$$StringConcat")
	join := member{a.name, "join", joined.descriptor()}
	a.method(classfile.Static|classfile.Native, join.name, join.descriptor, 0, nil)
	switch {
	case pieces == joined:
	case pieces.isPair():
		a.method(classfile.Static, "concat", pieces.descriptor(), 3, pieces.callPair)
	default:
		a.method(classfile.Static, "concat", pieces.descriptor(), 1+2*len(pieces), func(c *code) { pieces.callJoin(c, join) })
	}
	c, err := s.define(a, vm.Definition{Loader: s.t.VM().Classes.Boot})
	if err != nil {
		return nil, err
	}
	j := newJoiner(s.t.VM(), joined, pieces)
	s.t.VM().Bind(&c.Methods[0], &vm.Native{Leaf: j.tryJoin, Func: j.join})
	s.t.VM().DeclareConcatenation(&c.Methods[0], vm.Concatenation{Pieces: string(joined), MayShare: j.mayShare})
	return &c.Methods[len(c.Methods)-1], nil
}

func (s shape) descriptor() string {
	return "(" + strings.NewReplacer("c", "", "s", stringType, "L", objectType).Replace(string(s)) + constantsType + ")" + stringType
}

func (s shape) callPair(c *code) {
	slot := 0
	for _, piece := range []class.Kind(s) {
		if piece == constantPiece {
			c.op(bytecode.Aload1, bytecode.Iconst0, bytecode.Aaload)
		} else {
			slot = c.load(class.Reference, slot)
		}
	}
	c.call(bytecode.Invokestatic, member{helperClass, "simpleConcat", "(" + objectType + objectType + ")" + stringType})
	c.op(bytecode.Areturn)
}

func (s shape) callJoin(c *code, join member) {
	slot := 0
	for _, piece := range []class.Kind(s) {
		switch piece {
		case constantPiece:
		case stringPiece:
			slot = c.load(class.Reference, slot)
		case class.Reference:
			slot = c.load(piece, slot)
			c.call(bytecode.Invokestatic, member{helperClass, "stringOf", "(" + objectType + ")" + stringType})
		case class.Float, class.Double:
			slot = c.load(piece, slot)
			c.call(bytecode.Invokestatic, valueOf(piece))
		default:
			slot = c.load(piece, slot)
		}
	}
	c.load(class.Reference, slot)
	c.call(bytecode.Invokestatic, join)
	c.op(bytecode.Areturn)
}
