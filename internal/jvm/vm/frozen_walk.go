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
	base := uintptr(w.t.virtualBase())
	return func(yield func(Frame) bool) {
		for f := range w.Frames() {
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
	c := t.chunkOf(t.ref(continuation))
	if c.ref == object.Null {
		return nil, Null
	}
	if waiter := t.vm.waits.waiterOf(c); waiter != nil {
		awaited = t.handle(waiter.object)
	}
	slots := c.slots()
	for range *c.int(c.frames) {
		p, first := t.vm.continuations.points.named(c.l, slots[0]), len(frames)
		for f := range p.frames {
			frozen := FrozenFrame{Frame: f}
			for _, word := range f.lockWords() {
				if i := slices.Index(p.references, word); i >= 0 {
					frozen.Monitors = append(frozen.Monitors, t.handle(slots[1+i]))
				}
			}
			frames = append(frames, frozen)
		}
		slices.Reverse(frames[first:])
		slots = slots[p.slots():]
	}
	slices.Reverse(frames)
	return frames, awaited
}

// FrozenSlot says what an element of an array is, if the array holds the references of
// a frozen stack: a register of a frame, or with a negative register the frame's code.
func (l Leaf) FrozenSlot(array object.Ref, index int) (f Frame, register int, ok bool) {
	vm := l.t.vm
	table := vm.continuations.points.byNumber.Load()
	if table == nil || l.ClassOf(array).Component != vm.known.object {
		return f, 0, false
	}
	for start := 0; start <= index; {
		token := l.Load(array, ElementOffset(class.Reference, start))
		if token == object.Null || l.ClassOf(token).Component != vm.Primitive(class.Int) || l.Length(token) != 1 {
			break
		}
		number := uint32(Elements[int32](l, token)[0])
		if int(number) >= len(*table) {
			break
		}
		p := (*table)[number].Load()
		if p == nil || p.token != token {
			break
		}
		i := index - start - 1
		switch start += p.slots(); {
		case start <= index:
		case i < 0 || i >= len(p.references):
			return p.frame, -1, true
		case p.frame.at == nil:
			return p.frame, int(p.references[i]), true
		default:
			scope, register := p.frame.at.variable(p.references[i])
			return p.frame.at.frame(p.position, scope), register, true
		}
	}
	return f, 0, false
}
