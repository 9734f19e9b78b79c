package heap

import "fmt"

// A Misuse is what the package panics with when it is used wrongly.
type Misuse struct {
	Kind   MisuseKind
	Detail string
}

// A MisuseKind names a way of using the package wrongly.
type MisuseKind string

// The kinds of misuse.
const (
	NullRef    MisuseKind = "null reference"
	StaleRef   MisuseKind = "stale reference"
	WrongHeap  MisuseKind = "wrong heap"
	WrongType  MisuseKind = "wrong type"
	WrongIndex MisuseKind = "wrong index"
	WrongState MisuseKind = "wrong state" // something is closed, released or blocking
)

func (e *Misuse) Error() string { return fmt.Sprintf("heap: %s: %s", e.Kind, e.Detail) }

func misuse(kind MisuseKind, format string, args ...any) *Misuse {
	return &Misuse{kind, fmt.Sprintf(format, args...)}
}

// A state says whether a mutator may be used. Each but running is also the
// mutator's stamp, which no Ref has.
type state uint32

const (
	running  state = 0
	blocking state = 2
	closed   state = 4
)

func (m *Mutator) disable(why state) { m.state, m.stamp, m.usable = why, uint32(why), nil }

func (m *Mutator) mustRun() {
	if m.state != running {
		m.refuse()
	}
}

func (m *Mutator) refuse() {
	if m.state == blocking {
		panic(misuse(WrongState, "the mutator is used within its own Blocking"))
	}
	panic(misuse(WrongState, "the mutator is closed"))
}

// badRef explains a Ref whose stamp is not the mutator's.
func (m *Mutator) badRef(r Ref) {
	m.mustRun()
	switch first := m.heap.firstStamp; {
	case r.IsNull():
		panic(misuse(NullRef, "an object is needed"))
	case r.stamp-first < m.stamp-first:
		panic(misuse(StaleRef, "it was held across a collection; keep it on the stack or in a Handle, and read it again"))
	}
	panic(misuse(WrongHeap, "the reference belongs to another heap"))
}

func (m *Mutator) badType(t *Type, want string) {
	m.mustRun()
	switch {
	case t == nil:
		panic(misuse(WrongType, "the type is nil"))
	case t.heap != m.heap:
		panic(misuse(WrongHeap, "the type %s belongs to another heap", t.name))
	}
	panic(misuse(WrongType, "%s is not %s", t.name, want))
}

func badIndex(t *Type, what string, i, n int) {
	panic(misuse(WrongIndex, "%s %d of a %s, which has %d", what, i, t.name, n))
}
