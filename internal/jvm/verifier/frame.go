package verifier

import (
	"fmt"

	"github.com/tenure/tenure/internal/jvm/bytecode"
)

// A frame holds the types of a method's slots at one instruction. A long or
// double is always followed by its high half, and that is never found alone.
type frame struct {
	locals            []vtype // those beyond its length are top
	stack             []vtype
	thisUninitialized bool         // the constructor has yet to call another
	subroutines       []subroutine // those in progress, outermost first
}

func (f *frame) local(i int) vtype {
	if i < len(f.locals) {
		return f.locals[i]
	}
	return top
}

const badOperand = "Bad type on operand stack"

func (v *verifier) failOverflow() {
	v.failInFrame(v.wording("Operand stack overflow", "Stack size too large"), "Exceeded max stack size.")
}

func (v *verifier) failUnderflow() {
	v.failInFrame(v.wording("Operand stack underflow", "Unable to pop operand off an empty stack"), "Attempt to pop empty stack.")
}

func (v *verifier) push(t vtype) {
	if v.stack = t.appendTo(v.stack); len(v.stack) > int(v.method.Code.MaxStack) {
		v.failOverflow()
	}
}

func (v *verifier) popSlot() vtype {
	n := len(v.stack) - 1
	if n < 0 {
		v.failUnderflow()
	}
	t := v.stack[n]
	v.stack = v.stack[:n]
	return t
}

// pop takes a value that can be used as want, and returns its own type.
func (v *verifier) pop(want vtype) vtype {
	t := v.popSlot()
	if want.isWide() && t == want+1 {
		return v.popSlot()
	}
	if want.isWide() && !v.inferring { // HotSpot names the lower slot
		v.failOperand(v.popSlot(), want, v.describe(want))
	}
	if t != want && !v.widens(t, want) {
		v.failOperand(t, want, v.describe(want))
	}
	return t
}

// anyPointer is what a message calls the type that popPointer takes.
const anyPointer = "reference type"

func (v *verifier) failOperand(got, want vtype, wanted string) {
	var inferring string
	switch op := bytecode.Op(v.code[v.bci]); {
	case want.kind() != reference:
		inferring = "Expecting to find " + v.describe(want) + " on stack"
	case !got.isObject():
		inferring = "Expecting to find object/array on stack"
	case op == bytecode.Athrow:
		inferring = "Can only throw Throwable objects"
	case op == bytecode.Putstatic || op == bytecode.Putfield:
		inferring = "Bad type in putfield/putstatic"
	case op == bytecode.Getfield:
		inferring = "Incompatible type for getting or setting field"
	default:
		inferring = "Incompatible argument to function"
	}
	v.failInFrame(v.wording(badOperand, inferring), notAssignable(v.taken(got), wanted))
}

// popPointer takes any reference, initialised or not.
func (v *verifier) popPointer() vtype {
	t := v.popSlot()
	if !t.isPointer() {
		v.failOperand(t, object, anyPointer)
	}
	return t
}

func (v *verifier) shuffle(s *bytecode.Shuffle) {
	if len(v.stack) < s.Takes {
		v.failUnderflow()
	}
	taken := v.stack[len(v.stack)-s.Takes:]
	for i, t := range taken {
		// The instruction cuts the stack below what it takes, and below what it moves.
		if t == top && !v.inferring || t.isHigh() && (i == 0 || s.Leaves != nil && i == int(s.Leaves[0])) {
			v.failInFrame(v.wording(badOperand, "Attempt to split long or double on the stack"),
				notAssignable(v.onStack(t, len(v.stack)-s.Takes+i), "category1 type"))
		}
	}
	if v.stack = bytecode.Apply(s, v.stack); len(v.stack) > int(v.method.Code.MaxStack) {
		v.failOverflow()
	}
}

// loadLocal returns the type of a local that must be of a primitive type or, for object, a pointer.
func (v *verifier) loadLocal(i int, want vtype) vtype {
	t := v.local(i)
	if t == want || want == object && t.isPointer() {
		return t
	}
	inferring := fmt.Sprintf("Register %d contains wrong type", i)
	switch {
	case want.isWide() && i >= len(v.locals):
		inferring = fmt.Sprintf("Accessing value from uninitialized register pair %d/%d", i, i+1)
	case want.isWide():
		inferring = fmt.Sprintf("Register pair %d/%d contains wrong type", i, i+1)
	case i >= len(v.locals):
		inferring = fmt.Sprint("Accessing value from uninitialized register ", i)
	case want == object && t.kind() == returnAddress:
		inferring = fmt.Sprint("Cannot load return address from register ", i)
	}
	wanted := anyPointer
	if want != object {
		wanted = v.describe(want)
	}
	v.failInFrame(v.wording("Bad local variable type", inferring),
		notAssignable(fmt.Sprintf("%s (current frame, locals[%d])", v.describe(t), i), wanted))
	return top
}

func (v *verifier) storeLocal(i int, t vtype) {
	v.setLocal(i, t)
	if t.isWide() {
		v.setLocal(i+1, t+1)
	}
}

// setLocal writes one slot, and spoils any long or double that it was half of.
func (v *verifier) setLocal(i int, t vtype) {
	if missing := i + 1 - len(v.locals); missing > 0 {
		v.spend(missing)
		v.locals = append(v.locals, make([]vtype, missing)...)
	}
	switch old := v.locals[i]; {
	case old.isWide():
		v.writeLocal(i+1, top)
	case old.isHigh():
		v.writeLocal(i-1, top)
	}
	v.writeLocal(i, t)
}

func (v *verifier) writeLocal(i int, t vtype) {
	v.locals[i] = t
	v.epoch++
	v.spend(len(v.subroutines))
	for _, s := range v.subroutines {
		s.written.add(i)
	}
}

// replace changes every slot that matches to another type.
func (v *verifier) replace(matches func(vtype) bool, with vtype) {
	v.spend(len(v.locals) + len(v.stack))
	for i, t := range v.locals {
		if matches(t) {
			v.writeLocal(i, with)
		}
	}
	for i, t := range v.stack {
		if matches(t) {
			v.stack[i] = with
		}
	}
}
