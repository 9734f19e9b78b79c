package verifier

import (
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/jvm/bytecode"
)

// inference is the state of the data flow over one method.
type inference struct {
	blocks  []*block       // by the position where each starts
	pending int            // how many blocks have changed since they were run
	callers map[int][]call // the jsr instructions, by subroutine
	returns map[int]int    // the position of each subroutine's one ret
}

// A block is a run of instructions that is entered only at its start.
type block struct {
	frame            // the join of all that have flowed in
	reached, changed bool
}

// infer verifies a method without stack maps (JVMS 4.10.2).
func (v *verifier) infer() {
	v.findBlocks()
	v.flow(0)
	for v.pending > 0 {
		v.spend(len(v.blocks))
		for bci, b := range v.blocks {
			if b != nil && b.changed {
				b.changed = false
				v.pending--
				v.runBlock(bci)
			}
		}
	}
}

// findBlocks also checks the operands of every instruction, reachable or not, and the handlers.
func (v *verifier) findBlocks() {
	v.inference = inference{blocks: resized(v.blocks, len(v.code)), callers: map[int][]call{}, returns: map[int]int{}}
	start := func(bci int) {
		if !v.isInstruction(bci) {
			v.fail("Illegal target of jump or branch", "")
		}
		if v.blocks[bci] == nil {
			v.blocks[bci] = new(block)
		}
	}
	start(0)
	for v.bci = 0; v.bci < len(v.code); {
		in := v.decode()
		v.checkOperands(&in)
		v.eachTarget(&in, start)
		if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
			start(v.bci) // a return needs the frames of both
		}
		if in.Op == bytecode.Jsr {
			v.callers[in.Target] = append(v.callers[in.Target], call{v.bci, in.Next})
			if in.Next < len(v.code) {
				start(in.Next)
			}
		}
		v.bci = in.Next
	}
	v.checkHandlers()
	for _, h := range v.method.Code.Handlers() {
		start(int(h.Target))
	}
}

func (v *verifier) runBlock(start int) {
	v.adopt(&v.blocks[start].frame)
	for v.bci = start; ; {
		in := v.decode()
		v.spend(1)
		v.visitHandlers()
		switch in.Op {
		case bytecode.Jsr:
			v.enterSubroutine(in.Target)
		case bytecode.Ret:
			v.leaveSubroutine(in.Index)
		default:
			v.step(&in)
			v.eachTarget(&in, v.flow)
		}
		if !in.Op.FallsThrough() {
			return
		}
		if in.Next == len(v.code) || v.blocks[in.Next] != nil {
			v.flow(in.Next)
			return
		}
		v.bci = in.Next
	}
}

// flow joins the current frame into that of the block at target.
func (v *verifier) flow(target int) {
	if target == len(v.code) {
		v.fail("Falling off the end of the code", "")
	}
	b := v.blocks[target]
	if !b.reached {
		v.reserve(len(v.locals) + len(v.stack) + len(v.subroutines)*v.localSetWords())
		b.frame = frame{slices.Clone(v.locals), slices.Clone(v.stack), v.thisUninitialized, v.cloneSubroutines(v.subroutines)}
		b.reached = true
	} else if !v.joinInto(&b.frame) {
		return
	}
	v.schedule(b)
}

func (v *verifier) schedule(b *block) {
	if !b.changed {
		b.changed = true
		v.pending++
	}
}

// joinInto widens f to cover the current frame, and reports whether it had to.
func (v *verifier) joinInto(f *frame) (changed bool) {
	v.spend(len(f.locals) + len(f.stack))
	if len(f.stack) != len(v.stack) {
		v.fail(fmt.Sprintf("Inconsistent stack height %d != %d", len(v.stack), len(f.stack)), "")
	}
	for i, old := range f.stack {
		if t := v.join(old, v.stack[i]); t == top && old != v.stack[i] {
			v.fail("Mismatched stack types", "")
		} else if t != old {
			f.stack[i], changed = t, true
		}
	}
	for i, old := range f.locals {
		if t := v.join(old, v.local(i)); t != old {
			f.locals[i], changed = t, true
		}
	}
	if v.thisUninitialized && !f.thisUninitialized {
		f.thisUninitialized, changed = true, true
	}
	return v.joinSubroutines(f) || changed
}
