package invoke

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/lang"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A StackWalker calls callStackWalk, which fills a first batch of frames and
// calls back into Java. From within that call, Java fetches further batches by
// an anchor. The frames walked lie below the call, so they cannot change.

const (
	walkerClass  = "java/lang/StackStreamFactory$AbstractStackWalker"
	continuation = "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"
	buffer       = "II[Ljava/lang/Object;)" // its size or that of a batch, the first index to fill, and the array
	anObject     = "Ljava/lang/Object;"
)

// The bits of a walker's mode.
const (
	findsCaller = 0x4
	showsHidden = 0x20
	showsLocals = 0x100
)

type handle = native.Handle

// Up to JDK 21 the library gives the size of a batch and is told where it ends.
// Later it gives the size of the buffer, and is told that of the batch.
var walkerNatives = native.Class(walkerClass,
	native.Func6("callStackWalk(JI"+buffer+anObject, func(t *native.Thread, this handle, mode int64, skip, n, start int32, frames handle) (handle, error) {
		return startWalk(t, this, native.Null, mode, skip, batch{frames, start, start + n})
	}),
	native.Func8("callStackWalk(JI"+continuation+buffer+anObject,
		func(t *native.Thread, this handle, mode int64, skip int32, _, of handle, n, start int32, frames handle) (handle, error) {
			return startWalk(t, this, of, mode, skip, batch{frames, start, start + n})
		}),
	native.Func8("callStackWalk(II"+continuation+buffer+anObject,
		func(t *native.Thread, this handle, mode, skip int32, _, of handle, size, start int32, frames handle) (handle, error) {
			return startWalk(t, this, of, int64(mode), skip, batch{frames, start, size})
		}),
	native.Func6("fetchStackFrames(JJ"+buffer+"I", func(t *native.Thread, _ handle, _, anchor int64, n, start int32, frames handle) (int32, error) {
		return continueWalk(t, anchor, batch{frames, start, start + n})
	}),
	native.Func7("fetchStackFrames(IJI"+buffer+"I",
		func(t *native.Thread, _ handle, _ int32, anchor int64, _, size, start int32, frames handle) (int32, error) {
			end, err := continueWalk(t, anchor, batch{frames, start, size})
			return end - start, err
		}),
	native.Proc4("setContinuation(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V", func(t *native.Thread, _ handle, anchor int64, _, of handle) error {
		w, err := openWalk(t, anchor)
		if err == nil {
			w.cursor = cursor{frames: framesToShow(t, of, w.mode, 0)}
		}
		return err
	}),
)

var factoryNatives = native.Class("java/lang/StackStreamFactory", native.Constant("checkStackWalkModes()Z", vm.Bool(true)))

var frameNatives = native.Class("java/lang/StackFrameInfo",
	native.Proc1("expandStackFrameInfo()V", func(t *native.Thread, info handle) error {
		return nameAfter(t, info, library.FrameName, library.FrameType, frameOf(t, info).Method)
	}),
)

var elementNatives = native.Class("java/lang/StackTraceElement",
	native.Proc2("initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", func(t *native.Thread, element, info handle) error {
		return lang.FillElement(t, element, frameOf(t, info))
	}),
)

var contextNatives = native.Class("java/lang/SecurityManager",
	native.Func1("getClassContext()[Ljava/lang/Class;", func(t *native.Thread, _ handle) (handle, error) {
		var classes []*class.Class
		for f := range t.Walker.Frames() {
			if !f.Method.Flags.Has(classfile.Native) && !f.Method.IsPlumbing() {
				classes = append(classes, f.Method.Class)
			}
		}
		return t.Mirrors(classes)
	}),
)

// openWalks are the walks in progress in a VM.
type openWalks struct {
	lastAnchor atomic.Int64
	byAnchor   sync.Map
}

type walk struct {
	thread *native.Thread
	mode   int64
	cursor
}

// A cursor reads frames ahead, and walks them again for twice as many when it runs out.
// [iter.Pull] would be fatal if the walker's callback tied the thread to one of the system's.
type cursor struct {
	frames iter.Seq[vm.Frame]
	ahead  []vm.Frame
	read   int
	ended  bool
}

func (c *cursor) next() (f vm.Frame, ok bool) {
	if len(c.ahead) == 0 && !c.ended {
		skip, want := c.read, max(c.read, 8)
		for f := range c.frames {
			if skip--; skip < 0 {
				if c.ahead = append(c.ahead, f); len(c.ahead) == want {
					break
				}
			}
		}
		c.read, c.ended = c.read+len(c.ahead), len(c.ahead) < want
	}
	if ok = len(c.ahead) > 0; ok {
		f, c.ahead = c.ahead[0], c.ahead[1:]
	}
	return f, ok
}

// A batch is the part [start, limit) of an array of frames.
type batch struct {
	frames       handle
	start, limit int32
}

// framesOf returns the frames of a continuation that has yielded, or with Null the current thread's.
func framesOf(t *native.Thread, continuation handle) iter.Seq[vm.Frame] {
	if continuation == native.Null {
		return t.Walker.CurrentFrames()
	}
	frozen, _ := t.Walker.Frozen(continuation)
	return func(yield func(vm.Frame) bool) {
		for _, f := range frozen {
			if !yield(f.Frame) {
				return
			}
		}
	}
}

