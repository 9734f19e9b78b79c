package ir

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// appendixMark is the B of the Resolve that loads a call's appendix. No call
// has it, since a callee's frame starts above a header.
const appendixMark = 0

// LoadsAppendix reports whether a Resolve made for an invoke bytecode is not
// the call, but the instruction before it that loads its last argument.
func (i *Instr) LoadsAppendix() bool { return i.B == appendixMark }

// TakesAppendix reports whether the JDK links an invoke bytecode, adding an
// argument: invokedynamic, MethodHandle.invoke and invokeExact, and VarHandle's
// access modes. The other methods of the two classes are ordinary, or primitives.
func TakesAppendix(pool *classfile.Pool, op bytecode.Op, index uint16) bool {
	if op != bytecode.Invokevirtual {
		return op == bytecode.Invokedynamic
	}
	className := pool.ClassName(pool.Owner(index))
	if !class.HasPolymorphicMethods(className) {
		return false
	}
	_, name, _ := pool.Member(index)
	if strings.HasSuffix(className, "MethodHandle") {
		return name == "invoke" || name == "invokeExact"
	}
	switch name {
	case "get", "getVolatile", "getAcquire", "getOpaque", "set", "setVolatile", "setRelease", "setOpaque":
		return true
	}
	return strings.HasPrefix(name, "getAnd") || strings.HasPrefix(name, "compareAnd") || strings.HasPrefix(name, "weakCompareAnd")
}

// objectInitIsEdited reports whether an agent has given Object's constructor work, so that it must be called.
func (t *translator) objectInitIsEdited() bool {
	root := t.method.Class
	for root.Super != nil {
		root = root.Super
	}
	m := root.DeclaredMethod("<init>", "()V")
	return m != nil && m.Edited
}

func (t *translator) invoke(in bytecode.Instruction) {
	index := uint16(in.Index)
	descriptor := t.pool.Descriptor(index)
	if in.Op == bytecode.Invokespecial && descriptor == "()V" {
		if owner, name, _ := t.pool.Member(index); name == "<init>" && t.pool.ClassName(owner) == "java/lang/Object" {
			if !t.objectInitIsEdited() {
				t.consume(Instr{Op: InitObject, B: t.peek(0)}, 1)
				return
			}
			t.consume(Instr{Op: InitObject, B: t.peek(0)}, 0)
		}
	}
	var buffer [16]class.Kind
	params, result := class.AppendKinds(buffer[:0], descriptor)
	n := len(params)
	if in.Op != bytecode.Invokestatic && in.Op != bytecode.Invokedynamic {
		n++
	}
	t.setSite()
	if TakesAppendix(t.pool, in.Op, index) {
		t.produce(Instr{Op: Resolve, B: appendixMark}, 0, class.Reference, t.references())
		n++
	}
	t.call(n, result)
}

// call passes the top n operands. The callee's frame starts right above them,
// so a frame costs no more stack than it uses at that call.
func (t *translator) call(n int, result class.Kind) {
	first := len(t.stack) - n
	frame := int(t.home(max(len(t.stack)-1, first))) + 1 + HeaderRegisters
	t.extent = max(t.extent, frame+max(n, InlineArguments))
	var inline [InlineArguments]uint16
	moved := make([]uint16, 0, 8)
	for i := range n {
		if i < InlineArguments {
			inline[i] = t.peek(n - 1 - i)
			continue
		}
		t.move(uint16(frame+i), t.stack[first+i])
		if t.stack[first+i].kind == class.Reference {
			moved = append(moved, uint16(frame+i))
		}
	}
	before := t.references(moved...)
	t.drop(n)
	after := t.references()
	t.produce(Instr{Op: Resolve, B: uint16(frame), C: inline[0], Y: uint32(inline[1]) | uint32(inline[2])<<16}, 0, result.Computational(), before)
	if n > 0 {
		t.last().reads = readsArguments
	}
	t.emitSafe(Instr{Op: Profile}, after)
	if t.last().reads = operands(n - 1); result == class.Void {
		t.drop(1)
	} else {
		t.result = len(t.out) - 2
	}
}
