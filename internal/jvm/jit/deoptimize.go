package jit

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A rescued value is out of the frame, and safe from the collector.
type rescued struct {
	source regalloc.Source
	value  vm.Value // a handle, or the number of a removed object
}

func (w *waiting) rescue(room []rescued, operands []regalloc.Operand) []rescued {
	values := slices.Grow(room, len(operands))[:len(operands)]
	for i, o := range operands {
		switch source, index := o.Split(); source {
		case regalloc.RemovedObject:
			values[i] = rescued{source, vm.Value(index)}
		case regalloc.ReferenceWord:
			values[i] = rescued{source, w.s.Leaf().Handle(object.Ref(w.value(o))).Value()}
		default:
			values[i] = rescued{source, w.value(o)}
		}
	}
	return values
}

func (w *waiting) raw(r rescued, objects []vm.Handle) vm.Value {
	switch r.source {
	case regalloc.RemovedObject:
		return vm.Value(w.s.Leaf().Ref(objects[r.value]))
	case regalloc.ReferenceWord:
		return vm.Value(w.s.Leaf().Ref(r.value.Handle()))
	}
	return r.value
}

// Deoptimize replaces the compiled frame on top with interpreted ones. If there is no room for the objects that
// were removed, the frame is lost, as on HotSpot.
func (c *Compiler) Deoptimize(s *vm.Stack) error {
	u, exit := c.exitAt(s.Machine)
	w := &waiting{c, s, u, exit}
	c.slow.noteDeoptimization(u, exit)
	defer s.Thread.Release(s.Thread.Mark())
	var room [48]rescued
	values := w.rescue(room[:0], exit.Values)
	objects, err := w.rebuildObjects()
	if err != nil {
		w.abandon(values)
		return err
	}
	w.rebuildFrame(exit.Scope, values, objects)
	return nil
}

func (w *waiting) rebuildObjects() (objects []vm.Handle, err error) {
	t, contents := w.s.Thread, make([][]rescued, len(w.exit.Objects))
	for i, o := range w.exit.Objects {
		contents[i] = w.rescue(nil, o.Values)
	}
	objects = make([]vm.Handle, len(contents))
	for i, o := range w.exit.Objects {
		if o.Class.IsArray() {
			objects[i], err = t.NewArray(o.Class.Component, o.Length)
		} else if o.Making == ssa.Cached {
			objects[i], err = t.ValueOf(o.Class, contents[i][0].value)
		} else {
			objects[i], err = t.New(o.Class)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, o := range w.exit.Objects {
		if o.Making != 0 {
			continue
		}
		for n, place := range o.Places {
			value := w.raw(contents[i][n], objects)
			if place.Kind != class.Void {
				w.s.Leaf().Write(w.s.Leaf().Ref(objects[i]), uintptr(place.Offset), place.Kind, value)
				continue
			}
			for range value { // no other thread has seen the object, so this cannot wait or fail
				err = errors.Join(err, t.Monitors.Lock(objects[i]))
			}
		}
	}
	for i, o := range w.exit.Objects { // last, since a piece may be one of the others
		if o.Making == ssa.Chain && err == nil {
			err = t.FillBuilder(objects[i], w.appended(o.Places, contents[i], objects))
		}
	}
	return objects, err
}

// appended returns the text of an [ssa.Chain] so far.
func (w *waiting) appended(places []ssa.Place, contents []rescued, objects []vm.Handle) (chars []uint16) {
	for n := 1; n < len(places) && n <= int(contents[0].value); n++ {
		chars = w.s.Leaf().AppendPiece(chars, places[n].Kind, w.raw(contents[n], objects))
	}
	return chars
}

// abandon pops a frame that cannot be rebuilt, releasing the locks that it names.
func (w *waiting) abandon(values []rescued) {
	s := w.s
	release := func(scope *vm.Scope, register uint16, frame []rescued) {
		if i := slices.Index(scope.Live, register); i >= 0 && frame[i].source == regalloc.ReferenceWord {
			_ = s.Thread.Monitors.Unlock(frame[i].value.Handle()) // fails if it was about to be entered
		}
	}
	for scope := w.exit.Scope; scope != nil; scope = scope.Caller {
		for _, register := range scope.Code.HeldLocks(scope.Index) {
			release(scope, register, values)
		}
		values = values[len(scope.Live):]
	}
	s.Position = w.c.vm.Caller(s.Position)
}

// rebuildFrame writes a scope's interpreted frame above those of its callers, and stands in it.
func (w *waiting) rebuildFrame(scope *vm.Scope, values []rescued, objects []vm.Handle) {
	s, machine, code := w.s, w.c.vm, scope.Code
	frame := vm.Position{FP: s.FP, PC: &code.Instrs[scope.Index]}
	var call *ir.Instr
	if scope.Caller != nil {
		w.rebuildFrame(scope.Caller, values[len(scope.Live):], objects)
		call, frame.FP = s.PC, unsafe.Pointer(s.Register(s.PC.B))
	} else if *s.ReturnAddress() == w.c.target.WayOut {
		call = machine.InterpretedCall(s.Position)
	}
	// The interpreter's maps also name dead references, so those must be null.
	clear(unsafe.Slice(frame.Register(0), code.FrameBytes/8))
	machine.Link(frame, call, code.Method.FrameEntry())
	for i, register := range scope.Live {
		*frame.Register(register) = w.raw(values[i], objects)
	}
	s.Position = frame
}
