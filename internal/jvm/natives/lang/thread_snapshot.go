package lang

import (
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const snapshotClass = "jdk/internal/vm/ThreadSnapshot"

// The library's thread dumps, which list virtual threads too, ask for one thread at a time.
var threadSnapshot = native.Class(snapshotClass,
	native.Func1("create(Ljava/lang/Thread;)L"+snapshotClass+";", func(t *native.Thread, thread native.Handle) (native.Handle, error) {
		s := threadState{thread: thread}
		if t.StopFor("ThreadDump", func() { s.capture(t) }); s.status&statusAlive == 0 {
			return native.Null, nil
		}
		return s.snapshot(t)
	}),
)

// Bits of a thread's status, as JVMTI defines them.
const (
	statusAlive   = 0x1
	statusInWait  = 0x100
	statusParked  = 0x200
	statusBlocked = 0x400
)

// A threadState is one thread at one moment.
type threadState struct {
	thread, carrier, awaited native.Handle
	status                   int32
	frames                   []vm.Frame
	monitors                 []native.Handle
	depths                   []int // of the frame that holds each
}

func (s *threadState) capture(t *native.Thread) {
	if other, frames := runningFrames(t, s.thread); other != nil {
		own := t.Object(other)
		s.status = t.Field(t.ThreadState(own), library.ThreadStatus).Int()
		if !t.Same(own, s.thread) {
			s.carrier = own
		}
		_, s.awaited = t.Monitors.Held(other)
		for f := range frames {
			s.add(t, f, t.Walker.FrameMonitors(other, f))
		}
	} else if t.ClassOf(s.thread).Name == "java/lang/VirtualThread" {
		var frames []vm.FrozenFrame
		frames, s.awaited = t.Walker.Frozen(t.Field(s.thread, library.VirtualContinuation).Handle())
		s.status = t.UnmountedStatus(s.thread)
		for _, f := range frames {
			s.add(t, f.Frame, f.Monitors)
		}
	}
	if s.status&statusParked != 0 {
		s.awaited = t.Field(s.thread, library.ThreadParkBlocker).Handle()
	}
}

func (s *threadState) add(t *native.Thread, f vm.Frame, monitors []native.Handle) {
	for _, monitor := range monitors {
		s.monitors, s.depths = append(s.monitors, monitor), append(s.depths, len(s.frames))
	}
	if !t.Walker.Hides(f.Method) {
		t.Mirror(f.Method.Class) // keeps it loaded
		s.frames = append(s.frames, f)
	}
}

func (s *threadState) snapshot(t *native.Thread) (native.Handle, error) {
	trace, err := NewElements(t, s.frames)
	if err == nil { // which decides how each is printed
		_, err = t.CallLibrary("java/lang/StackTraceElement", "of([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", trace.Value())
	}
	if err != nil {
		return native.Null, err
	}
	lockClass, err := t.Loading.InitializedClass(snapshotClass + "$ThreadLock")
	if err != nil {
		return native.Null, err
	}
	locks, err := t.BuildArray(lockClass, len(s.monitors), func(i int) (native.Handle, error) {
		lock, err := t.New(lockClass)
		if err == nil {
			t.SetField(lock, library.SnapshotLockDepth, vm.Int(s.depths[i]))
			t.SetField(lock, library.SnapshotLockObject, s.monitors[i].Value())
		}
		return lock, err
	})
	if err != nil {
		return native.Null, err
	}
	snapshot, err := t.Construct(snapshotClass, "()V")
	if err != nil {
		return native.Null, err
	}
	t.SetField(snapshot, library.SnapshotName, t.Field(s.thread, library.ThreadName))
	t.SetField(snapshot, library.SnapshotStatus, vm.Int(s.status))
	t.SetField(snapshot, library.SnapshotCarrier, s.carrier.Value())
	t.SetField(snapshot, library.SnapshotTrace, trace.Value())
	t.SetField(snapshot, library.SnapshotLocks, locks.Value())
	for kind, bit := range []int32{statusParked, statusBlocked, statusInWait} { // as the library orders them
		if s.status&bit != 0 {
			t.SetField(snapshot, library.SnapshotBlockerKind, vm.Int(kind))
			t.SetField(snapshot, library.SnapshotBlocker, s.awaited.Value())
		}
	}
	return snapshot, nil
}
