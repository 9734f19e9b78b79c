package parse

import (
	"strings"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (a *activation) unsafeAccess(m *class.Method, args []*ssa.Value) (*ssa.Value, bool) {
	name, traits := m.Name, m.Traits()
	if len(args) < 3 || traits.Params[1] != class.Reference || traits.Params[2] != class.Long {
		return nil, false
	}
	var v *ssa.Value
	raw := func(op ssa.Op, result, memory class.Kind, values ...*ssa.Value) {
		v = a.f.NewValue(op, result.Computational(), append(args[1:3:3], values...)...)
		v.Memory = memory
	}
	isNative, word := m.Flags.Has(classfile.Native), len(args) > 3 && strings.IndexByte("IJL", byte(traits.Params[3])) >= 0
	switch {
	case len(args) == 3 && strings.HasPrefix(name, "get") && (isNative || strings.HasSuffix(name, "Unaligned")):
		if raw(ssa.RawLoad, traits.Result, traits.Result); v.Memory == class.Boolean {
			v.Memory = class.Byte // it may hold anything
		}
		v.Volatile = strings.HasSuffix(name, "Volatile")
	case len(args) == 4 && strings.HasPrefix(name, "put"):
		raw(ssa.RawStore, class.Void, traits.Params[3], args[3])
		if v.Volatile = strings.HasSuffix(name, "Volatile"); strings.HasSuffix(name, "Release") {
			v.Order = ssa.Release
		}
	case word && strings.HasPrefix(name, "getAndAdd"):
		raw(ssa.RawAdd, traits.Result, traits.Result, args[3])
	case word && strings.HasPrefix(name, "getAndSet"):
		raw(ssa.RawSwap, traits.Result, traits.Result, args[3])
	case isNative && strings.HasPrefix(name, "compareAnd"):
		raw(ssa.RawExchange, traits.Params[3], traits.Params[3], args[4], args[3])
	default:
		return nil, false
	}
	if f := fieldBehind(v); f != nil && v.Op == ssa.RawLoad && isPlain(m) {
		return a.field(a.nonNull(args[1]), f), true
	} else if v.Memory != class.Reference && isPlain(m) {
		v.Touches = a.reach(args[1])
	}
	if v.Op != ssa.RawLoad && v.Memory == class.Reference && a.vm.Heap.Barrier().Before != barrier.NoLog {
		return nil, false // the native does the logging
	}
	if v.Memory == class.Reference && a.vm.Heap.Barrier().Before == barrier.Snapshot {
		return a.loadUnlessReferent(v, m, args), true
	}
	access := func() *ssa.Value {
		if a.store(v); strings.HasPrefix(name, "compareAndSet") {
			return a.test(ssa.Eq, v, args[3])
		} else if traits.Result == class.Boolean {
			return a.test(ssa.Ne, v, a.f.Int(0))
		}
		return v
	}
	if v.Memory == class.Reference || args[1].NonNull {
		return access(), true
	}
	if !a.CatchesFaults {
		return a.unlessInFile(access, m, args), true
	}
	v.State, v.Restores, v.Reason = a.stateBefore(), true, ssa.Forced // the native then faults too, and throws
	return access(), true
}

// unlessInFile keeps an access inline only where it cannot be to a mapped file.
// That may fault, and only a native can turn a fault into an InternalError.
func (a *activation) unlessInFile(access func() *ssa.Value, m *class.Method, args []*ssa.Value) *ssa.Value {
	null, mapped := a.f.Null(), a.vm.MappedFile
	if mapped.Load() == 0 {
		flag := a.f.NewValue(ssa.RawLoad, class.Int, null, a.f.Const(class.Long, int64(uintptr(unsafe.Pointer(mapped)))))
		flag.Memory = class.Int
		none := a.f.NewValue(ssa.Guard, class.Void, a.add(flag), a.f.Int(0))
		none.Cond = ssa.Eq
		a.check(none, ssa.Mispredicted)
		return access()
	}
	var results []edge
	a.branch(ssa.Eq, args[1], null, func(offHeap bool) {
		if offHeap {
			results = a.appendResult(results, a.emitCall(ssa.Call, a.entryOf(m), args))
		} else {
			results = a.appendResult(results, access())
		}
	})
	return a.joinResults(results)
}

// loadUnlessReferent leaves to the native a load that may need the read barrier.
func (a *activation) loadUnlessReferent(load *ssa.Value, m *class.Method, args []*ssa.Value) *ssa.Value {
	var results []edge
	a.branch(ssa.Eq, args[2], a.f.Const(class.Long, int64(a.vm.Offsets().Referent)), func(mayBeReferent bool) {
		if mayBeReferent {
			results = a.appendResult(results, a.emitCall(ssa.Call, a.entryOf(m), args))
		} else {
			results = a.appendResult(results, a.add(load))
		}
	})
	return a.joinResults(results)
}
