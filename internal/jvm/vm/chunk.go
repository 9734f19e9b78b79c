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
//	references   for each frame, outermost first: its references, its classes, its token
//	             then the object of each monitor that the continuation holds
//	words        for each frame: its other words
//	             then for each monitor: its count, or frameLockBit and its frame's offset
//
// The first is a StackChunk[], whatever it holds: Java never sees it, and a tool can tell it.
// Both are read from the end of their used parts, and unused references are null. Headers
// are not kept, since the points of a frame and its caller say what they hold.

const frameLockBit = 1 << 63

// chunkLayout has the offsets of a StackChunk's fields.
type chunkLayout struct {
	references, words            uintptr
	slotsUsed, wordsUsed, extent uintptr // a cursor
	reach                        uintptr // of the stack that its frames may come to use, in words
	locks, site, waiter          uintptr
}

func chunkLayoutOf(c *class.Class) chunkLayout {
	of := func(f *library.Field) uintptr { return c.LibraryField(f).Offset }
	return chunkLayout{
		of(library.ChunkReferences), of(library.ChunkWords), of(library.ChunkSlotsUsed), of(library.ChunkWordsUsed), of(library.ChunkExtent),
		of(library.ChunkReach), of(library.ChunkLocks), of(library.ChunkSite), of(library.ChunkWaiter),
	}
}

// A chunk is a view of a StackChunk, or of Null. It is good until the next safepoint.
type chunk struct {
	*chunkLayout
	l   Leaf
	ref object.Ref
}

func (t *Thread) chunkOf(continuation Handle) chunk {
	c := &t.vm.continuations
	return chunk{&c.layout, t.leaf(), t.leaf().Load(t.ref(continuation), c.tail)}
}

func (c chunk) int(offset uintptr) *uint32 { return (*uint32)(c.l.Addr(c.ref, offset)) }

func (c chunk) isEmpty() bool { return c.ref == object.Null || *c.int(c.slotsUsed) == 0 }

// A cursor is the used parts of a chunk's arrays, or what is left of them. Its slots are for reading.
type cursor struct {
	slots  []object.Ref
	values []Value
	extent uintptr // from the continuation's base to the callee of the last frame
}

func (c chunk) end() cursor {
	slots, values := c.l.Load(c.ref, c.references), c.l.Load(c.ref, c.words)
	return cursor{
		unsafe.Slice((*object.Ref)(c.l.Addr(slots, object.ElementsOffset)), *c.int(c.slotsUsed)),
		Elements[Value](c.l, values)[:*c.int(c.wordsUsed)], 8 * uintptr(*c.int(c.extent)),
	}
}

// lastFrame returns the cursor before the monitors.
func (c chunk) lastFrame() cursor {
	at, locks := c.end(), int(*c.int(c.locks))
	return cursor{at.slots[:len(at.slots)-locks], at.values[:len(at.values)-locks], at.extent}
}

// pop steps back over a frame, and returns its point and its references.
func (at *cursor) pop(l Leaf) (p *ResumePoint, references []object.Ref) {
	p = l.t.vm.continuations.points.named(l, at.slots[len(at.slots)-1])
	start := len(at.slots) - p.Slots()
	references = at.slots[start:]
	at.slots, at.values, at.extent = at.slots[:start], at.values[:len(at.values)-len(p.plain)], at.extent-p.size
	return p, references
}

// thaw is pop that also writes the frame, without its header, to its place above a base.
func (at *cursor) thaw(l Leaf, base unsafe.Pointer) (*ResumePoint, Position) {
	p, references := at.pop(l)
	frame := p.position
	frame.FP = unsafe.Add(base, at.extent)
	fp, values := frame.FP, at.values[len(at.values):][:len(p.plain)]
	for i, word := range p.references {
		*(*Value)(unsafe.Add(fp, 8*uintptr(word))) = Value(references[i])
	}
	for i, word := range p.plain {
		*(*Value)(unsafe.Add(fp, 8*uintptr(word))) = values[i]
	}
	return p, frame
}

// truncate drops the monitors, and the frames after a cursor.
func (c chunk) truncate(at cursor) {
	t, dropped := c.l.t, int(*c.int(c.slotsUsed))-len(at.slots)
	t.spare = slices.Grow(t.spare[:0], dropped)[:dropped]
	clear(t.spare)
	t.stack.Mutator.StoreRange(c.l.Load(c.ref, c.references), ElementOffset(class.Reference, len(at.slots)), t.spare)
	c.setUsed(len(at.slots), len(at.values), at.extent)
	*c.int(c.locks), *c.int(c.waiter) = 0, 0
}

func (c chunk) setUsed(slots, words int, extent uintptr) {
	*c.int(c.slotsUsed), *c.int(c.wordsUsed), *c.int(c.extent) = uint32(slots), uint32(words), uint32(extent/8)
}

// provideChunk gives a continuation a chunk with room for so much more, and not for far too much.
func (t *Thread) provideChunk(continuation Handle, slots, words int) error {
	c, l := t.chunkOf(continuation), t.leaf()
	var slotsUsed, wordsUsed int
	if c.ref != object.Null {
		slotsUsed, wordsUsed = int(*c.int(c.slotsUsed)), int(*c.int(c.wordsUsed))
		suits := func(field uintptr, need int) bool {
			have := int(l.Length(l.Load(c.ref, field)))
			return need <= have && have <= 4*need+64
		}
		if suits(c.references, slotsUsed+slots) && suits(c.words, wordsUsed+words) {
			return nil
		}
	}
	chunkClass := t.vm.continuations.chunk
	references, err := t.NewArray(chunkClass, slots+slotsUsed*5/4)
	if err != nil {
		return err
	}
	values, err := t.NewArray(t.vm.Primitive(class.Long), words+wordsUsed*5/4)
	if err != nil {
		return err
	}
	if c = t.chunkOf(continuation); c.ref == object.Null {
		made, err := t.allocate(chunkClass, 0)
		if err != nil {
			return err
		}
		c.ref = t.ref(made)
		l.Store(t.ref(continuation), t.vm.continuations.tail, c.ref)
	} else {
		t.stack.Mutator.StoreRange(t.ref(references), object.ElementsOffset, c.end().slots)
		copy(Elements[Value](l, t.ref(values)), c.end().values)
	}
	l.Store(c.ref, c.references, t.ref(references))
	l.Store(c.ref, c.words, t.ref(values))
	return nil
}
