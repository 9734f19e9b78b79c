package parse

import (
	"errors"

	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// The limits of inlining, in instructions of register code.
const (
	trivialSize  = 12  // costs no more than the call
	warmSize     = 36  // for a call that has run a few times
	hotSize      = 160 // for one that runs about as often as its method
	budget       = 900 // in all, for what is not trivial
	forcedBudget = 3000
	deepest      = 12
	deepestForce = 40
	warmCalls    = 30
	hotCalls     = 200
)

func (a *activation) shouldInline(code *ir.Code, count int) bool {
	m, size := code.Method, code.Size()
	recursions := 0
	for outer := a; outer != nil; outer = outer.outer {
		if outer.code == code {
			recursions++
		}
	}
	switch traits := m.Traits(); {
	case traits.DontInline || traits.ChangesThread && !a.changesThread() || Refusal(code) != nil:
		return false
	case traits.ForceInline || traits.LambdaForm:
		return a.f.Parsed+size < forcedBudget && a.depth < deepestForce
	case recursions > 1 || a.depth >= deepestForce:
		return false
	case size <= trivialSize:
		return a.f.Parsed < forcedBudget
	case a.depth >= deepest || a.f.Parsed+size > budget || a.Outlined(m) || count < hotCalls && m.Class.Extends("java/lang/Throwable"):
		return false
	}
	return size <= warmSize && count >= warmCalls || size <= hotSize && count >= hotCalls
}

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
func Refusal(code *ir.Code) error {
	const mostRegisters = 4096
	switch m := code.Method; {
	case code.FrameBytes > 8*mostRegisters:
		return errRegisters
	case code.ChecksLocks:
		return errLocking
	case m.Class.Loader.IsBoot() && (m.Name == "executePrivileged" || m.Name == "runWith" || m.Name == "reserveMemory"):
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
