package vm

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// A Walker reads a thread's frames, interpreted and compiled alike, and makes
// stack traces of them.
type Walker struct {
	t     *Thread
	trace trace // the last, whose memory serves the next
}

// positions yields the Java frames that are on the stack, innermost first.
func (s *Stack) positions() iter.Seq[Position] {
	return func(yield func(Position) bool) {
		upcalls := s.upcalls
		for p := s.Position; p.FP != nil; {
			if p.PC == s.Thread.vm.stubs.upcall {
				p, upcalls = upcalls[len(upcalls)-1], upcalls[:len(upcalls)-1]
				continue
			}
			if !yield(p) {
				return
			}
			p = s.Thread.vm.Caller(p)
		}
	}
}

// A Frame is a method in progress.
type Frame struct {
	Method *class.Method
	BCI    int

	fp    unsafe.Pointer
	code  *ir.Code // nil at a stub, and in compiled code
	index int
	at    *Safepoint // in compiled code
	scope *Scope
}

// frameAt returns the frame at a position: for compiled code, the innermost.
func (vm *VM) frameAt(p Position) Frame {
	if p.Machine != 0 {
		at := vm.compiler.SafepointAt(p.Machine)
		return at.frame(p, at.Scope)
	}
	f := Frame{Method: vm.Classes.MethodAt(p.entry()), fp: p.FP}
	if p.PC != vm.stubs.enter && p.PC != vm.stubs.native {
		f.code = vm.bodySlot(f.Method).Load().code.Load()
		f.index = f.code.IndexOf(p.PC)
		f.BCI = f.code.BCI(f.index)
	}
	return f
}

// Frames yields the frames that the thread has now, innermost first, hidden ones
// included. In a native, the first is the native's own. Another thread's frames may be
// read only within [Thread.StopOthers]. The loop's body must not come to a safepoint.
func (w *Walker) Frames() iter.Seq[Frame] {
	t, top, depth := w.t, w.t.stack.Position, len(w.t.stack.upcalls)
	return func(yield func(Frame) bool) {
		for p, upcall := top, depth; p.FP != nil; {
			switch {
			case p.PC == t.vm.stubs.upcall:
				if upcall--; !t.unthawed(upcall, yield) {
					return
				}
				p = t.stack.upcalls[upcall]
				continue
			case p.Machine == 0:
				if !yield(t.vm.frameAt(p)) {
					return
				}
			default:
				at := t.vm.compiler.SafepointAt(p.Machine)
				for scope := at.Scope; scope != nil; scope = scope.Caller {
					if !yield(at.frame(p, scope)) {
						return
					}
				}
			}
			p = t.vm.Caller(p)
		}
	}
}

// Parameter returns a reference parameter of a frame that [Walker.Frames] has
// just yielded. The method must be bytecode that lets the parameter escape later.
func (w *Walker) Parameter(f Frame, n int) Handle {
	word := uint16(n)
	if f.scope != nil {
		if word = f.at.Detail.WordOf(f.scope, word); word == NoWord { // the one constant is null
			return Null
		}
	}
	return w.t.handle(object.Ref(*Position{FP: f.fp}.Register(word)))
}

// FrameMonitors returns the objects whose monitors one of a thread's frames
// holds, innermost first. It is for use within [Thread.StopOthers].
func (w *Walker) FrameMonitors(of *Thread, f Frame) (held []Handle) {
	if f.fp == nil { // it is frozen, and its monitors with it
		return nil
	}
	if f.code != nil && f.code.ChecksLocks {
		for _, l := range slices.Backward(of.stack.frameLocks) {
			if l.fp == f.fp {
				held = append(held, w.t.handle(l.object))
			}
		}
		return held
	}
	for _, word := range f.lockWords() {
		obj := object.Ref(*Position{FP: f.fp}.Register(word))
		if slices.ContainsFunc(of.stack.Locks, func(l Lock) bool { return l.Object == obj }) {
			held = append(held, w.t.handle(obj))
		}
	}
	return held
}

// lockWords returns the words of a frame that hold its monitors' objects, innermost first.
func (f Frame) lockWords() (words []uint16) {
	if f.scope == nil {
		if f.code == nil || f.code.ChecksLocks {
			return nil
		}
		return f.code.HeldLocks(f.index)
	}
	for _, register := range f.scope.Code.HeldLocks(f.scope.Index) {
		if word := f.at.Detail.WordOf(f.scope, register); word != NoWord {
			words = append(words, word)
		}
	}
	return words
}
