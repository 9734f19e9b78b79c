package vm

import (
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A continuation thaws only its top few frames, each to the place that it would have if all
// did. The lowest is made to return to Go, which then thaws more. A freeze adds what is on
// the stack to what has stayed in the chunk. So a switch costs the same at any depth.

// A thaw takes so many frames at first, and twice as many each time that they run out.
const (
	firstThaw   = 4
	largestThaw = 256
)

// freezer is a carrier's working memory.
type freezer struct {
	points *pointCache
	frozen []frozenAt // innermost first
	spare  []object.Ref
}

type frozenAt struct {
	*ResumePoint
	fp unsafe.Pointer
}

// freeze adds the innermost continuation's frames and monitors to its chunk. It
// leaves the stack as it is.
func (t *Thread) freeze() (chunk, error) {
	s, m := &t.stack, t.innermost()
	defer t.Release(t.Mark())
	if t.points == nil {
		t.points = new(pointCache)
	}
	locks := len(s.Locks) - m.locks + len(s.frameLocks) - m.frameLocks
	slots, words := locks, locks
	t.frozen = t.frozen[:0]
	for at := (Position{FP: s.FP, PC: s.PC, Calling: s.Calling, Machine: s.Machine}); at.PC != t.vm.stubs.upcall; {
		p, err := t.resumePoint(&at)
		if err != nil {
			return chunk{}, err
		}
		t.frozen = append(t.frozen, frozenAt{p, at.FP})
		slots, words = slots+p.slots, words+len(p.plain)
		at = t.vm.Caller(at)
	}
	if err := t.provideChunk(m.continuation, slots, words); err != nil {
		return chunk{}, err
	}
	c := t.chunkOf(m.continuation)
	below, reach := c.end(), uintptr(0)
	if len(below.slots) > 0 {
		reach = 8 * uintptr(*c.int(c.reach))
	}
	refs, values := t.spare[:0], below.values
	for _, f := range slices.Backward(t.frozen) {
		refs, values = f.write(c.l, refs, values)
		reach = max(reach, m.offsetOf(f.fp)+f.room)
	}
	for _, l := range s.Locks[m.locks:] {
		refs, values = append(refs, l.Object), append(values, Value(l.Count))
	}
	for _, l := range s.frameLocks[m.frameLocks:] {
		refs, values = append(refs, l.object), append(values, frameLockBit|Value(m.offsetOf(l.fp)))
	}
	s.Mutator.StoreRange(c.l.Load(c.ref, c.references), ElementOffset(class.Reference, len(below.slots)), refs)
	c.setUsed(len(below.slots)+slots, len(values), m.offsetOf(s.FP)+t.frozen[0].size)
	*c.int(c.reach), *c.int(c.locks), *c.int(c.site) = uint32((reach+7)/8), uint32(locks), t.Site()
	t.spare = refs
	return c, nil
}

func (m *mount) offsetOf(fp unsafe.Pointer) uintptr { return uintptr(fp) - uintptr(m.base) }

// write appends a frame. The values must have room.
func (f frozenAt) write(l Leaf, refs []object.Ref, values []Value) ([]object.Ref, []Value) {
	fp, plain := f.fp, values[len(values):][:len(f.plain)]
	for i, word := range f.plain {
		plain[i] = *(*Value)(unsafe.Add(fp, 8*uintptr(word)))
	}
	for _, word := range f.references {
		refs = append(refs, *(*object.Ref)(unsafe.Add(fp, 8*uintptr(word))))
	}
	for _, k := range f.classes {
		refs = append(refs, l.Mirror(k))
	}
	return append(refs, f.token), values[:len(values)+len(plain)]
}

// unfreeze takes back the last freeze.
func (t *Thread) unfreeze(c chunk) {
	at := c.lastFrame()
	for range t.frozen {
		at.pop(c.l)
	}
	c.truncate(at)
}

// makeRoom reports whether a chunk's frames fit the stack, and lets them have the slack if they need it.
func (t *Thread) makeRoom(c chunk) bool {
	base, reach := t.innermost().base, 8*uintptr(*c.int(c.reach))
	if uintptr(base)+reach > uintptr(t.memory.Base())+uintptr(t.StackSize()) {
		return false
	} else if uintptr(base)+reach > uintptr(t.stack.Limit) {
		t.stack.Limit = unsafe.Add(base, reach)
	}
	return true
}

// thawLocks gives the thread a chunk's monitors, which the next thaw drops.
func (t *Thread) thawLocks(c chunk) {
	s, locks := &t.stack, int(*c.int(c.locks))
	if locks == 0 {
		return
	}
	end := c.end()
	for i := locks; i > 0; i-- {
		if held, word := end.slots[len(end.slots)-i], end.values[len(end.values)-i]; word&frameLockBit != 0 {
			s.frameLocks = append(s.frameLocks, frameLock{unsafe.Add(t.innermost().base, word&^frameLockBit), held})
		} else {
			s.Locks = append(s.Locks, Lock{held, uint32(word)})
		}
	}
}

// thaw moves up to so many frames from a chunk that has some, and stands in the top one.
// It returns where that one's callee would be.
func (t *Thread) thaw(c chunk, frames int) (callee Position) {
	at, base := c.lastFrame(), t.innermost().base
	callee.FP = unsafe.Add(base, at.extent)
	p, frame := at.thaw(c.l, base)
	t.stack.Position = frame
	for ; frames > 1 && len(at.slots) > 0; frames-- {
		below, caller := at.thaw(c.l, base)
		t.vm.relink(frame, caller, p.frame.Method.FrameEntry())
		p, frame = below, caller
	}
	t.vm.relink(frame, Position{PC: t.vm.stubs.upcall}, p.frame.Method.FrameEntry())
	c.truncate(at)
	return callee
}

// relink writes the whole header of a frame.
func (vm *VM) relink(frame, caller Position, entry class.Address) {
	if *frame.ReturnAddress() = caller.Machine; caller.Machine == 0 && frame.Machine != 0 {
		*frame.ReturnAddress() = vm.continuations.wayOut
	}
	vm.Link(frame, caller.PC, entry)
}

// runThawed runs the innermost continuation from the stack's position, or throws err
// there, until it ends or yields.
func (t *Thread) runThawed(err error) error {
	s := &t.stack
	for frames := firstThaw; ; frames = min(2*frames, largestThaw) {
		if err != nil {
			err = s.Unwind(err)
		}
		if err == nil {
			err = s.run()
		}
		if err == errYielded {
			return err
		}
		c := t.chunkOf(t.innermost().continuation)
		if c.isEmpty() {
			return err
		}
		if err != nil {
			t.thaw(c, frames)
			continue
		}
		// The lowest frame has left its result where a call from Go would have it.
		result := *s.Register(0)
		callee := t.thaw(c, frames)
		t.vm.relink(callee, s.Position, 0)
		s.Position = callee
		s.Return(result)
	}
}
