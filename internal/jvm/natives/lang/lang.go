// Package lang has the natives of java.lang and java.lang.ref, except those of
// reflection and processes.
package lang

import (
	"math"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the natives of this area.
var Sets = []native.Set{
	objectClass, system, runtimeClass, shutdown, thread, throwable, stackTraceElement, nullPointer,
	reference, phantomReference, finalizer, classLoader, bootLoader, module,
	virtualThread, continuation, continuationSupport, threadSnapshot,
	native.Class("java/lang/String", native.Leaf1("intern()Ljava/lang/String;", native.Leaf.Intern)),
	native.Class("java/lang/StringUTF16", native.Constant("isBigEndian()Z", vm.Bool(false))),
	native.Class("java/lang/Float",
		native.Leaf1("floatToRawIntBits(F)I", func(_ native.Leaf, f float32) int32 { return int32(math.Float32bits(f)) }),
		native.Leaf1("intBitsToFloat(I)F", func(_ native.Leaf, i int32) float32 { return math.Float32frombits(uint32(i)) })),
	native.Class("java/lang/Double",
		native.Leaf1("doubleToRawLongBits(D)J", func(_ native.Leaf, d float64) int64 { return int64(math.Float64bits(d)) }),
		native.Leaf1("longBitsToDouble(J)D", func(_ native.Leaf, l int64) float64 { return math.Float64frombits(uint64(l)) })),
}

var objectClass = native.Class("java/lang/Object",
	native.Leaf1("getClass()Ljava/lang/Class;", func(l native.Leaf, this object.Ref) object.Ref { return l.Mirror(l.ClassOf(this)) }),
	native.Leaf1("hashCode()I", native.Leaf.IdentityHash),
	native.TryLeaf1("clone()Ljava/lang/Object;", func(l native.Leaf, this object.Ref) (object.Ref, error) {
		if c := l.ClassOf(this); !l.Clones(c) {
			return object.Null, class.Errorf("CloneNotSupportedException", "%s", c.JavaName())
		}
		return native.UnlessNull(l.TryClone(this))
	}).Or(native.Func1("", (*native.Thread).Clone)),
	native.TryLeafProc1("notify()V", func(l native.Leaf, this object.Ref) error { return l.Notify(this, false) }),
	native.TryLeafProc1("notifyAll()V", func(l native.Leaf, this object.Ref) error { return l.Notify(this, true) }),
).With(native.Renamed(native.Proc2("wait(J)V", wait)))

func negativeTimeout() error {
	return class.Errorf("IllegalArgumentException", "timeout value is negative")
}

func wait(t *native.Thread, this native.Handle, millis int64) error {
	switch {
	case millis < 0:
		return negativeTimeout()
	case millis == 0:
		return t.Monitors.WaitOrUnmount(this, vm.Forever)
	}
	return t.Monitors.WaitOrUnmount(this, vm.Millis(millis))
}

var reference = native.Class("java/lang/ref/Reference",
	native.Proc0("waitForReferencePendingList()V", (*native.Thread).AwaitPendingReferences),
	native.Leaf0("hasReferencePendingList()Z", func(l native.Leaf) bool { return l.VM().Heap.HasPending() }),
	native.Func0("getAndClearReferencePendingList()Ljava/lang/ref/Reference;",
		func(t *native.Thread) (native.Handle, error) { return t.TakePendingReferences(), nil }),
	native.Leaf1("get()Ljava/lang/Object;", func(l native.Leaf, this object.Ref) object.Ref {
		return l.LoadWeak(this, l.VM().Offsets().Referent)
	}).When(func(m *vm.VM) bool { return m.Heap.Barrier().Before == barrier.Snapshot }),
).With(referent)

var phantomReference = native.Class("java/lang/ref/PhantomReference").With(referent)

var referent = []native.Method{
	native.Leaf2("refersTo0(Ljava/lang/Object;)Z", func(l native.Leaf, this, other object.Ref) bool {
		return l.Load(this, l.VM().Offsets().Referent) == other
	}),
	native.LeafProc1("clear0()V", func(l native.Leaf, this object.Ref) { l.Store(this, l.VM().Offsets().Referent, object.Null) }),
}

var finalizer = native.Class("java/lang/ref/Finalizer",
	native.Leaf0("isFinalizationEnabled()Z", func(l native.Leaf) bool { return !l.VM().ClassConfig().NoFinalization }),
	native.Nothing("reportComplete(Ljava/lang/Object;)V"), // feeds the flight recorder
)
