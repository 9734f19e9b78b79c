package management

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/lang"
	"github.com/tenure/tenure/internal/jvm/threaddump"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func getThreadInfo(t *native.Thread, idArray native.Handle, depth int32, result native.Handle) error {
	ids, err := readIDs(t, idArray, result)
	if err != nil {
		return err
	}
	infos, err := threadInfos(t, threaddump.Request{IDs: ids, Depth: depth})
	if err != nil {
		return err
	}
	for i := range ids {
		t.SetElement(result, i, t.Element(infos, i))
	}
	return nil
}

func dumpThreads(t *native.Thread, ids native.Handle, monitors, synchronizers bool, depth int32) (native.Handle, error) {
	r := threaddump.Request{All: ids == native.Null, Depth: depth, Monitors: monitors, Synchronizers: synchronizers}
	if !r.All {
		r.IDs = vm.CopyOut[int64](t, ids)
	}
	return threadInfos(t, r)
}

// threadInfos returns a ThreadInfo[].
func threadInfos(t *native.Thread, r threaddump.Request) (native.Handle, error) {
	return arrayOf(t, threadInfo, r.Take(t), func(d *threaddump.Dump) (native.Handle, error) { return newThreadInfo(t, d) })
}

func newThreadInfo(t *native.Thread, d *threaddump.Dump) (native.Handle, error) {
	if d == nil {
		return native.Null, nil
	}
	trace, err := lang.NewElements(t, d.Frames)
	if err != nil {
		return native.Null, err
	}
	monitors, err := arrayOf(t, "java/lang/Object", d.Monitors, itself)
	if err != nil {
		return native.Null, err
	}
	depths, err := vm.NewPrimitives(t, class.Int, d.Depths)
	if err != nil {
		return native.Null, err
	}
	synchronizers, err := arrayOf(t, "java/lang/Object", d.Synchronizers, itself)
	if err != nil {
		return native.Null, err
	}
	owner := native.Null
	if d.Wait.Owner != nil {
		owner = d.Wait.Owner.Object
	}
	millis := func(w vm.Waits) vm.Value {
		if !vm.State[threadOptions](t.VM()).showTimes.Load() {
			return vm.Long(-1)
		}
		return vm.Long(w.Time.Milliseconds())
	}
	return t.Construct(threadInfo,
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
		d.Object.Value(), vm.Int(d.Wait.Status), d.Wait.Object.Value(), owner.Value(),
		vm.Long(d.Blocked.Count), millis(d.Blocked), vm.Long(d.Waited.Count), millis(d.Waited),
		trace.Value(), monitors.Value(), depths.Value(), synchronizers.Value())
}
