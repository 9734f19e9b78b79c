package vm

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

// A Throwable's backtrace is an Object[]. Its first element is a long[] with
// entry<<32 | version<<17 | bci for each frame; the others are the Class objects that keep
// those entries from being unloaded.

// MaxTraceDepth is the default of [VM.TraceDepth].
const MaxTraceDepth = 1024

// TraceDepth returns how many frames a stack trace or a printed thread dump keeps.
func (vm *VM) TraceDepth() int {
	if depth := vm.config.Threads.TraceDepth; depth >= 0 {
		return cmp.Or(depth, MaxTraceDepth)
	}
	return math.MaxInt32
}

const (
	preallocatedDepth = 32
	hiddenTopBit      = 1 << 16 // in the first frame: the throw happened in a hidden one above it
	versionShift      = 17
	nativeLine        = -2
)

// Line returns the frame's line number: -1 if unknown, -2 in a native method.
func (f Frame) Line() int {
	if f.Method.Flags.Has(classfile.Native) {
		return nativeLine
	}
	return f.Method.Code.Line(f.BCI)
}

// SourceFile returns the name of the frame's file, or "" if that is unknown.
func (f Frame) SourceFile() string {
	if f.BCI < 0 {
		return ""
	}
	return f.Method.Version.File.SourceFile
}

// VersionTag returns the 15 bits by which [VM.PastFrame] finds the version of the frame's class.
func (f Frame) VersionTag() uint16 { return versionTag(f.Method.Version) }

func versionTag(v *class.Version) uint16 { return uint16(v.Number) & math.MaxInt16 }

// PastFrame returns a frame that was noted earlier. If its version of the class is gone, its BCI is -1.
func (vm *VM) PastFrame(entry class.Address, tag uint16, bci int) Frame {
	m := vm.Classes.MethodAt(entry)
	if tag == versionTag(m.Version) {
		return Frame{Method: m, BCI: bci}
	}
	for _, v := range m.Class.Replaced() {
		if tag == versionTag(v) {
			return Frame{Method: &v.Methods()[m.Index], BCI: bci}
		}
	}
	return Frame{Method: m, BCI: -1}
}

func (f Frame) String() string {
	c := f.Method.Class
	if f.Method.Flags.Has(classfile.Native) {
		return fmt.Sprintf("%s.%s(Native Method)", c.JavaName(), f.Method.Name)
	}
	if f.SourceFile() == "" {
		return fmt.Sprintf("%s.%s(Unknown Source)", c.JavaName(), f.Method.Name)
	} else if f.Line() < 0 {
		return fmt.Sprintf("%s.%s(%s)", c.JavaName(), f.Method.Name, f.SourceFile())
	}
	return fmt.Sprintf("%s.%s(%s:%d)", c.JavaName(), f.Method.Name, f.SourceFile(), f.Line())
}

type trace struct {
	frames     []uint64
	unloadable []*class.Class

	limit       int
	throwable   *class.Class // until the frames that are making it have been passed
	constructed bool         // one of those was a constructor
	hiddenTop   uint64
}

// Hides reports whether stack traces leave out a method's frames.
func (w *Walker) Hides(m *class.Method) bool {
	return m.Traits().Hidden && !w.t.vm.config.Threads.ShowHidden
}

// visibleFrames leaves out hidden methods, and those that are making a throwable. The result is good until the next call.
func (w *Walker) visibleFrames(throwable *class.Class, limit int) *trace {
	t, tr := w.t, &w.trace
	*tr = trace{frames: tr.frames[:0], unloadable: tr.unloadable[:0], limit: limit, throwable: throwable}
	if len(t.mounts) > 0 {
		for f := range w.CurrentFrames() {
			if !w.addFrame(f.Method, f.BCI) {
				break
			}
		}
		return tr
	}
	// A program may throw millions of times, and this is several times quicker than the general walk.
	for p, upcalls, more := t.stack.Position, t.stack.upcalls, true; more && p.FP != nil; {
		switch {
		case p.PC == t.vm.stubs.upcall:
			p, upcalls = upcalls[len(upcalls)-1], upcalls[:len(upcalls)-1]
		case p.Machine == 0:
			f := t.vm.frameAt(p)
			more, p = w.addFrame(f.Method, f.BCI), t.vm.Caller(p)
		default:
			p, more = w.addCompiledFrames(p.FP, p.Machine)
		}
	}
	return tr
}

// addCompiledFrames adds a run of compiled frames, and returns the position below them.
func (w *Walker) addCompiledFrames(fp unsafe.Pointer, address uintptr) (below Position, more bool) {
	compiler := w.t.vm.compiler
	for at := compiler.SafepointAt(address); ; fp = unsafe.Add(fp, -int(at.FrameBytes)) {
		for scope := at.Scope; scope != nil; scope = scope.Caller {
			if !w.addFrame(scope.Code.Method, scope.Code.BCI(scope.Index)) {
				return Position{}, false
			}
		}
		if next := *(*uintptr)(unsafe.Add(fp, ReturnOffset)); next != address {
			if address, at = next, compiler.SafepointAt(next); at == nil {
				return Position{FP: fp}.belowCall(), true
			}
		}
	}
}

