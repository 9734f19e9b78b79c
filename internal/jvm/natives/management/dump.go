package management

import (
	"math"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/lang"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A dumpRequest says how much to tell of each thread.
type dumpRequest struct {
	ids                     []int64
	all                     bool  // every thread, in place of the ids
	depth                   int32 // negative for whole stacks
	monitors, synchronizers bool
}

// A threadDump is one thread at one moment. Nil stands for one that is not alive.
type threadDump struct {
	*thread
	wait           wait
	blocked, waits vm.Waits
	frames         []vm.Frame
	monitors       []native.Handle
	depths         []int32 // of the frame that entered each monitor; -1 if that is not among the frames
	synchronizers  []native.Handle
}

func getThreadInfo(t *native.Thread, idArray native.Handle, depth int32, result native.Handle) error {
	ids, err := readIDs(t, idArray, result)
	if err != nil {
		return err
	}
	infos, err := dumpRequest{ids: ids, depth: depth}.run(t)
	if err != nil {
		return err
	}
	for i := range ids {
		t.SetElement(result, i, t.Element(infos, i))
	}
	return nil
}

func dumpThreads(t *native.Thread, ids native.Handle, monitors, synchronizers bool, depth int32) (native.Handle, error) {
	r := dumpRequest{all: ids == native.Null, depth: depth, monitors: monitors, synchronizers: synchronizers}
	if !r.all {
		r.ids = vm.CopyOut[int64](t, ids)
	}
	return r.run(t)
}

// run returns a ThreadInfo[].
func (r dumpRequest) run(t *native.Thread) (native.Handle, error) {
	if r.depth < 0 {
		r.depth = math.MaxInt32
	}
	var dumps []*threadDump
	withLocks(t, func(l *locks) { dumps = r.capture(l) })
	return arrayOf(t, threadInfo, dumps, func(d *threadDump) (native.Handle, error) { return d.info(t) })
}

func (r dumpRequest) capture(l *locks) []*threadDump {
	threads := l.threads
	if !r.all {
		threads = withIDs(threads, r.ids)
	}
	var owned map[*thread][]native.Handle
	if r.synchronizers {
		owned = l.synchronizers()
	}
	dumps := make([]*threadDump, len(threads))
	for i, other := range threads {
		if other != nil {
			dumps[i] = &threadDump{thread: other, wait: l.waitOf(other), synchronizers: owned[other]}
			dumps[i].capture(l.t, r)
		}
	}
	return dumps
}

func (d *threadDump) capture(t *native.Thread, r dumpRequest) {
	const suspended, inNative = 0x100000, 0x400000
	if d.Suspended() {
		d.wait.status |= suspended
	}
	d.blocked, d.waits = d.Waits()
	for f := range d.Walker.Frames() {
		if d.Thread != t && d.wait.status&statusRunnable != 0 && f.Method.Flags.Has(classfile.Native) {
			d.wait.status |= inNative
		}
		break
	}
	for f := range d.Walker.Frames() {
		if len(d.frames) == int(r.depth) {
			break
		}
		if f.Method.Traits().Hidden {
			continue
		}
		if r.monitors {
			for _, object := range t.Walker.FrameMonitors(d.Thread, f) {
				d.monitors, d.depths = append(d.monitors, object), append(d.depths, int32(len(d.frames)))
			}
		}
		if f.Method.Class.Unloadable {
			t.Mirror(f.Method.Class) // keeps it loaded
		}
		d.frames = append(d.frames, f)
	}
	if r.monitors {
		held, _ := t.Monitors.Held(d.Thread)
		for _, object := range slices.Backward(held) {
			if !slices.ContainsFunc(d.monitors, func(h native.Handle) bool { return t.Same(h, object) }) {
				d.monitors, d.depths = append(d.monitors, object), append(d.depths, -1)
			}
		}
	}
}

func (d *threadDump) info(t *native.Thread) (native.Handle, error) {
	if d == nil {
		return native.Null, nil
	}
	trace, err := lang.NewElements(t, d.frames)
	if err != nil {
		return native.Null, err
	}
	monitors, err := arrayOf(t, "java/lang/Object", d.monitors, itself)
	if err != nil {
		return native.Null, err
	}
	depths, err := vm.NewPrimitives(t, class.Int, d.depths)
	if err != nil {
		return native.Null, err
	}
	synchronizers, err := arrayOf(t, "java/lang/Object", d.synchronizers, itself)
	if err != nil {
		return native.Null, err
	}
	owner := native.Null
	if d.wait.owner != nil {
		owner = d.wait.owner.object
	}
	millis := func(w vm.Waits) vm.Value {
		if !vm.State[threadOptions](t.VM()).showTimes.Load() {
			return vm.Long(-1)
		}
		return vm.Long(w.Time.Milliseconds())
	}
	return t.Construct(threadInfo,
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
		d.object.Value(), vm.Int(d.wait.status), d.wait.object.Value(), owner.Value(),
		vm.Long(d.blocked.Count), millis(d.blocked), vm.Long(d.waits.Count), millis(d.waits),
		trace.Value(), monitors.Value(), depths.Value(), synchronizers.Value())
}
