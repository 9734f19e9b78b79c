package ir

import (
	"cmp"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// operands says which of an instruction's fields name registers that it reads.
// For a Profile, it is the number of its call's arguments, less one.
type operands uint8

const (
	readsA operands = 1 << iota
	readsB
	readsC
	readsArguments // it is a call that has some
	readsLengths   // it is a multianewarray, with C of them from B on
)

var inputsOf = func() (table [ReturnVoid + 1]operands) {
	for op := range table {
		table[op] = Op(op).inputs()
	}
	return table
}()

// inputs returns what an operation reads, as the translator emits it.
func (op Op) inputs() operands {
	switch {
	case op >= AddI && op <= Xor, op >= AddF && op <= DivD, op >= CmpL && op <= IfLe, op >= IfLtD && op <= IfNotLeD, op >= Load8 && op <= LoadRef:
		return readsB | readsC
	case op >= Store8 && op <= StoreRef:
		return readsA | readsB | readsC
	}
	switch op {
	case Resolve, Rare, Catch, Const, Goto, Loop, Poll, Mirror, SaveSite, SetSite, Profile, ReturnVoid, CheckReleased:
		return 0
	}
	return readsB
}

// Result returns the kind of value that an instruction writes to register A:
// Int, Long, Float, Double, Reference, or Void if it writes none.
func (c *Code) Result(index int) class.Kind { return cmp.Or(c.sites()[index].result, class.Void) }

// IsCall reports whether an instruction is a call, or stands in for one.
func (c *Code) IsCall(index int) bool {
	return index+1 < len(c.Instrs) && c.Instrs[index+1].Op == Profile
}

// Inputs appends the registers that an instruction reads; for a call, its
// arguments in order. Resolution does not change them.
func (c *Code) Inputs(registers []uint16, index int) []uint16 {
	i, s := &c.Instrs[index], c.sites()[index]
	switch {
	case i.Op == Profile:
		return registers
	case s.reads == readsArguments:
		for n := range int(c.sites()[index+1].reads) + 1 {
			registers = append(registers, i.Argument(n))
		}
	case s.reads == readsLengths:
		for n := range i.C {
			registers = append(registers, i.B+n)
		}
	}
	for n, r := range [...]uint16{i.A, i.B, i.C} {
		if s.reads>>n&1 != 0 {
			registers = append(registers, r)
		}
	}
	return registers
}

// Target returns the index of the instruction that a jump leads to.
func (c *Code) Target(index int) int { return index + int(c.Instrs[index].X)/int(InstrSize) }

// Successors appends the instructions that can follow one, exceptions aside. A
// branch's target comes first; a switch leads to its jumps.
func (c *Code) Successors(indexes []int, index int) []int {
	switch i := &c.Instrs[index]; {
	case i.Op >= IfEq && i.Op <= IfNotLeD:
		return append(indexes, c.Target(index), index+1)
	case i.Op == Goto || i.Op == Loop || i.Op == Catch:
		return append(indexes, c.Target(index))
	case i.Op == TableSwitch || i.Op == LookupSwitch:
		for n := range int(i.Y) + 1 {
			indexes = append(indexes, index+1+n)
		}
		return indexes
	case i.Op == Return || i.Op == ReturnVoid || i.Op == Throw:
		return indexes
	}
	return append(indexes, index+1)
}

// Handlers appends the Catch instructions that an exception at one may reach.
func (c *Code) Handlers(indexes []int, index int) []int {
	if index < c.Locked || c.Instrs[index].Op == Catch {
		return indexes
	}
	for _, h := range c.Method.Code.Handlers() {
		if bci := c.sites()[index].bci; h.Start <= bci && bci < h.End {
			indexes = append(indexes, c.IndexOf(c.Handler(index, int(h.Start), int(h.End), int(h.Target))))
		}
	}
	return indexes
}

// HeldLocks returns the registers whose objects the method has locked at an
// instruction, innermost first.
//
// Locking records no frame, to stay cheap. But a compiler guards a synchronized
// block with a handler that unlocks, and that names the local with the object.
func (c *Code) HeldLocks(index int) (registers []uint16) {
	code, bci := &c.Method.Code, c.sites()[index].bci
	for _, h := range code.Handlers() {
		if h.Start <= bci && bci < h.End {
			if local, ok := unlockedLocal(code.Bytes, int(h.Target)); ok && local < int(c.Lock) {
				registers = append(registers, uint16(local))
			}
		}
	}
	if c.Method.Flags.Has(classfile.Synchronized) && index >= c.Locked {
		registers = append(registers, c.Lock)
	}
	return registers
}

// unlockedLocal recognises a handler that unlocks a local, perhaps after storing the exception.
func unlockedLocal(code []byte, bci int) (local int, ok bool) {
	load, err := bytecode.Decode(code, bci)
	if err == nil && load.Op == bytecode.Astore {
		load, err = bytecode.Decode(code, load.Next)
	}
	if err != nil || load.Op != bytecode.Aload {
		return 0, false
	}
	exit, err := bytecode.Decode(code, load.Next)
	return load.Index, err == nil && exit.Op == bytecode.Monitorexit
}
