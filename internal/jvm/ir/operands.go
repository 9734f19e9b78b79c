package ir

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// spareOperands is how far past max_stack the translator may go: for a call's
// appendix, for the result of a void call, and for swap.
const spareOperands = 2

// An operand is a constant, or says which register holds it: a local's, its
// own, or that of an operand below it.
type operand struct {
	kind     class.Kind
	constant bool
	register uint16
	value    int64
}

// home returns the register that belongs to a depth of the stack.
func (t *translator) home(depth int) uint16 {
	t.extent = max(t.extent, t.base+depth+1)
	return uint16(t.base + depth)
}

// push adds an operand in its own register, which it returns.
func (t *translator) push(s class.Kind) uint16 {
	r := t.home(len(t.stack))
	t.stack = append(t.stack, operand{kind: s, register: r})
	return r
}

func (t *translator) pushConstant(s class.Kind, value int64) {
	t.stack = append(t.stack, operand{kind: s, constant: true, value: value})
}

func (t *translator) top() operand { return t.stack[len(t.stack)-1] }

func (t *translator) drop(n int) {
	t.disturb(len(t.stack) - n)
	t.stack = t.stack[:len(t.stack)-n]
}

// peek returns the register of the nth operand from the top, loading a constant.
func (t *translator) peek(n int) uint16 {
	depth := len(t.stack) - 1 - n
	if t.stack[depth].constant {
		t.settle(depth)
	}
	return t.stack[depth].register
}

func (t *translator) pop() uint16 {
	r := t.peek(0)
	t.drop(1)
	return r
}

// settle puts an operand in its own register.
func (t *translator) settle(depth int) {
	t.disturb(depth)
	r := t.home(depth)
	t.move(r, t.stack[depth])
	t.stack[depth] = operand{kind: t.stack[depth].kind, register: r}
}

func (t *translator) settleAll() {
	for depth := range t.stack {
		t.settle(depth)
	}
}

func (t *translator) move(to uint16, from operand) {
	if from.constant {
		t.emit(withConst(Instr{Op: Const, A: to}, from.value))
	} else if from.register != to {
		t.emit(Instr{Op: Move, A: to, B: from.register})
	} else {
		return
	}
	t.last().result = from.kind
}

func withConst(i Instr, k int64) Instr {
	i.SetConst(k)
	return i
}

func (t *translator) emit(i Instr) { t.emitSafe(i, 0) }

// emitSafe emits an instruction at which the thread may stop, with its map.
func (t *translator) emitSafe(i Instr, references refMap) {
	t.out, t.outSites = append(t.out, Instr{}), append(t.outSites, site{references, t.here.bci, 0, inputsOf[i.Op]})
	o := &t.out[len(t.out)-1] // to copy i whole would wait for the stores of its fields
	o.Op, o.A, o.B, o.C, o.X, o.Y = i.Op, i.A, i.B, i.C, i.X, i.Y
	t.result = -1
}

// last returns the site of the instruction just emitted.
func (t *translator) last() *site { return &t.outSites[len(t.outSites)-1] }

// produce emits an instruction that replaces some operands with its result.
func (t *translator) produce(i Instr, operands int, s class.Kind, references refMap) {
	t.drop(operands)
	i.A = t.push(s)
	t.emitSafe(i, references)
	t.result, t.last().result = len(t.out)-1, s
}

// release settles the operands that still read a local about to be written.
func (t *translator) release(register uint16) {
	for depth, o := range t.stack {
		if !o.constant && o.register == register {
			t.settle(depth)
		}
	}
}

func (t *translator) store(slot int) {
	value, register := t.top(), t.register[slot]
	t.drop(1)
	t.release(register)
	if t.result >= 0 && !value.constant && value.register == t.home(len(t.stack)) && t.out[t.result].A == value.register {
		t.out[t.result].A = register // the instruction that made the value stores it
	} else {
		t.move(register, value)
	}
	t.result, t.localsDirty = -1, true
	t.locals.set(int(register), value.kind == class.Reference)
	if value.kind.IsWide() {
		t.locals.set(int(t.register[slot+1]), false)
	}
}

// count returns how many operands fill some slots, below the top skip operands.
func (t *translator) count(slots, skip int) int {
	n := 0
	for ; slots > 0; slots-- {
		if n++; t.stack[len(t.stack)-skip-n].kind.IsWide() {
			slots--
		}
	}
	return n
}

// duplicate copies the top slots, and inserts the copy below some more.
func (t *translator) duplicate(slots, below int) {
	n := t.count(slots, 0)
	if below == 0 {
		for range n {
			t.stack = append(t.stack, t.stack[len(t.stack)-n])
		}
		return
	}
	start := len(t.stack) - n - t.count(below, n)
	t.disturb(start)
	var copies [2]operand
	t.stack = slices.Insert(t.stack, start, copies[:copy(copies[:], t.stack[len(t.stack)-n:])]...)
	// Operands have moved up, so settling from the top overwrites none that is
	// still to be read; the inserted ones are then read from the top copies.
	for depth := len(t.stack) - 1; depth >= start; depth-- {
		if depth < start+n {
			t.stack[depth] = t.stack[len(t.stack)-n+depth-start]
		}
		if o := t.stack[depth]; !o.constant && int(o.register) >= t.base+start {
			t.settle(depth)
		}
	}
}
