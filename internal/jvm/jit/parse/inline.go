package parse

import (
	"errors"
	"math"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The limits of inlining, in instructions of register code that would be parsed.
const (
	trivialSize                  = 12      // costs no more than the call
	warmSize                     = 36      // for a call that is made now and then
	hotSize                      = 160     // for one that is made about as often as the code is entered
	outlinedSize                 = 320     // of the code of a method that is better called than copied
	receiverSize, receiverBudget = 64, 900 // for a rare call that would let its receiver escape
	usual                        = 0.4     // the frequency of what most calls of the code run
	recursiveSize                = 64
	forcedBudget                 = 3000 // in all
	thriftyPercent               = 25   // of a budget
	deepest                      = 15
	deepestForce                 = 40
	warmCalls                    = 30 // in the interpreter
	hotCalls                     = 200
)

// Routine is the size of code that was written by hand, and is never replaced by its bytecode.
const Routine = math.MaxInt32

// allowance returns the largest method to inline at a call of some frequency, and how large the whole may then be.
// Calls are met in the order of the code, so the rare ones must leave room for the frequent.
func allowance(frequency float32) (size, budget int) {
	switch {
	case frequency >= 2:
		return hotSize, 1800
	case frequency >= usual:
		return hotSize, 1100
	case frequency >= 0.1:
		return hotSize, 600
	case frequency >= 0.01:
		return warmSize, 500
	}
	return trivialSize, 0
}

func (a *activation) shouldInline(code *ir.Code, args []*ssa.Value, count int) bool {
	m, size := code.Method, code.Size()
	if size > trivialSize && size <= 4*hotSize {
		size = a.liveSize(code)
	}
	recursions := 0
	for outer := a; outer != nil; outer = outer.outer {
		if outer.code == code {
			recursions++
		}
	}
	largest, budget := allowance(a.block.Frequency)
	if (largest < hotSize || count < warmCalls) && a.sparesReceiver(m, args) {
		if a.f.Stinted = a.f.Stinted || a.Thrifty; !a.Thrifty {
			largest, budget, count = max(largest, receiverSize), max(budget, receiverBudget), max(count, warmCalls)
		}
	}
	traits := m.Traits()
	switch {
	case traits.DontInline || traits.ChangesThread && !a.changesThread() || Refusal(a.vm, code) != nil:
		return false
	case traits.ForceInline || traits.LambdaForm:
		return a.f.Parsed+size < forcedBudget && a.depth < deepestForce
	case recursions > 2 || recursions > 0 && size > recursiveSize || a.depth >= deepestForce:
		return false
	case size <= trivialSize && (traits.Intrinsic == intrinsic.None || a.OwnSize(m) <= outlinedSize):
		return a.f.Parsed < forcedBudget
	case a.depth >= deepest || size > largest || a.f.Parsed+size > budget || count < warmCalls:
		return false
	case count < hotCalls && m.Class.Extends("java/lang/Throwable"):
		return false
	case a.isOutlined(m, budget) && (traits.Intrinsic != intrinsic.None || recursions > 0 || !slices.ContainsFunc(args, isLambda)):
		return false
	case a.Thrifty && a.f.Parsed+size > budget*thriftyPercent/100:
		a.f.Stinted = true
		return false
	}
	return true
}

// sparesReceiver reports whether a call that has seldom run is worth inlining so that its receiver, made in this code, does not escape. That is so
// on the usual path, as before a long loop, and under a lock that could then be removed: the method is synchronized or called by one that is, as when a Vector grows.
func (a *activation) sparesReceiver(m *class.Method, args []*ssa.Value) bool {
	if m.IsStatic() || args[0].Unchecked().Op != ssa.New {
		return false
	} else if a.block.Frequency >= usual {
		return true
	}
	for ; a.outer != nil && !m.Flags.Has(classfile.Synchronized); a = a.outer {
		m = a.code.Method
	}
	return m.Flags.Has(classfile.Synchronized)
}

// isOutlined reports whether a method has so much code of its own that it is better called. In a loop of busy code it is still copied, if all of it fits.
func (a *activation) isOutlined(m *class.Method, budget int) bool {
	size := a.OwnSize(m)
	if size <= outlinedSize || a.block.Frequency < 2 || a.f.Parsed+size > budget {
		return size > outlinedSize
	}
	a.f.Stinted = a.f.Stinted || a.Thrifty
	return a.Thrifty
}

// isLambda reports whether a value is of a known hidden class. A method that many callers pass theirs to is worth a copy for each.
func isLambda(v *ssa.Value) bool { return v.Exact && v.Type.Hidden }

// changesThread reports whether the method being compiled mounts or unmounts a virtual
// thread. In any other, the current thread is a constant.
func (a *activation) changesThread() bool {
	for a.outer != nil {
		a = a.outer
	}
	return a.code.Method.Traits().ChangesThread
}

// The reasons for which a method may not run as machine code.
var (
	errRegisters  = errors.New("it has over 4096 registers")
	errLocking    = errors.New("its locking cannot be proved to be in pairs")
	errParameters = errors.New("the VM reads its parameters from its frame")
)

// Refusal returns why a method may not run as machine code, or nil.
func Refusal(machine *vm.VM, code *ir.Code) error {
	const mostRegisters = 4096
	switch m := code.Method; {
	case code.FrameBytes > 8*mostRegisters:
		return errRegisters
	case code.ChecksLocks:
		return errLocking
	case m.Class.Loader.IsBoot() && m.Name == "reserveMemory" && machine.Hooks().Observer != nil:
		return errParameters
	}
	return nil
}

func (a *activation) inline(code *ir.Code, args []*ssa.Value) *ssa.Value {
	inner := a.activate(code, a)
	copy(inner.registers, args)
	inner.parseFrom(0)
	if len(inner.returns) == 0 {
		a.block = nil
		return nil
	}
	var result []*ssa.Value
	if a.block, result = a.merge(inner.returns, nil); len(result) == 0 {
		return nil
	}
	return result[0]
}
