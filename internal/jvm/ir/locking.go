package ir

import (
	"slices"

	bc "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A method must leave every monitor that it enters, and no other (JVMS 2.11.10).
// What a compiler makes of a synchronized block provably does, so its locking
// needs no record of frames. Any other method keeps one: see [EnterChecked].

// A lockProof follows every path through a method. Its state is the locals that
// hold the locked objects, in the order of entry.
type lockProof struct {
	code     *classfile.Code
	pool     *classfile.Pool
	operands map[int]int // the local whose object a monitor instruction takes, where that is plain
	states   [][]int
	held     []int32 // one more than the place of the state before each instruction; 0 until it is reached
	work     []int

	atSubroutines *[]int // the one state that every jsr and ret must have
}

// locksInPairs reports whether each monitorexit is sure to undo the latest
// monitorenter, and each way out of the method to hold nothing.
func locksInPairs(code *classfile.Code, pool *classfile.Pool) bool {
	p := lockProof{code: code, pool: pool, operands: lockOperands(code), held: make([]int32, len(code.Bytes)+1), states: [][]int{nil}}
	ok := p.reach(0, nil)
	for ok && len(p.work) > 0 {
		bci := p.work[len(p.work)-1]
		p.work = p.work[:len(p.work)-1]
		ok = p.step(bci)
	}
	return ok
}

// lockOperands finds the monitor instructions that can be reached only by "aload n" or "dup, astore n".
func lockOperands(code *classfile.Code) map[int]int {
	joins := newBitset(len(code.Bytes) + 1)
	for _, h := range code.Handlers() {
		joins.set(int(h.Target), true)
	}
	for in, err := bc.Decode(code.Bytes, 0); err == nil; in, err = bc.Decode(code.Bytes, in.Next) {
		for _, target := range appendTargets(make([]int, 0, 4), in, code.Bytes) {
			joins.set(target, true)
		}
	}
	operands := map[int]int{}
	var earlier, previous bc.Instruction
	for in, err := bc.Decode(code.Bytes, 0); err == nil; in, err = bc.Decode(code.Bytes, in.Next) {
		copied := previous.Op == bc.Aload || previous.Op == bc.Astore && earlier.Op == bc.Dup && !joins.has(earlier.Next)
		if bci := previous.Next; (in.Op == bc.Monitorenter || in.Op == bc.Monitorexit) && copied && !joins.has(bci) {
			operands[bci] = previous.Index
		}
		earlier, previous = previous, in
	}
	return operands
}

func appendTargets(list []int, in bc.Instruction, code []byte) []int {
	if !in.Op.IsBranch() {
		return list
	}
	for i := range in.Cases() {
		_, target := in.Case(code, i)
		list = append(list, target)
	}
	return append(list, in.Target)
}

// reach reports whether a path agrees with those that came to an instruction before.
func (p *lockProof) reach(bci int, held []int) bool {
	if n := p.held[bci]; n != 0 {
		return slices.Equal(p.states[n-1], held)
	}
	if !slices.Equal(p.states[len(p.states)-1], held) {
		p.states = append(p.states, held)
	}
	p.held[bci], p.work = int32(len(p.states)), append(p.work, bci)
	return true
}

func (p *lockProof) step(bci int) bool {
	in, err := bc.Decode(p.code.Bytes, bci)
	held, next := p.states[p.held[bci]-1], appendTargets(make([]int, 0, 4), in, p.code.Bytes)
	// A loop may throw what stops its thread.
	throws := mayThrow(in.Op) || slices.ContainsFunc(next, func(target int) bool { return target <= bci })
	if err != nil || throws && !p.throw(bci, held) {
		return false
	}
	switch local, known := p.operands[bci]; in.Op {
	case bc.Monitorenter:
		if held = append(slices.Clip(held), local); !known {
			return false
		}
	case bc.Monitorexit:
		if !known || len(held) == 0 || held[len(held)-1] != local {
			return false
		}
		held = held[:len(held)-1]
	case bc.Istore, bc.Fstore, bc.Astore, bc.Lstore, bc.Dstore:
		if slices.Contains(held, in.Index) || (in.Op == bc.Lstore || in.Op == bc.Dstore) && slices.Contains(held, in.Index+1) {
			return false
		}
	case bc.Ireturn, bc.Lreturn, bc.Freturn, bc.Dreturn, bc.Areturn, bc.Return:
		return len(held) == 0
	case bc.Jsr, bc.Ret:
		if p.atSubroutines == nil {
			p.atSubroutines = new(held)
		}
		if !slices.Equal(held, *p.atSubroutines) {
			return false
		}
	}
	if in.Op.FallsThrough() || in.Op == bc.Jsr {
		next = append(next, in.Next)
	}
	return !slices.ContainsFunc(next, func(target int) bool { return !p.reach(target, held) })
}

// throw follows an exception, which must not get out of the method with a monitor held.
func (p *lockProof) throw(bci int, held []int) bool {
	for _, h := range p.code.Handlers() {
		if bci < int(h.Start) || bci >= int(h.End) {
			continue
		}
		if !p.reach(int(h.Target), held) {
			return false
		}
		if h.CatchType == 0 || p.pool.ClassName(h.CatchType) == "java/lang/Throwable" {
			return true
		}
	}
	return len(held) == 0
}

// mayThrow is for a method whose locking is in pairs, where neither a monitorexit nor a return can fail.
func mayThrow(op bc.Op) bool {
	switch op {
	case bc.Ldc, bc.Ldc2W, bc.Idiv, bc.Ldiv, bc.Irem, bc.Lrem, bc.Ret:
		return true
	case bc.Monitorexit, bc.Ifnull, bc.Ifnonnull:
		return false
	}
	return op >= bc.Iaload && op <= bc.Saload || op >= bc.Iastore && op <= bc.Sastore || op > bc.Return
}

// monitor emits the entry or the exit of the monitor whose object is in a register.
func (t *translator) monitor(op Op, register uint16) {
	if t.checksLocks {
		op += EnterChecked - MonitorEnter
	}
	t.emitSafe(Instr{Op: op, B: register}, t.references())
}
