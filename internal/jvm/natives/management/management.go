// Package management holds the natives of java.management and jdk.management:
// what the platform's beans say of the VM, its memory and its threads. What they
// say of the machine is in each system's own natives.
//
// The beans only read. Figures come from one snapshot of the heap, or of the
// threads with the world stopped; the history of collections comes from the
// heap's event stream, through a [Listener]. What cannot be measured, such as a
// goroutine's processor time, is declared unsupported.
//
// Invariants:
//
//  1. Each memory pool and each manager has one bean.
//  2. The listener runs inside a pause, so it only queues notifications. A
//     service thread, started for the first subscriber, delivers them in order.
package management

import (
	"os"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
)

// Sets are this area's natives.
var Sets = slices.Concat(runtimeSets, memorySets, collectionSets, thresholdSets, threadSets, flagSets, remoteSets)

const vmManagement = "sun/management/VMManagementImpl"

var runtimeSets = []native.Set{
	native.Class(vmManagement,
		native.Func0("getVersion0()Ljava/lang/String;", interfaceVersion),
		native.Proc0("initOptionalSupportFields()V", declareSupport),
		native.Func1("getVmArguments0()[Ljava/lang/String;", func(t *native.Thread, _ native.Handle) (native.Handle, error) {
			return t.NewStrings(t.VM().Library().Arguments)
		}),
		getter("getProcessId()I", func(*vm.VM) int32 { return int32(os.Getpid()) }),
		getter("getAvailableProcessors()I", func(m *vm.VM) int32 { return int32(m.Processors()) }),
		getter("getStartupTime()J", func(m *vm.VM) int64 { return m.Started.UnixMilli() }),
		getter("getTotalCompileTime()J", func(m *vm.VM) int64 { return m.Compiler().Usage().Compiling.Milliseconds() }),
		getter("getUptime0()J", func(m *vm.VM) int64 { return clock.Since(m.Started).Milliseconds() }),
		getter("getTotalClassCount()J", func(m *vm.VM) int64 { return m.Classes.Defined.Load() }),
		getter("getUnloadedClassCount()J", func(m *vm.VM) int64 { return m.Classes.Unloaded.Load() }),
		getter("getVerboseGC()Z", func(m *vm.VM) bool { return m.Hooks().Log != nil && m.Hooks().Log.Verbose() }),
		getter("getVerboseClass()Z", func(m *vm.VM) bool { return m.Hooks().Log != nil && m.Hooks().Log.VerboseClass() }),
	),
	native.Class("sun/management/ClassLoadingImpl",
		native.TryLeafProc1("setVerboseClass(Z)V", func(l native.Leaf, on bool) error {
			log := l.VM().Hooks().Log
			if log == nil {
				return noLog(on, "class loading")
			}
			log.SetVerboseClass(on)
			return nil
		}),
	),
	native.Class("sun/management/MemoryImpl",
		native.TryLeafProc2("setVerboseGC(Z)V", func(l native.Leaf, _ object.Ref, on bool) error {
			log := l.VM().Hooks().Log
			if log == nil {
				return noLog(on, "collections")
			}
			log.SetVerbose(on)
			return nil
		}),
	),
}

// getter binds an instance method whose answer depends only on the VM.
func getter[R native.Raw](signature string, f func(*vm.VM) R) native.Method {
	return native.Leaf1(signature, func(l native.Leaf, _ object.Ref) R { return f(l.VM()) })
}

func noLog(wanted bool, subject string) error {
	if !wanted {
		return nil
	}
	return vm.Throwf("java/lang/UnsupportedOperationException", "this virtual machine has no log of %s", subject)
}

// interfaceVersion is that of the interface between this JDK's beans and its VM.
func interfaceVersion(t *native.Thread) (native.Handle, error) {
	if t.VM().JavaVersion() < 21 {
		return t.NewString("3.0")
	}
	return t.NewString("4.0")
}

// declareSupport sets the flags of the optional features; the others stay false.
func declareSupport(t *native.Thread) error {
	c, err := t.Loading.BootClass(vmManagement)
	if err != nil {
		return err
	}
	for _, feature := range [...]*library.Field{
		library.SupportsContention, library.SupportsMonitorUsage, library.SupportsSynchronizerUsage,
		library.SupportsAllocatedMemory, library.SupportsNotifications, library.SupportsCompileTime,
		library.SupportsOwnCPUTime, library.SupportsCPUTime,
	} {
		t.Set(native.Null, c.LibraryField(feature), vm.Bool(true))
	}
	return nil
}

// arrayOf makes an array of a class of the JDK, with an element for each item.
func arrayOf[T any](t *native.Thread, className string, items []T, element func(T) (native.Handle, error)) (native.Handle, error) {
	c, err := t.Loading.BootClass(className)
	if err != nil {
		return native.Null, err
	}
	return t.BuildArray(c, len(items), func(i int) (native.Handle, error) { return element(items[i]) })
}

func itself(h native.Handle) (native.Handle, error) { return h, nil }

// checkRoom refuses an array that the library has not made long enough for a result.
func checkRoom(t *native.Thread, array native.Handle, length int) error {
	switch {
	case array == native.Null:
		return vm.NullPointer()
	case t.Length(array) < length:
		return vm.Throwf("java/lang/IllegalArgumentException", "an array of %d cannot take %d results", t.Length(array), length)
	}
	return nil
}