// framesToShow leaves out the walker's own frames, the next few, and the hidden ones.
func framesToShow(t *native.Thread, continuation handle, mode int64, skip int32) iter.Seq[vm.Frame] {
	frames := framesOf(t, continuation)
	return func(yield func(vm.Frame) bool) {
		inWalker, skip := true, skip
		for f := range frames {
			inWalker = inWalker && (f.Method.Class.Extends(walkerClass) || f.Method.Class.Extends("java/lang/StackWalker"))
			switch {
			case inWalker:
			case skip > 0:
				skip--
			case mode&findsCaller != 0 && f.Method.Traits().Hidden, mode&showsHidden == 0 && t.Walker.Hides(f.Method):
			case !yield(f):
				return
			}
		}
	}
}

func startWalk(t *native.Thread, walker, continuation handle, mode int64, skip int32, b batch) (handle, error) {
	if mode&showsLocals != 0 && continuation != native.Null {
		return native.Null, class.Errorf("UnsupportedOperationException", "Tenure does not show the values in a continuation's frames")
	}
	w := &walk{t, mode, cursor{frames: framesToShow(t, continuation, mode, skip)}}
	end, err := w.fill(b)
	if err != nil {
		return native.Null, err
	}
	w.mode &^= findsCaller // only the first frame is the one that asks
	walks := vm.State[openWalks](t.VM())
	anchor := walks.lastAnchor.Add(1)
	walks.byAnchor.Store(anchor, w)
	defer walks.byAnchor.Delete(anchor)
	result, err := t.CallLibrary(walkerClass, "doStackWalk",
		walker.Value(), vm.Long(anchor), vm.Int(skip), vm.Int(end-b.start), vm.Int(b.start), vm.Int(end))
	return result.Handle(), err
}

func openWalk(t *native.Thread, anchor int64) (*walk, error) {
	found, _ := vm.State[openWalks](t.VM()).byAnchor.Load(anchor)
	if w, ok := found.(*walk); ok && w.thread == t {
		return w, nil
	}
	return nil, class.Errorf("InternalError", "doStackWalk: corrupted buffers")
}

func continueWalk(t *native.Thread, anchor int64, b batch) (end int32, err error) {
	w, err := openWalk(t, anchor)
	if err != nil {
		return 0, err
	}
	return w.fill(b)
}

func (w *walk) fill(b batch) (end int32, err error) {
	t := w.thread
	limit := min(b.limit, int32(t.Length(b.frames)))
	for end = b.start; end < limit && err == nil; end++ {
		f, more := w.next()
		if !more {
			break
		}
		if w.mode&findsCaller != 0 && end == b.start && f.Method.Traits().CallerSensitive {
			return 0, class.Errorf("UnsupportedOperationException", "StackWalker::getCallerClass called from @CallerSensitive '%s' method", f.Method)
		}
		if err = describeFrame(t, b.frames, int(end), f); err == nil && w.mode&showsLocals != 0 {
			err = describeMonitors(t, b.frames, int(end), f)
		}
	}
	return end, err
}

// describeFrame fills an element of a Class[], or of an array of frame objects.
func describeFrame(t *native.Thread, frames handle, index int, f vm.Frame) error {
	defer t.Release(t.Mark())
	m := f.Method
	if t.ClassOf(frames).Component.Extends("java/lang/Class") {
		t.SetElement(frames, index, t.Mirror(m.Class).Value())
		return nil
	}
	info := t.Element(frames, index).Handle()
	t.SetFieldIfDeclared(info, library.FrameBCI, vm.Int(f.BCI))
	t.SetFieldIfDeclared(info, library.FrameVersion, vm.Int(f.VersionTag()))
	if member := t.ClassOf(info).LibraryField(library.FrameMember); member != nil {
		return setMethod(t, t.Get(info, member).Handle(), m, m.Class, true)
	}
	flags, subject := methodFlags(m), t.Mirror(m.Class)
	if m.Traits().Hidden {
		flags |= hiddenMember
	}
	if t.ClassOf(info).Extends("java/lang/StackFrameInfo") {
		var err error
		if subject, err = newResolvedMethod(t, m.Call()); err != nil {
			return err
		}
	}
	const walkerBits = -1 << refKindShift // the rest is left from the frame that the object last described
	t.SetField(info, library.FrameFlags, t.Field(info, library.FrameFlags)&vm.Int(walkerBits)|vm.Int(flags))
	t.SetField(info, library.FrameSubject, subject.Value())
	return nil
}

// describeMonitors serves jdk.tracePinnedThreads. The locals and operands become null, since none would be a lie.
func describeMonitors(t *native.Thread, frames handle, index int, f vm.Frame) error {
	defer t.Release(t.Mark())
	info, held := t.Element(frames, index).Handle(), t.Walker.FrameMonitors(t, f)
	monitors, err := t.BuildArray(t.VM().ObjectClass(), len(held), func(i int) (handle, error) { return held[i], nil })
	if err == nil {
		t.SetField(info, library.FrameMonitors, monitors.Value())
		t.SetField(info, library.FrameLocals, native.Null.Value())
		t.SetField(info, library.FrameOperands, native.Null.Value())
	}
	return err
}

// frameOf returns the frame that a StackFrameInfo describes.
func frameOf(t *native.Thread, info handle) vm.Frame {
	var entry class.Address
	if member := t.ClassOf(info).LibraryField(library.FrameMember); member != nil {
		entry = t.Linking.MemberEntry(t.Get(info, member).Handle())
	} else {
		entry = class.Address(t.Field(t.Field(info, library.FrameSubject).Handle(), library.ResolvedTarget).Int())
	}
	return t.VM().PastFrame(entry, uint16(t.Field(info, library.FrameVersion)), int(t.Field(info, library.FrameBCI).Int()))
}
