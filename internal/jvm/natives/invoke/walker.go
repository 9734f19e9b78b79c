package invoke

import (
	"iter"
	"sync"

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
			w.begin(framesOf(t, of), 0)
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

// openWalks are the walks in progress in a VM. An anchor is an index, plus one.
type openWalks struct {
	mu   sync.Mutex
	all  []*walk
	idle []*walk // since a logger walks for each record
}

// A walk reads frames ahead, and goes over them again for twice as many when it runs out.
// [iter.Pull] would be fatal if the walker's callback tied the thread to one of the system's.
type walk struct {
	anchor int64
	thread *native.Thread
	mode   int64
	frames iter.Seq[vm.Frame]
	skip   int32
	ahead  []vm.Frame
	taken  int // of ahead
	ended  bool
	writer frameWriter
}

func (walks *openWalks) open(t *native.Thread, mode int64) (w *walk) {
	walks.mu.Lock()
	defer walks.mu.Unlock()
	if n := len(walks.idle); n > 0 {
		w, walks.idle = walks.idle[n-1], walks.idle[:n-1]
	} else {
		w = &walk{anchor: int64(len(walks.all) + 1)}
		walks.all = append(walks.all, w)
	}
	w.thread, w.mode = t, mode
	return w
}

func (walks *openWalks) close(w *walk) {
	walks.mu.Lock()
	defer walks.mu.Unlock()
	w.begin(nil, 0)
	w.thread, walks.idle = nil, append(walks.idle, w)
}

func (w *walk) begin(frames iter.Seq[vm.Frame], skip int32) {
	clear(w.ahead)
	w.frames, w.skip, w.ahead, w.taken, w.ended = frames, skip, w.ahead[:0], 0, false
}

// readAhead leaves out the walker's own frames, the next few, and the hidden ones.
func (w *walk) readAhead(want int) {
	inWalker, skip := true, w.skip
	w.ahead = w.ahead[:0]
	for f := range w.frames {
		inWalker = inWalker && (f.Method.Class.Extends(walkerClass) || f.Method.Class.Extends("java/lang/StackWalker"))
		switch {
		case inWalker:
		case skip > 0:
			skip--
		case w.mode&findsCaller != 0 && f.Method.Traits().Hidden, w.mode&showsHidden == 0 && w.thread.Walker.Hides(f.Method):
		default:
			if w.ahead = append(w.ahead, f); len(w.ahead) == want {
				return
			}
		}
	}
	w.ended = true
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

func startWalk(t *native.Thread, walker, continuation handle, mode int64, skip int32, b batch) (handle, error) {
	if mode&showsLocals != 0 && continuation != native.Null {
		return native.Null, class.Errorf("UnsupportedOperationException", "Tenure does not show the values in a continuation's frames")
	}
	walks := vm.State[openWalks](t.VM())
	w := walks.open(t, mode)
	defer walks.close(w)
	w.begin(framesOf(t, continuation), skip)
	end, err := w.fill(b)
	if err != nil {
		return native.Null, err
	}
	result, err := t.CallLibrary(walkerClass, "doStackWalk",
		walker.Value(), vm.Long(w.anchor), vm.Int(skip), vm.Int(end-b.start), vm.Int(b.start), vm.Int(end))
	return result.Handle(), err
}

func openWalk(t *native.Thread, anchor int64) (*walk, error) {
	walks := vm.State[openWalks](t.VM())
	walks.mu.Lock()
	defer walks.mu.Unlock()
	if uint64(anchor-1) < uint64(len(walks.all)) && walks.all[anchor-1].thread == t {
		return walks.all[anchor-1], nil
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
	if wanted := w.taken + int(limit-b.start); wanted > len(w.ahead) && !w.ended {
		w.readAhead(max(wanted, 2*w.taken))
	}
	for end = b.start; end < limit && w.taken < len(w.ahead) && err == nil; end++ {
		f := w.ahead[w.taken]
		if w.taken++; w.mode&findsCaller != 0 && w.taken == 1 && f.Method.Traits().CallerSensitive {
			return 0, class.Errorf("UnsupportedOperationException", "StackWalker::getCallerClass called from @CallerSensitive '%s' method", f.Method)
		}
		if err = w.writer.describe(t, b.frames, int(end), f); err == nil && w.mode&showsLocals != 0 {
			err = describeMonitors(t, b.frames, int(end), f)
		}
	}
	return end, err
}
