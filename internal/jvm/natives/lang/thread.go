package lang

import (
	"iter"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/offheap"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var thread = native.Class("java/lang/Thread",
	native.Proc1("start0()V", (*native.Thread).Start),
	native.Proc1("sleep(J)V", func(t *native.Thread, millis int64) error {
		if millis < 0 {
			return negativeTimeout()
		}
		return t.Sleep(vm.Millis(millis))
	}),
	native.Leaf1("isAlive()Z", func(l native.Leaf, this object.Ref) bool {
		return l.Get(this, l.ClassOf(this).LibraryField(library.ThreadNumber)) != 0
	}),
	native.TryLeaf1("holdsLock(Ljava/lang/Object;)Z", func(l native.Leaf, r object.Ref) (bool, error) {
		if r == object.Null {
			return false, vm.NullPointer()
		}
		return l.HoldsLock(r), nil
	}),
	native.Proc1("interrupt0()V", Unpark),
	native.Proc2("stop0(Ljava/lang/Object;)V", (*native.Thread).Stop),
	native.Proc1("suspend0()V", (*native.Thread).Suspend),
	native.Proc1("resume0()V", (*native.Thread).Resume),
	native.Proc2("setPriority0(I)V", func(t *native.Thread, this native.Handle, priority int32) error {
		t.SetField(t.ThreadState(this), library.ThreadPriority, vm.Int(priority))
		return nil
	}),
	native.Nothing("clearInterruptEvent()V"),             // Windows only
	native.Nothing("setNativeName(Ljava/lang/String;)V"), // a goroutine has no name
	native.Nothing("ensureMaterializedForStackWalk(Ljava/lang/Object;)V"),
	native.Func1("dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dumpThreads),
	native.Func1("getStackTrace0()Ljava/lang/Object;", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		return snapshot(t, t.VM().TraceDepth(), this)[0].elements(t)
	}),
	native.Leaf0("getNextThreadIdOffset()J", func(l native.Leaf) int64 { return vm.State[threadIDs](l.VM()).address(l.VM()) }),
	native.Leaf0("scopedValueCache()[Ljava/lang/Object;", func(l native.Leaf) object.Ref { return *l.ScopedValues() }),
	native.LeafProc1("setScopedValueCache([Ljava/lang/Object;)V", func(l native.Leaf, cache object.Ref) { *l.ScopedValues() = cache }),
	native.Func0("findScopedValueBindings()Ljava/lang/Object;", findScopedValueBindings),
	native.Leaf0("currentThread()Ljava/lang/Thread;", native.Leaf.CurrentThread),
	native.Leaf0("currentCarrierThread()Ljava/lang/Thread;", native.Leaf.CarrierThread),
	native.LeafProc2("setCurrentThread(Ljava/lang/Thread;)V", func(l native.Leaf, _, thread object.Ref) { l.SetCurrentThread(thread) }),
).With(
	native.Renamed(native.Proc0("yield()V", func(t *native.Thread) error {
		t.Blocking(runtime.Gosched)
		return nil
	})),
	native.Proc1("sleep0(J)V", func(t *native.Thread, nanos int64) error { return t.Sleep(time.Duration(nanos)) }).Also("sleepNanos0(J)V"),
	native.Func0("getThreads()[Ljava/lang/Thread;", allThreads).Also("getAllThreads()[Ljava/lang/Thread;"),
)

// Unpark wakes the thread behind a java.lang.Thread, if it is alive.
func Unpark(t *native.Thread, object native.Handle) error {
	if object == native.Null {
		return nil
	}
	if other := t.ThreadOf(object); other != nil {
		other.Unpark()
		t.MakeWay()
	}
	return nil
}

// threadIDs is the counter from which the library numbers threads, through Unsafe.
type threadIDs struct {
	once    sync.Once
	counter int64
}

func (ids *threadIDs) address(machine *vm.VM) int64 {
	ids.once.Do(func() {
		ids.counter = offheap.Allocate(machine, 8)
		// The library gives the main thread a fixed id; the others follow it.
		first := int64(2)
		if f := machine.Classes.Boot.Find("java/lang/Thread").LibraryField(library.ThreadFirstID); f != nil {
			first = int64(f.Class.File.Pool.Bits(f.Constant)) + 1
		}
		*(*int64)(native.Pointer(ids.counter)) = first
	})
	return ids.counter
}

func allThreads(t *native.Thread) (native.Handle, error) {
	var objects []native.Handle
	t.StopFor("ThreadDump", func() {
		for _, other := range t.VM().Threads() {
			if object := t.Object(other); object != native.Null && t.Field(object, library.ThreadNumber) != 0 {
				objects = append(objects, object)
			}
		}
	})
	return t.BuildArray(t.VM().Classes.Boot.Find("java/lang/Thread"), len(objects), func(i int) (native.Handle, error) { return objects[i], nil })
}

// A stack is the frames of a thread at one moment.
type stack struct {
	alive  bool
	frames []vm.Frame
}

// snapshot takes at most depth frames of each thread.
func snapshot(t *native.Thread, depth int, objects ...native.Handle) []stack {
	stacks := make([]stack, len(objects))
	t.StopFor("ThreadDump", func() {
		for i, object := range objects {
			other, frames := runningFrames(t, object)
			if stacks[i].alive = other != nil; other == nil {
				continue
			}
			for f := range frames {
				if !t.Walker.Hides(f.Method) && len(stacks[i].frames) < depth {
					t.Mirror(f.Method.Class) // keeps it loaded
					stacks[i].frames = append(stacks[i].frames, f)
				}
			}
		}
	})
	return stacks
}

// runningFrames returns the frames of a platform thread, or of a virtual one that is mounted,
// and the thread that they lie on. The world must be stopped.
func runningFrames(t *native.Thread, object native.Handle) (*native.Thread, iter.Seq[vm.Frame]) {
	if other := t.ThreadOf(object); other != nil {
		return other, other.Walker.CarrierFrames()
	} else if other = t.Carrier(object); other != nil {
		return other, other.Walker.CurrentFrames()
	}
	return nil, nil
}

func (s stack) elements(t *native.Thread) (native.Handle, error) {
	if !s.alive {
		return native.Null, nil
	}
	return NewElements(t, s.frames)
}

func dumpThreads(t *native.Thread, threads native.Handle) (native.Handle, error) {
	objects := make([]native.Handle, t.Length(threads))
	for i := range objects {
		objects[i] = t.Element(threads, i).Handle()
	}
	stacks := snapshot(t, math.MaxInt, objects...)
	trace, err := t.Loading.BootClass("[Ljava/lang/StackTraceElement;")
	if err != nil {
		return native.Null, err
	}
	return t.BuildArray(trace, len(stacks), func(i int) (native.Handle, error) { return stacks[i].elements(t) })
}

// findScopedValueBindings recovers the bindings after a stack overflow, from
// the innermost frame that installed some.
func findScopedValueBindings(t *native.Thread) (native.Handle, error) {
	for f := range t.Walker.CurrentFrames() {
		if c := f.Method.Class.Name; f.Method.Name == "runWith" && (c == "java/lang/Thread" || c == "java/lang/ScopedValue$Carrier") {
			if bindings := t.Walker.Parameter(f, 1); bindings != native.Null {
				return bindings, nil
			}
		}
	}
	return native.Null, nil
}