// addFrame reports whether there is room for more.
func (w *Walker) addFrame(m *class.Method, bci int) bool {
	tr := &w.trace
	if tr.throwable != nil {
		tr.constructed = tr.constructed || m.IsConstructor()
		if (m.IsConstructor() || !tr.constructed && m.Name == "fillInStackTrace") && tr.throwable.IsSubtypeOf(m.Class) {
			return true
		}
		tr.throwable = nil
	}
	if w.Hides(m) {
		tr.hiddenTop = hiddenTopBit
		return true
	}
	word := uint64(m.Entry)<<32 | uint64(versionTag(m.Version))<<versionShift | uint64(bci)
	if len(tr.frames) == 0 {
		word |= tr.hiddenTop
	}
	tr.frames = append(tr.frames, word)
	if m.Class.Unloadable && !slices.Contains(tr.unloadable, m.Class) {
		tr.unloadable = append(tr.unloadable, m.Class)
	}
	return len(tr.frames) != tr.limit
}

func (w *Walker) newBacktrace(frames, classes int) (Handle, error) {
	t := w.t
	backtrace, err := t.NewArray(t.vm.known.object, 1+classes)
	if err != nil {
		return Null, err
	}
	words, err := t.NewArray(t.vm.Primitive(class.Long), frames)
	if err == nil {
		t.SetElement(backtrace, 0, words.Value())
	}
	return backtrace, err
}

func (l Leaf) backtraceWords(backtrace object.Ref) []uint64 {
	return Elements[uint64](l, l.Load(backtrace, ElementOffset(class.Reference, 0)))
}

func (l Leaf) writeBacktrace(throwable, backtrace object.Ref, tr *trace) {
	copy(l.backtraceWords(backtrace), tr.frames)
	for i, c := range tr.unloadable {
		l.Store(backtrace, ElementOffset(class.Reference, 1+i), l.Mirror(c))
	}
	l.Set(throwable, l.t.vm.known.throwableBacktrace, Value(backtrace))
	l.Set(throwable, l.t.vm.known.throwableDepth, Int(len(tr.frames)))
}

// TryFillInStackTrace is [Walker.FillInStackTrace] for the usual case. If it reports false, it has changed nothing.
func (l Leaf) TryFillInStackTrace(throwable object.Ref) bool {
	vm, c := l.t.vm, l.ClassOf(throwable)
	objects, longs := vm.known.object.Array(), vm.Primitive(class.Long).Array()
	if c.Name == "java/lang/OutOfMemoryError" || vm.config.Threads.NoTraces || objects == nil || longs == nil {
		return false
	}
	tr := l.t.Walker.visibleFrames(c, vm.TraceDepth())
	defer clear(tr.unloadable)
	if !l.HasRoom(ElementOffset(class.Reference, 2+len(tr.unloadable)) + ElementOffset(class.Long, len(tr.frames))) {
		return false
	}
	backtrace := l.TryNew(objects, int32(1+len(tr.unloadable)))
	l.Store(backtrace, ElementOffset(class.Reference, 0), l.TryNew(longs, int32(len(tr.frames))))
	l.writeBacktrace(throwable, backtrace, tr)
	return true
}

// FillInStackTrace records the thread's stack in a throwable. If the heap has
// no room for that, the throwable goes without, and is not replaced by an error.
func (w *Walker) FillInStackTrace(throwable Handle) error {
	t := w.t
	if t.ClassOf(throwable).Name == "java/lang/OutOfMemoryError" {
		message := "" // the library's is not set yet
		if t.watch.account.paused {
			message = t.GoString(t.Field(throwable, library.ThrowableMessage).Handle())
		}
		t.showOutOfMemory(message)
	}
	if t.vm.config.Threads.NoTraces {
		return nil
	}
	tr := *w.visibleFrames(t.ClassOf(throwable), t.vm.TraceDepth())
	w.trace = trace{} // allocating may need another
	backtrace, err := w.newBacktrace(len(tr.frames), len(tr.unloadable))
	if err == nil {
		t.leaf().writeBacktrace(t.ref(throwable), t.ref(backtrace), &tr)
	}
	clear(tr.unloadable)
	w.trace = tr
	return t.ignoreException(err)
}

// Backtrace returns the frames in the value of a Throwable's backtrace field,
// and whether the exception was really made in a hidden frame above them.
func (w *Walker) Backtrace(backtrace Handle) (frames []Frame, hiddenTop bool) {
	if backtrace == Null {
		return nil, false
	}
	words := w.t.leaf().backtraceWords(w.t.ref(backtrace))
	frames = slices.Grow(frames, len(words))
	for i, word := range words {
		if word == 0 {
			break
		}
		hiddenTop = hiddenTop || i == 0 && word&hiddenTopBit != 0
		frames = append(frames, w.t.vm.PastFrame(class.Address(word>>32), uint16(uint32(word)>>versionShift), int(uint16(word))))
	}
	return frames, hiddenTop
}
