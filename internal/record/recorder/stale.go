package recorder

import (
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A slotAt is a local slot at one bytecode of a method.
type slotAt struct {
	method    *class.Method
	bci, slot int
}

// staleness says whether the programmer can no longer see a slot, and the code
// will never read it.
type staleness struct {
	stale  bool
	stored int    // the bytecode that stored it
	name   string // of the variable that it was, if any
}

func (t *tracer) staleness(x *root) staleness {
	at := slotAt{x.frame.Method, x.frame.BCI, x.slot}
	s, known := t.stale[at]
	if !known {
		s = at.judge()
		t.stale[at] = s
	}
	return s
}

func (at slotAt) judge() (s staleness) {
	code := &at.method.Code
	if _, inScope := code.LocalName(at.slot, at.bci); inScope || at.slot < 0 || at.slot >= int(code.MaxLocals) {
		return s
	}
	var previous, in bytecode.Instruction
	found, iterator := false, false
	for bci := 0; bci < at.bci; previous, bci = in, in.Next {
		in, _ = bytecode.Decode(code.Bytes, bci) // the method has been translated, so it decodes
		if in.Op == bytecode.Astore && in.Index == at.slot {
			found, iterator, s.stored = true, at.callsIterator(previous), bci
			s.name, _ = code.LocalName(at.slot, in.Next)
		}
	}
	// Without a table of variables, only a loop's iterator is known to be invisible.
	s.stale = found && (iterator || hasVariableNames(at.method.Class)) && !at.readLater()
	return s
}

func (at slotAt) callsIterator(in bytecode.Instruction) bool {
	if in.Op != bytecode.Invokeinterface && in.Op != bytecode.Invokevirtual {
		return false
	}
	_, name, _ := at.method.Version.File.Pool.Member(uint16(in.Index))
	return name == "iterator"
}

func hasVariableNames(c *class.Class) bool {
	for i := range c.Methods {
		for range c.Methods[i].Code.LocalVariables() {
			return true
		}
	}
	return false
}

// readLater reports whether any path from here loads the slot before it stores to it.
func (at slotAt) readLater() bool {
	code := &at.method.Code
	visited := make([]bool, len(code.Bytes))
	for work := []int{at.bci}; len(work) > 0; {
		bci := work[len(work)-1]
		if work = work[:len(work)-1]; bci >= len(visited) || visited[bci] {
			continue
		}
		visited[bci] = true
		for _, h := range code.Handlers() {
			if int(h.Start) <= bci && bci < int(h.End) {
				work = append(work, int(h.Target))
			}
		}
		in, _ := bytecode.Decode(code.Bytes, bci)
		switch op := in.Op; {
		case op == bytecode.Aload && in.Index == at.slot, op == bytecode.Jsr, op == bytecode.Ret:
			return true
		case op == bytecode.Astore && in.Index == at.slot, op == bytecode.Athrow, bytecode.Ireturn <= op && op <= bytecode.Return:
		case op == bytecode.Goto, op == bytecode.Tableswitch, op == bytecode.Lookupswitch:
			work = append(work, in.Target)
			for i := range in.Cases() {
				_, target := in.Case(code.Bytes, i)
				work = append(work, target)
			}
		case bytecode.Ifeq <= op && op <= bytecode.IfAcmpne, op == bytecode.Ifnull, op == bytecode.Ifnonnull:
			work = append(work, in.Target, in.Next)
		default:
			work = append(work, in.Next)
		}
	}
	return false
}
