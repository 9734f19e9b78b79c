package parse

import (
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/library"
)

// early returns what an instruction stands for that has run while its class was being initialised,
// and so has its operands but is still a Resolve. Other threads must wait at it, which they
// leave for the interpreter to do. Once the initializer ends, so does the code.
func (a *activation) early() ir.Instr {
	i := a.code.Instrs[a.index].Snapshot()
	var op ir.Op
	var c *class.Class
	switch a.bytecode().Op {
	case bytecode.Invokestatic:
		op, c = ir.CallStatic, a.vm.Classes.MethodAt(class.Address(i.X)).Class
	case bytecode.New:
		op, c = ir.New, a.named(i)
	default: // the field says what kind it is, and the instruction's result whether it is read
		op, c = ir.GetStatic8, a.named(i)
	}
	if c.IsInitialized() || a.isInitializer(c) {
		i.Op = op
	}
	return i
}

// isInitializer reports whether this thread is initialising a class. If so, only it gets past here.
func (a *activation) isInitializer(c *class.Class) bool {
	running, self := a.Leaf.Initializing(c)
	if running == nil || a.changesThread() {
		return false
	}
	id := a.vm.Classes.Boot.Find("java/lang/Thread").LibraryField(library.ThreadID)
	mine := a.Leaf.Get(self, id).Long()
	if mine == 0 { // it is still being constructed
		return false
	}
	a.f.Assume(running)
	current := a.op(ssa.CurrentThread, class.Reference)
	current.NonNull = true
	same := a.f.NewValue(ssa.Guard, class.Void, a.field(current, id), a.f.Const(class.Long, mine))
	same.Cond = ssa.Eq
	a.check(same, ssa.Forced)
	return true
}
