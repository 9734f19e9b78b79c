package vm

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// A ResumePoint is a place in code at which frozen frames stand.
//
// A frozen frame names its point by a token: an int[] that holds the point's
// number, and that the table holds weakly. So the table has every point that a
// reachable frame is at, and whoever frees or changes code looks there, and never
// at the heap.
type ResumePoint struct {
	key    uintptr
	number int32
	token  object.Ref // Null once the point is forgotten

	position Position // without an FP
	frame    Frame    // the innermost, likewise

	references, plain []uint16       // the frame's words
	classes           []*class.Class // that the frame keeps loaded
	slots             int            // see Slots
	size              uintptr        // from the frame to its callee's
	room              uintptr        // of stack that it may come to use
}

// Slots returns the references that a frame takes in a chunk: its own, its classes and its token.
func (p *ResumePoint) Slots() int { return p.slots }

type resumePoints struct {
	byNumber atomic.Pointer[[]atomic.Pointer[ResumePoint]]

	mu    sync.Mutex
	byKey map[uintptr]*ResumePoint
	free  []int32
}

// A pointCache spares a carrier the table's lock.
type pointCache [256]*ResumePoint

// all yields the points. The world must be stopped.
func (ps *resumePoints) all(yield func(*ResumePoint) bool) {
	if table := ps.byNumber.Load(); table != nil {
		for i := range *table {
			if p := (*table)[i].Load(); p != nil && !yield(p) {
				return
			}
		}
	}
}

func (ps *resumePoints) named(l Leaf, token object.Ref) *ResumePoint {
	return (*ps.byNumber.Load())[*(*int32)(l.Addr(token, object.ElementsOffset))].Load()
}

// withToken is named for an object that need not be a token.
func (ps *resumePoints) withToken(l Leaf, r object.Ref) *ResumePoint {
	if r == object.Null || l.ClassOf(r).Component != l.t.vm.Primitive(class.Int) || l.Length(r) != 1 {
		return nil
	}
	if table, number := *ps.byNumber.Load(), uint32(Elements[int32](l, r)[0]); int(number) < len(table) {
		if p := table[number].Load(); p != nil && p.token == r {
			return p
		}
	}
	return nil
}

func (ps *resumePoints) find(key uintptr) *ResumePoint {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return ps.byKey[key]
}

// add returns p, or the point that another thread has added for its key.
func (ps *resumePoints) add(l Leaf, p *ResumePoint) *ResumePoint {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if other := ps.byKey[p.key]; other != nil {
		return other
	}
	if len(ps.free) == 0 {
		ps.grow()
	}
	p.number, ps.free = ps.free[len(ps.free)-1], ps.free[:len(ps.free)-1]
	Elements[int32](l, p.token)[0] = p.number
	ps.byKey[p.key] = p
	(*ps.byNumber.Load())[p.number].Store(p)
	return p
}

func (ps *resumePoints) grow() {
	if ps.byKey == nil {
		ps.byKey = map[uintptr]*ResumePoint{}
	}
	used := len(ps.byKey)
	table := make([]atomic.Pointer[ResumePoint], max(2*used, 64))
	for _, p := range ps.byKey {
		table[p.number].Store(p)
	}
	for number := len(table) - 1; number >= used; number-- {
		ps.free = append(ps.free, int32(number))
	}
	ps.byNumber.Store(&table)
}

// forget needs the world stopped.
func (ps *resumePoints) forget(p *ResumePoint) {
	p.token, ps.free = object.Null, append(ps.free, p.number)
	delete(ps.byKey, p.key)
	(*ps.byNumber.Load())[p.number].Store(nil)
}

func (ps *resumePoints) visitWeak(visit func(*object.Ref)) {
	for p := range ps.all {
		if visit(&p.token); p.token == object.Null {
			ps.forget(p)
		}
	}
}

// unload forgets the points in classes that are going: a token may outlive its frames by a collection.
func (ps *resumePoints) unload(dead []*class.Class) {
	for p := range ps.all {
		if slices.ContainsFunc(p.classes, func(c *class.Class) bool { return slices.Contains(dead, c) }) {
			ps.forget(p)
		}
	}
}

// resumePoint returns the point of a frame, and keeps its token in a handle.
func (t *Thread) resumePoint(at *Position) (*ResumePoint, error) {
	key := at.Machine
	if key == 0 {
		if key = uintptr(unsafe.Pointer(at.PC)); at.PC == t.vm.stubs.native {
			key = uintptr(t.vm.Classes.Space.At(at.entry()))
		}
	}
	points, cached := &t.vm.continuations.points, &t.points[(key^key>>4^key>>12)%uintptr(len(t.points))]
	p := *cached
	if p == nil || p.key != key || p.token == object.Null {
		if p = points.find(key); p == nil {
			token, err := t.NewArray(t.vm.Primitive(class.Int), 1)
			if err != nil {
				return nil, err
			}
			p = t.vm.describePoint(*at, at.FP == t.stack.FP)
			p.key, p.token = key, t.ref(token)
			p = points.add(t.leaf(), p)
		}
		*cached = p
	}
	t.stack.Mutator.Keep(p.token)
	t.handle(p.token)
	return p, nil
}

func (vm *VM) describePoint(at Position, top bool) *ResumePoint {
	p := &ResumePoint{position: at, frame: vm.frameAt(at)}
	p.position.FP, p.frame.fp = nil, nil
	var kept uintptr
	if safepoint, code := p.frame.at, p.frame.code; safepoint != nil {
		p.references, p.classes = safepoint.References, safepoint.Classes
		p.size, kept = safepoint.FrameBytes, safepoint.FrameBytes+SavedRegisterBytes
		p.room = vm.compiler.Room(at.Machine)
	} else if code != nil {
		for register := range code.References(p.frame.index, !top) {
			p.references = append(p.references, uint16(register))
		}
		if c := code.Method.Class; c.Unloadable {
			p.classes = []*class.Class{c}
		}
		p.size, kept, p.room = 8*uintptr(at.PC.B), code.FrameBytes, code.FrameBytes
	}
	if p.slots = len(p.references) + len(p.classes) + 1; !top {
		kept = p.size - 8*ir.HeaderRegisters
	}
	isReference := make([]bool, kept/8)
	for _, word := range p.references {
		isReference[word] = true
	}
	for word, is := range isReference {
		if !is {
			p.plain = append(p.plain, uint16(word))
		}
	}
	return p
}

// Frames yields the methods at a point, innermost first.
func (p *ResumePoint) Frames(yield func(Frame) bool) {
	if p.frame.at == nil {
		yield(p.frame)
		return
	}
	for scope := p.frame.scope; scope != nil; scope = scope.Caller {
		if !yield(p.frame.at.frame(p.position, scope)) {
			return
		}
	}
}
