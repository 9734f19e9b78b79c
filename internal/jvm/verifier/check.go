package verifier

import (
	"fmt"

	"github.com/tenure/tenure/internal/jvm/bytecode"
)

// check verifies a method against its stack maps, in one pass (JVMS 4.10.1).
func (v *verifier) check() {
	v.checkHandlers()
	v.checkLocalVariableTable()
	v.readStackMaps()
	next, reachable := 0, true
	for v.bci = 0; v.bci < len(v.code); {
		if next < len(v.maps) && v.maps[next].bci == v.bci {
			declared := &v.maps[next].frame
			if v.depth = len(v.stack); reachable {
				if reason := v.conflict(declared); reason != "" {
					v.failAgainst(v.bci, "Instruction type does not match stack map", reason)
				}
			}
			v.adopt(declared)
			next++
		} else if !reachable {
			v.fail("Expecting a stack map frame", "")
		}
		in := v.decode()
		v.depth = len(v.stack)
		if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
			v.fail(fmt.Sprintf("Bad instruction: %02x", v.code[v.bci]), "")
		}
		v.checkOperands(&in)
		if len(v.catches) > 0 {
			v.visitHandlers()
		}
		if v.step(&in); in.Op.IsBranch() {
			v.eachTarget(&in, func(target int) { v.checkJump(target, false) })
		}
		v.bci, reachable = in.Next, in.Op.FallsThrough()
	}
	if reachable {
		v.fail("Control flow falls through code end", "")
	}
}

func (v *verifier) checkLocalVariableTable() {
	for local := range v.method.Code.LocalVariables() {
		if !v.starts[local.Start] {
			v.failTable(fmt.Sprint("Illegal local variable table start_pc ", local.Start), "")
		}
		if !v.starts[local.Start+local.Length] {
			v.failTable(fmt.Sprint("Illegal local variable table length ", local.Length), "")
		}
	}
}

// adopt makes the current frame a copy of f.
func (v *verifier) adopt(f *frame) {
	v.spend(len(f.locals) + len(f.stack))
	v.locals, v.stack = append(v.locals[:0], f.locals...), append(v.stack[:0], f.stack...)
	v.thisUninitialized, v.subroutines = f.thisUninitialized, v.cloneSubroutines(f.subroutines)
	v.epoch++
}

// checkJump checks the current frame against the one declared at a branch target or handler.
func (v *verifier) checkJump(target int, handler bool) {
	declared := v.mapAt(target)
	if declared == nil {
		v.fail(fmt.Sprint("Expecting a stackmap frame at branch target ", target), "Expected stackmap frame at this location.")
	}
	switch reason := v.conflict(declared); {
	case reason == "":
	case handler:
		v.failAgainst(target, fmt.Sprint("Stack map does not match the one at exception handler ", target), reason)
	default:
		v.failAgainst(target, fmt.Sprint("Inconsistent stackmap frames at branch target ", target), reason)
	}
}

// conflict says why the current frame cannot be used as a declared one, or is "".
func (v *verifier) conflict(declared *frame) string {
	v.spend(len(declared.locals) + len(declared.stack))
	if len(v.stack) != len(declared.stack) {
		return "Current frame's stack size doesn't match stackmap."
	}
	for i, want := range declared.locals {
		if got := v.local(i); !v.assignable(got, want) {
			return v.slotConflict("locals", i, got, want)
		}
	}
	for i, want := range declared.stack {
		// The specification lets an operand become top too. No compiler does so, as it
		// could never be popped, and it would let paths disagree on what is a root.
		// That is refused on a second pass, so that any other fault is named first.
		if got := v.stack[i]; got != want && want == top && !v.secondPass {
			v.losesOperand = true
		} else if got != want && !v.widens(got, want) {
			return v.slotConflict("stack", i, got, want)
		}
	}
	if v.thisUninitialized && !declared.thisUninitialized {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}

func (v *verifier) slotConflict(part string, i int, got, want vtype) string {
	return fmt.Sprintf("Type %s (current frame, %s[%d]) is not assignable to %s (stack map, %s[%d])",
		v.describe(got), part, i, v.describe(want), part, i)
}
