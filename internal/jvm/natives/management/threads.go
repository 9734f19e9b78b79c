package management

import (
	"slices"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/threaddump"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	threadClass = "java/lang/Thread"
	threadInfo  = "java/lang/management/ThreadInfo"
)

var threadSets = []native.Set{
	native.Class(vmManagement,
		getter("getTotalThreadCount()J", func(m *vm.VM) int64 { started, _ := m.ThreadCounts(false); return started }),
		getter("getPeakThreadCount()I", func(m *vm.VM) int32 { _, peak := m.ThreadCounts(false); return int32(peak) }),
		threadCounter("getLiveThreadCount()I", func(*vm.Thread) bool { return true }),
		threadCounter("getDaemonThreadCount()I", func(other *vm.Thread) bool { return other.Daemon }),
		getter("isThreadContentionMonitoringEnabled()Z", func(m *vm.VM) bool { return vm.State[threadOptions](m).showTimes.Load() }),
		getter("isThreadAllocatedMemoryEnabled()Z", func(m *vm.VM) bool { return !vm.State[threadOptions](m).hideBytes.Load() }),
		getter("isThreadCpuTimeEnabled()Z", func(m *vm.VM) bool { return !vm.State[threadOptions](m).hideCPU.Load() }),
	),
	native.Class("sun/management/ThreadImpl",
		native.Func0("getThreads()[Ljava/lang/Thread;", func(t *native.Thread) (native.Handle, error) {
			return threadArray(t, threaddump.Live(t))
		}),
		native.LeafProc0("resetPeakThreadCount0()V", func(l native.Leaf) { l.VM().ThreadCounts(true) }),
		native.Proc3("getThreadInfo1([JI[L"+threadInfo+";)V", getThreadInfo),
		native.Func4("dumpThreads0([JZZI)[L"+threadInfo+";", dumpThreads),
		deadlockFinder("findMonitorDeadlockedThreads0", false),
		deadlockFinder("findDeadlockedThreads0", true),

		native.LeafProc1("setThreadContentionMonitoringEnabled0(Z)V", func(l native.Leaf, on bool) {
			vm.State[threadOptions](l.VM()).showTimes.Store(on)
		}),
		native.Proc1("resetContentionTimes0(J)V", func(t *native.Thread, id int64) error {
			for _, other := range threaddump.Live(t) {
				if id == 0 || id == other.JavaID {
					other.ResetWaitTimes()
				}
			}
			return nil
		}),

		native.LeafProc1("setThreadAllocatedMemoryEnabled0(Z)V", func(l native.Leaf, on bool) {
			vm.State[threadOptions](l.VM()).hideBytes.Store(!on)
		}),
		native.Leaf0("getTotalThreadAllocatedMemory()J", func(l native.Leaf) int64 { return int64(l.VM().Heap.AllocatedBytes()) }),
		native.LeafProc1("setThreadCpuTimeEnabled0(Z)V", func(l native.Leaf, on bool) {
			vm.State[threadOptions](l.VM()).hideCPU.Store(!on)
		}),
	).With(
		threadFigure("getThreadAllocatedMemory", func(_, of *vm.Thread) int64 { return int64(of.AllocatedBytes()) }),
		threadFigure("getThreadTotalCpuTime", func(t, of *vm.Thread) int64 { total, _ := t.CPUTime(of); return int64(total) }),
		threadFigure("getThreadUserCpuTime", func(t, of *vm.Thread) int64 { _, user := t.CPUTime(of); return int64(user) }),
	),
}

// threadOptions say what the bean reports. The VM always keeps the figures.
type threadOptions struct{ showTimes, hideBytes, hideCPU atomic.Bool }

// readIDs returns the ids that a native is asked about, if it has room for the answers.
func readIDs(t *native.Thread, ids, result native.Handle) ([]int64, error) {
	if ids == native.Null {
		return nil, vm.NullPointer()
	}
	if err := checkRoom(t, result, t.Length(ids)); err != nil {
		return nil, err
	}
	return vm.CopyOut[int64](t, ids), nil
}

// threadFigure declares the natives that give a figure for one thread and for several. The
// id 0 stands for the current thread, and the figure -1 for one that is not alive.
func threadFigure(name string, figure func(t, of *vm.Thread) int64) []native.Method {
	orNone := func(t *native.Thread, of *threaddump.Thread) int64 {
		if of == nil {
			return -1
		}
		return figure(t, of.Thread)
	}
	return []native.Method{
		native.Func1(name+"0(J)J", func(t *native.Thread, id int64) (int64, error) {
			if id == 0 {
				return figure(t, t), nil
			}
			return orNone(t, threaddump.WithIDs(threaddump.Live(t), []int64{id})[0]), nil
		}),
		native.Proc2(name+"1([J[J)V", func(t *native.Thread, idArray, result native.Handle) error {
			ids, err := readIDs(t, idArray, result)
			for i, other := range threaddump.WithIDs(threaddump.Live(t), ids) {
				t.SetElement(result, i, vm.Long(orNone(t, other)))
			}
			return err
		}),
	}
}

func threadCounter(signature string, counts func(*vm.Thread) bool) native.Method {
	return native.Func1(signature, func(t *native.Thread, _ native.Handle) (n int32, _ error) {
		for _, other := range threaddump.Live(t) {
			if counts(other.Thread) {
				n++
			}
		}
		return n, nil
	})
}

func threadArray(t *native.Thread, threads []*threaddump.Thread) (native.Handle, error) {
	return arrayOf(t, threadClass, threads, func(other *threaddump.Thread) (native.Handle, error) { return other.Object, nil })
}

func deadlockFinder(name string, withSynchronizers bool) native.Method {
	return native.Func0(name+"()[Ljava/lang/Thread;", func(t *native.Thread) (native.Handle, error) {
		threads := slices.Concat(threaddump.Deadlocks(t, withSynchronizers)...)
		if len(threads) == 0 {
			return native.Null, nil
		}
		return threadArray(t, threads)
	})
}
