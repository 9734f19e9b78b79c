package management

import (
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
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
		native.Constant("isThreadCpuTimeEnabled()Z", vm.Bool(false)),
	),
	native.Class("sun/management/ThreadImpl",
		native.Func0("getThreads()[Ljava/lang/Thread;", func(t *native.Thread) (native.Handle, error) {
			return threadArray(t, liveThreads(t))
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
			for _, other := range liveThreads(t) {
				if id == 0 || id == other.id {
					other.ResetWaitTimes()
				}
			}
			return nil
		}),

		native.LeafProc1("setThreadAllocatedMemoryEnabled0(Z)V", func(l native.Leaf, on bool) {
			vm.State[threadOptions](l.VM()).hideBytes.Store(!on)
		}),
		native.Leaf0("getTotalThreadAllocatedMemory()J", func(l native.Leaf) int64 { return int64(l.VM().Heap.AllocatedBytes()) }),
		native.Func1("getThreadAllocatedMemory0(J)J", func(t *native.Thread, id int64) (int64, error) {
			if id == 0 {
				return int64(t.AllocatedBytes()), nil
			}
			return withIDs(liveThreads(t), []int64{id})[0].allocatedBytes(), nil
		}),
		native.Proc2("getThreadAllocatedMemory1([J[J)V", func(t *native.Thread, idArray, result native.Handle) error {
			ids, err := readIDs(t, idArray, result)
			for i, other := range withIDs(liveThreads(t), ids) {
				t.SetElement(result, i, vm.Long(other.allocatedBytes()))
			}
			return err
		}),
	),
}

// threadOptions say what the bean reports. The VM always keeps both figures.
type threadOptions struct{ showTimes, hideBytes atomic.Bool }

// A thread is a live one, with what Java knows it by. Nil stands for one that is not alive.
type thread struct {
	*vm.Thread
	object native.Handle
	id     int64
}

// liveThreads leaves out those that Java does not see as alive: one that is
// still getting its object, and one that has already woken its joiners.
func liveThreads(t *native.Thread) (live []*thread) {
	for _, other := range t.VM().Threads() {
		object := t.Object(other)
		if object == native.Null || t.ThreadOf(object) != other {
			continue
		}
		if id := t.Field(object, library.ThreadID).Long(); id != 0 {
			live = append(live, &thread{other, object, id})
		}
	}
	return live
}

func withIDs(live []*thread, ids []int64) []*thread {
	byID := make(map[int64]*thread, len(live))
	for _, other := range live {
		byID[other.id] = other
	}
	found := make([]*thread, len(ids))
	for i, id := range ids {
		found[i] = byID[id]
	}
	return found
}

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

func (other *thread) allocatedBytes() int64 {
	if other == nil {
		return -1
	}
	return int64(other.AllocatedBytes())
}

func threadCounter(signature string, counts func(*vm.Thread) bool) native.Method {
	return native.Func1(signature, func(t *native.Thread, _ native.Handle) (n int32, _ error) {
		for _, other := range liveThreads(t) {
			if counts(other.Thread) {
				n++
			}
		}
		return n, nil
	})
}

func threadArray(t *native.Thread, threads []*thread) (native.Handle, error) {
	return arrayOf(t, threadClass, threads, func(other *thread) (native.Handle, error) { return other.object, nil })
}
