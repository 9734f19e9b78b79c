package vm

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// virtualBase returns where the frames of the virtual thread that is mounted start, or nil.
func (t *Thread) virtualBase() unsafe.Pointer {
	for _, m := range t.mounts {
		if m.virtual {
			return m.base
		}
	}
	return nil
}

// CurrentFrames is [Walker.Frames] for the current Java thread: a virtual one's end above its carrier's.
func (w *Walker) CurrentFrames() iter.Seq[Frame] {
	base, frames := uintptr(w.t.virtualBase()), w.Frames()
	return func(yield func(Frame) bool) {
		for f := range frames {
			if uintptr(f.fp) < base || !yield(f) {
				return
			}
		}
	}
}

// CarrierFrames is [Walker.Frames] without those of a virtual thread.
func (w *Walker) CarrierFrames() iter.Seq[Frame] {
	base := uintptr(w.t.virtualBase())
	return func(yield func(Frame) bool) {
		for f := range w.Frames() {
			if (base == 0 || uintptr(f.fp) < base) && !yield(f) {
				return
			}
		}
	}
}

// Carrier returns the thread on whose stack a virtual thread's frames lie, or nil. It is
// for use within [Thread.StopOthers].
func (t *Thread) Carrier(virtual Handle) *Thread {
	for _, other := range t.vm.Threads() {
		if other.current == t.ref(virtual) && other.current != other.object && other.virtualBase() != nil {
			return other
		}
	}
	return nil
}

// A FrozenFrame is a frame in the heap, with the objects whose monitors it holds, innermost first.
type FrozenFrame struct {
	Frame
	Monitors []Handle
}

// Frozen returns the frames of a continuation that no thread is running or about to
// run, innermost first; and the object whose monitor it waits for or on, or Null.
func (w *Walker) Frozen(continuation Handle) (frames []FrozenFrame, awaited Handle) {
	t := w.t
	if t.vm.continuations.chunk == nil { // none has ever run
		return nil, Null
	}
	c := t.chunkOf(continuation)
	if c.isEmpty() {
		return nil, Null
	}
	if waiter := t.vm.waits.waiterOf(c); waiter != nil {
		awaited = t.handle(waiter.object)
	}
	for at := c.lastFrame(); len(at.slots) > 0; {
		p, references := at.pop(c.l)
		for f := range p.Frames {
			frozen := FrozenFrame{Frame: f}
			for _, word := range f.lockWords() {
				if i := slices.Index(p.references, word); i >= 0 {
					frozen.Monitors = append(frozen.Monitors, t.handle(references[i]))
				}
			}
			frames = append(frames, frozen)
		}
	}
	return frames, awaited
}

// unthawed yields the frames that a running continuation still has in its chunk, if its
// call from Go is the nth. Each is copied to its place, so that its registers can be read
// until the next safepoint; yield must not come to one.
func (t *Thread) unthawed(upcall int, yield func(Frame) bool) bool {
	for _, m := range t.mounts {
		if c := t.chunkOf(m.continuation); m.upcalls == upcall && !c.isEmpty() {
			for at := c.lastFrame(); len(at.slots) > 0; {
				p, position := at.thaw(c.l, m.base)
				for f := range p.Frames {
					if f.fp = position.FP; !yield(f) {
						return false
					}
				}
			}
		}
	}
	return true
}

// IsFrozenStack reports whether c is the class of the arrays that hold frozen frames' references.
func (vm *VM) IsFrozenStack(c *class.Class) bool {
	return c.Component != nil && c.Component == vm.continuations.chunk
}

// ResumePoints returns the point of each frame in such an array, outermost first. Each
// takes its [ResumePoint.Slots]; any references after those are monitors.
func (l Leaf) ResumePoints(array object.Ref, points []*ResumePoint) []*ResumePoint {
	for end := int(l.Length(array)); end > 0; end-- {
		if p := l.t.vm.continuations.points.withToken(l, l.Load(array, ElementOffset(class.Reference, end-1))); p != nil {
			points, end = append(points, p), end-p.Slots()+1
		}
	}
	slices.Reverse(points)
	return points
}

// Slot says what one of a frozen frame's slots is: a register of a method or, if that is
// negative, something that keeps its code.
func (p *ResumePoint) Slot(index int) (f Frame, register int) {
	switch {
	case index >= len(p.references):
		return p.frame, -1
	case p.frame.at == nil:
		return p.frame, int(p.references[index])
	}
	scope, register := p.frame.at.variable(p.references[index])
	return p.frame.at.frame(p.position, scope), register
}
