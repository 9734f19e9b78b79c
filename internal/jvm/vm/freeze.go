package vm

import (
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// A frozen stack is a StackChunk with two ordinary arrays, which are written through
// the barrier. So no collector knows of frames.
//
//	references   for each frame, outermost first: its token, its references, its classes
//	             then the object of each monitor that the continuation holds
//	words        for each frame: its other words
//	             then for each monitor: its count, or frameLockBit and its frame's offset
//
// The first is a StackChunk[], whatever it holds: Java never sees it, and a tool can tell it.
// Headers are not kept, since the points of a frame and its caller say what they hold.
// A continuation keeps its chunk, emptied, for the next time.

const frameLockBit = 1 << 63

// chunkLayout has the offsets of a StackChunk's fields.
type chunkLayout struct{ references, words, frames, locks, site, waiter uintptr }

func chunkLayoutOf(c *class.Class) chunkLayout {
	of := func(f *library.Field) uintptr { return c.LibraryField(f).Offset }
	return chunkLayout{
		of(library.ChunkReferences), of(library.ChunkWords), of(library.ChunkFrames),
		of(library.ChunkLocks), of(library.ChunkSite), of(library.ChunkWaiter),
	}
}

// A chunk is a view of a StackChunk, good until the next safepoint.
type chunk struct {
	*chunkLayout
	l    Leaf
	ref  object.Ref
	used int // of its references, once they have been read or written
}

func (t *Thread) chunkOf(continuation object.Ref) *chunk {
	c := &t.vm.continuations
	return &chunk{chunkLayout: &c.layout, l: t.leaf(), ref: t.leaf().Load(continuation, c.tail)}
}

func (c *chunk) int(offset uintptr) *uint32 { return (*uint32)(c.l.Addr(c.ref, offset)) }

// slots is for reading.
func (c *chunk) slots() []object.Ref {
	array := c.l.Load(c.ref, c.references)
	return unsafe.Slice((*object.Ref)(c.l.Addr(array, object.ElementsOffset)), c.l.Length(array))
}

func (c *chunk) values() []Value { return Elements[Value](c.l, c.l.Load(c.ref, c.words)) }

func (c *chunk) empty() {
	t := c.l.t
	t.spare = slices.Grow(t.spare[:0], c.used)[:c.used]
	clear(t.spare)
	t.stack.Mutator.StoreRange(c.l.Load(c.ref, c.references), object.ElementsOffset, t.spare)
	*c.int(c.frames), *c.int(c.locks), *c.int(c.waiter) = 0, 0, 0
}

// freezer is a carrier's working memory.
type freezer struct {
	points *pointCache
	frozen []frozenAt // innermost first
	spare  []object.Ref
	// How far restoreFrames has read.
	wordsRead int
}

type frozenAt struct {
	*ResumePoint
	fp unsafe.Pointer
}

// freeze copies the innermost continuation's frames and monitors to its chunk. It
// leaves the stack as it is.
func (t *Thread) freeze() (*chunk, error) {
	s, m := &t.stack, t.innermost()
	defer t.Release(t.Mark())
	if t.points == nil {
		t.points = new(pointCache)
	}
	locks := len(s.Locks) - m.locks + len(s.frameLocks) - m.frameLocks
	slots, words := locks, locks
	t.frozen = t.frozen[:0]
	for at := s.Position; at.PC != t.vm.stubs.upcall; at = t.vm.Caller(at) {
		p, err := t.resumePoint(at)
		if err != nil {
			return nil, err
		}
		t.frozen = append(t.frozen, frozenAt{p, at.FP})
		slots, words = slots+p.Slots(), words+len(p.plain)
	}
	if err := t.provideChunk(m.continuation, slots, words); err != nil {
		return nil, err
	}
	c := t.chunkOf(t.ref(m.continuation))
	refs, values := t.spare[:0], c.values()[:0]
	for _, f := range slices.Backward(t.frozen) {
		frame := Position{FP: f.fp}
		refs = append(refs, f.token)
		for _, word := range f.references {
			refs = append(refs, object.Ref(*frame.Register(word)))
		}
		for _, k := range f.classes {
			refs = append(refs, c.l.Mirror(k))
		}
		for _, word := range f.plain {
			values = append(values, *frame.Register(word))
		}
	}
	for _, l := range s.Locks[m.locks:] {
		refs, values = append(refs, l.Object), append(values, Value(l.Count))
	}
	for _, l := range s.frameLocks[m.frameLocks:] {
		refs, values = append(refs, l.object), append(values, frameLockBit|Value(uintptr(l.fp)-uintptr(m.base)))
	}
	s.Mutator.StoreRange(c.l.Load(c.ref, c.references), object.ElementsOffset, refs)
	*c.int(c.frames), *c.int(c.locks), *c.int(c.site) = uint32(len(t.frozen)), uint32(locks), t.Site()
	t.spare, c.used = refs, slots
	return c, nil
}

// provideChunk gives a continuation a chunk with enough room, and not far too much.
func (t *Thread) provideChunk(continuation Handle, slots, words int) error {
	c, l := &t.vm.continuations, t.leaf()
	chunk := t.handle(l.Load(t.ref(continuation), c.tail))
	if chunk == Null {
		var err error
		if chunk, err = t.allocate(c.chunk, 0); err != nil {
			return err
		}
	}
	provide := func(field uintptr, component *class.Class, need int) error {
		if array := l.Load(t.ref(chunk), field); array != object.Null {
			if have := int(l.Length(array)); need <= have && have <= 4*need+64 {
				return nil
			}
		}
		array, err := t.NewArray(component, need)
		if err == nil {
			l.Store(t.ref(chunk), field, t.ref(array))
		}
		return err
	}
	if err := provide(c.layout.references, c.chunk, slots); err != nil {
		return err
	}
	if err := provide(c.layout.words, t.vm.Primitive(class.Long), words); err != nil {
		return err
	}
	if l.Load(t.ref(continuation), c.tail) == object.Null {
		l.Store(t.ref(continuation), c.tail, t.ref(chunk))
	}
	return nil
}

// restoreFrames writes a chunk's frames above the stack's position, if they fit, and
// returns the top one's. It leaves the chunk as it is.
func (t *Thread) restoreFrames(c *chunk) (top Position, fits bool) {
	s, vm := &t.stack, t.vm
	end := uintptr(t.memory.Base()) + uintptr(t.StackSize())
	slots, values := c.slots(), c.values()
	c.used, t.wordsRead = 0, 0
	caller, size := Position{FP: t.innermost().base, PC: vm.stubs.upcall}, uintptr(8*upcallRegisters)
	for range *c.int(c.frames) {
		p := vm.continuations.points.named(c.l, slots[c.used])
		top = p.position
		if reach := uintptr(caller.FP) + size + p.room; reach > end {
			return top, false
		} else if reach > uintptr(s.Limit) {
			s.Limit = unsafe.Add(caller.FP, size+p.room)
		}
		top.FP = unsafe.Add(caller.FP, size)
		if *top.ReturnAddress() = caller.Machine; caller.Machine == 0 && top.Machine != 0 {
			*top.ReturnAddress() = vm.compiler.WayOut()
		}
		vm.Link(top, caller.PC, p.frame.Method.FrameEntry())
		for i, word := range p.references {
			*top.Register(word) = Value(slots[c.used+1+i])
		}
		for i, word := range p.plain {
			*top.Register(word) = values[t.wordsRead+i]
		}
		c.used, t.wordsRead = c.used+p.Slots(), t.wordsRead+len(p.plain)
		caller, size = top, p.size
	}
	return top, true
}

// restoreLocks follows restoreFrames.
func (t *Thread) restoreLocks(c *chunk) {
	s := &t.stack
	for i := range int(*c.int(c.locks)) {
		held, word := c.slots()[c.used], c.values()[t.wordsRead+i]
		if c.used++; word&frameLockBit != 0 {
			s.frameLocks = append(s.frameLocks, frameLock{unsafe.Add(t.innermost().base, word&^frameLockBit), held})
		} else {
			s.Locks = append(s.Locks, Lock{held, uint32(word)})
		}
	}
}
