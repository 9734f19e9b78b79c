package gctest

import (
	"fmt"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// A twin is the model of one heap object.
type twin struct {
	id      object.TypeID
	serial  uint32
	length  int
	offsets []uintptr // of the strong references
	edges   []*twin   // parallel to offsets
	hash    int32     // 0 until taken
	locked  bool

	strength  object.Strength
	referent  *twin
	finalized bool // a final reference that has been pending
}

// A model mirrors, in Go values, everything that the random mutators do.
type model struct {
	heap       *Heap
	roots      map[*Thread][]*twin // parallel to each thread's Slots
	weak       []*twin             // parallel to the heap's Weak
	references map[uint32]*twin    // by serial
}

// reachable returns what the roots reach through references no weaker than limit.
func (m *model) reachable(limit object.Strength) map[*twin]bool {
	seen := make(map[*twin]bool)
	var stack []*twin
	for _, slots := range m.roots {
		stack = append(stack, slots...)
	}
	for len(stack) > 0 {
		t := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if t == nil || seen[t] {
			continue
		}
		seen[t] = true
		stack = append(stack, t.edges...)
		if t.strength <= limit || t.finalized {
			stack = append(stack, t.referent)
		}
	}
	return seen
}

// check compares the heap with the model after a collection, and adopts what
// the collection was free to decide.
func (m *model) check(c world.Collected) error {
	strong := m.reachable(object.Strong)
	var mustLose []*twin
	if c.Full {
		softly, atAll := m.reachable(object.Soft), m.reachable(object.Phantom)
		for t := range strong {
			if t.referent != nil && t.strength >= object.Weak && !softly[t.referent] && t.strength != object.Phantom {
				mustLose = append(mustLose, t)
			}
		}
		for i, t := range m.weak {
			if !atAll[t] && m.heap.Weak[i] != object.Null {
				return fmt.Errorf("a full collection left weak root %d to an unreachable object", i)
			}
		}
	}
	if err := m.adoptPending(strong); err != nil {
		return err
	}
	for _, t := range mustLose {
		if t.referent != nil && !t.finalized {
			return fmt.Errorf("a full collection left reference %d of strength %d its referent", t.serial, t.strength)
		}
	}

	match := matcher{heap: m.heap, refs: map[*twin]object.Ref{nil: object.Null}, twins: map[object.Ref]*twin{object.Null: nil}}
	for thread, slots := range m.roots {
		for i, t := range slots {
			match.stack = append(match.stack, pair{t, thread.Slots[i]})
		}
	}
	for i, t := range m.weak {
		if strong[t] {
			match.stack = append(match.stack, pair{t, m.heap.Weak[i]})
		}
	}
	return match.run()
}

func (m *model) adoptPending(strong map[*twin]bool) error {
	pending, barrier := m.heap.Pending(), m.heap.Barrier()
	barrier.Flush(&m.heap.Log)
	for _, r := range pending {
		t := m.references[*m.heap.Int(r, Serial)]
		switch {
		case t == nil || t.referent == nil || t.finalized:
			return fmt.Errorf("reference %d is pending, but was not active", *m.heap.Int(r, Serial))
		case strong[t.referent]:
			return fmt.Errorf("reference %d lost a strongly reachable referent", t.serial)
		case t.strength == object.Final:
			t.finalized = true
		default:
			t.referent = nil
		}
	}
	return nil
}

type pair struct {
	twin *twin
	ref  object.Ref
}

// A matcher checks that two graphs have the same shape and contents.
type matcher struct {
	heap  *Heap
	refs  map[*twin]object.Ref
	twins map[object.Ref]*twin
	stack []pair
}

func (m *matcher) run() error {
	memory := m.heap.Memory()
	for len(m.stack) > 0 {
		p := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		ref, twinSeen := m.refs[p.twin]
		if _, refSeen := m.twins[p.ref]; twinSeen || refSeen {
			if !twinSeen || ref != p.ref {
				return fmt.Errorf("an edge to %+v leads to %#x instead", p.twin, p.ref.Offset())
			}
			continue
		}
		m.refs[p.twin], m.twins[p.ref] = p.ref, p.twin
		if what := m.difference(p.twin, p.ref); what != "" {
			return fmt.Errorf("object %d at %#x has the wrong %s", p.twin.serial, p.ref.Offset(), what)
		}
		for i, off := range p.twin.offsets {
			m.stack = append(m.stack, pair{p.twin.edges[i], memory.Load(p.ref, off)})
		}
		if p.twin.strength != object.Strong {
			m.stack = append(m.stack, pair{p.twin.referent, memory.Load(p.ref, Referent)})
		}
	}
	return nil
}

func (m *matcher) difference(t *twin, r object.Ref) string {
	h := m.heap
	mark, array := *h.Memory().Mark(r), t.id == h.Bytes || t.id == h.Refs
	switch {
	case h.Memory().TypeOf(r) != t.id:
		return "type"
	case int32(mark>>object.HashShift&object.HashMask) != t.hash:
		return "hash"
	case (mark&object.LockMask == object.Locked) != t.locked:
		return "lock"
	case array && int(h.Memory().Length(r)) != t.length:
		return "length"
	case !array && *h.Int(r, Serial) != t.serial:
		return "serial"
	case t.finalized != (t.strength == object.Final && h.Memory().Load(r, Next) == r):
		return "next field"
	case t.id == h.Bytes:
		for i, b := range h.bytesOf(r) {
			if b != pattern(t.serial, i) {
				return "contents"
			}
		}
	}
	return ""
}

func pattern(serial uint32, i int) byte { return byte(serial) + byte(i) + byte(i>>8) }

func (h *Heap) bytesOf(r object.Ref) []byte {
	return unsafe.Slice((*byte)(h.Memory().Addr(r, object.ElementsOffset)), h.Memory().Length(r))
}
