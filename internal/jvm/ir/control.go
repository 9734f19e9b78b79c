package ir

import (
	"math"
	"slices"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// noSuccessor is the next bytecode index after one that does not fall through.
const noSuccessor = -1

// A condition is one of the six comparisons, in the order of their bytecodes.
type condition int

const (
	eq condition = iota
	ne
	lt
	ge
	gt
	le
)

func (t *translator) branch(i Instr, target blockKey, references refMap) {
	t.emitSafe(i, references)
	t.out[len(t.out)-1].X = t.blockAt(target).number
}

func (t *translator) at(bci int) blockKey { return blockKey{uint16(bci), t.here.context} }

func (t *translator) jump(bci int) {
	t.settleAll()
	t.jumpSettled(t.at(bci), 0)
}

func (t *translator) jumpSettled(target blockKey, key int32) {
	if target.bci <= t.here.bci {
		t.branch(Instr{Op: Loop, Y: uint32(key)}, target, t.references())
	} else {
		t.branch(Instr{Op: Goto, Y: uint32(key)}, target, 0)
	}
}

// conditional emits a branch whose two operands are still on the stack.
func (t *translator) conditional(i Instr, target int) {
	if target <= int(t.here.bci) {
		t.emitSafe(Instr{Op: Poll}, t.references())
	}
	t.drop(2)
	t.settleAll()
	t.branch(i, t.at(target), 0)
}

// compare branches on the top two operands: ints, longs or references.
func (t *translator) compare(c condition, target int) {
	if k := t.top(); k.constant && k.value >= math.MinInt32 && k.value < math.MaxInt32 {
		if c == gt || c == le {
			k.value++
		}
		op := [...]Op{eq: IfEqK, ne: IfNeK, lt: IfLtK, ge: IfGeK, gt: IfGeK, le: IfLtK}[c]
		t.conditional(Instr{Op: op, B: t.peek(1), Y: uint32(k.value)}, target)
		return
	}
	i := Instr{Op: [...]Op{eq: IfEq, ne: IfNe, lt: IfLt, ge: IfLe, gt: IfLt, le: IfLe}[c], B: t.peek(1), C: t.peek(0)}
	if c == ge || c == gt {
		i.B, i.C = i.C, i.B
	}
	t.conditional(i, target)
}

// threeWay translates lcmp and its kin, together with the branch that usually
// follows, and returns the next bytecode index. nan is the result for NaN.
func (t *translator) threeWay(in bytecode.Instruction, op Op, nan int32) int {
	next, err := bytecode.Decode(t.bytes, in.Next)
	c := condition(next.Op) - condition(bytecode.Ifeq)
	fusable := err == nil && c >= eq && c <= le && !t.leaders.has(in.Next)
	switch {
	case fusable && op == CmpL:
		t.compare(c, next.Target)
	case fusable && op == CmpD && c >= lt:
		// With the operands in the order that makes NaN "greater", a branch
		// is a test of less or less-or-equal, or its negation.
		i := Instr{Op: [...]Op{lt: IfLtD, le: IfLeD, ge: IfNotLtD, gt: IfNotLeD}[c], B: t.peek(1), C: t.peek(0)}
		if nan < 0 {
			i = Instr{Op: [...]Op{gt: IfLtD, ge: IfLeD, le: IfNotLtD, lt: IfNotLeD}[c], B: i.C, C: i.B}
		}
		t.conditional(i, next.Target)
	default:
		t.produce(Instr{Op: op, B: t.peek(1), C: t.peek(0), X: nan}, 2, class.Int, 0)
		return in.Next
	}
	return next.Next
}

func (t *translator) switchOn(in bytecode.Instruction) {
	i := Instr{Op: LookupSwitch, B: t.pop(), Y: uint32(in.Cases())}
	if in.Op == bytecode.Tableswitch {
		i.Op = TableSwitch
		i.X, _ = in.Case(t.bytes, 0)
	}
	t.settleAll()
	t.emit(i)
	for n := range in.Cases() {
		key, target := in.Case(t.bytes, n)
		t.jumpSettled(t.at(target), key)
	}
	t.jumpSettled(t.at(in.Target), 0)
}

func (t *translator) leave(withValue bool) {
	i := Instr{Op: ReturnVoid}
	if withValue {
		t.narrowResult()
		i = Instr{Op: Return, B: t.peek(0)}
	}
	if t.method.Flags.Has(classfile.Synchronized) {
		t.monitor(MonitorExit, t.lockRegister)
	}
	if t.checksLocks {
		t.emitSafe(Instr{Op: CheckReleased}, t.references())
	}
	if t.sites != nil {
		if t.keepsLocals && !withValue {
			t.emitSafe(Instr{Op: Rare}, t.references())
		}
		t.emit(Instr{Op: RestoreSite, B: t.savedSiteRegister()})
	}
	t.emitSafe(i, t.references())
}

// narrowResult truncates an int that is returned as something smaller. The
// JDK's own code never needs it.
func (t *translator) narrowResult() {
	if k := t.top(); t.method.Class.Privileged || k.constant && uint64(k.value) <= 1 {
		return
	}
	switch t.method.Traits().Result {
	case class.Boolean:
		t.unary(withConst(Instr{Op: AndK}, 1), class.Int)
	case class.Byte:
		t.unary(Instr{Op: ToByte}, class.Int)
	case class.Char:
		t.unary(Instr{Op: ToChar}, class.Int)
	case class.Short:
		t.unary(Instr{Op: ToShort}, class.Int)
	}
}

// A subroutine is one inlined jsr. Context 0 is the method itself.
type subroutine struct {
	parent        uint16
	call, returns int
	start         int
	local         int // where its first instruction puts the return address
}

// The places of a return address, other than a local.
const (
	addressDropped = -1 - iota
	addressUnknown
)

const maxSubroutines = 4096

func (t *translator) callSubroutine(in bytecode.Instruction) {
	s := subroutine{parent: t.here.context, call: int(t.here.bci), returns: in.Next, start: in.Target, local: addressUnknown}
	// A subroutine that is still open here was left by a jump.
	for c := s.parent; c != 0; c = t.contexts[c].parent {
		if t.contexts[c].start == s.start {
			s.parent = t.contexts[c].parent
		}
	}
	if first, err := bytecode.Decode(t.bytes, in.Target); err == nil && first.Op == bytecode.Astore {
		s.local = first.Index
	} else if first.Op == bytecode.Pop {
		s.local = addressDropped
	}
	context := slices.Index(t.contexts, s)
	if context < 0 {
		if context = len(t.contexts); context > maxSubroutines {
			t.fail("has over 4096 subroutine calls")
			return
		}
		t.contexts = append(t.contexts, s)
	}
	t.pushConstant(class.Int, 0)
	t.settleAll()
	t.jumpSettled(blockKey{uint16(in.Target), uint16(context)}, 0)
}

func (t *translator) returnFromSubroutine(local int) {
	context := t.here.context
	// Inner subroutines come first. One that hides its address is known only if it is alone.
	found, open, unknown := false, 0, false
	for c := context; c != 0; c = t.contexts[c].parent {
		if !found && t.contexts[c].local == local {
			context, found = c, true
		}
		open, unknown = open+1, unknown || t.contexts[c].local == addressUnknown
	}
	if unknown && open > 1 {
		t.fail("nests a subroutine that does not begin by storing its return address")
		return
	}
	if context == 0 {
		t.fail("has a ret outside any subroutine")
		return
	}
	t.settleAll()
	t.jumpSettled(blockKey{uint16(t.contexts[context].returns), t.contexts[context].parent}, 0)
}

// handlerContext leaves the subroutines whose calls a handler's range covers.
func handlerContext(contexts []subroutine, context uint16, start, end int) uint16 {
	for c := context; c != 0; c = contexts[c].parent {
		if s := contexts[c]; start <= s.call && s.call < end {
			context = s.parent
		}
	}
	return context
}
