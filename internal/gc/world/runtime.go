package world

import "github.com/tenure/tenure/internal/gc/object"

// Runtime is what the heap needs from the program that lives in it. Its methods
// are called with the world stopped, except Metaspace.
type Runtime interface {
	// Roots visits the strong roots of every thread and of the runtime, each
	// once. A pause may call it several times.
	Roots(v RootVisitor)
	// WeakRoots visits slots that keep nothing alive. The heap updates each, or
	// stores Null if its object has died.
	WeakRoots(visit func(slot *object.Ref))
	// Unload reports types whose owners have died. Their owners are already
	// Null, and the heap drops their ids after it returns.
	Unload(dead []object.TypeID)
	// Collected is called after each collection, with the heap consistent. Another
	// may follow in the same pause, so it must leave no mutator's log unflushed.
	Collected(c Collected)
	// Metaspace is only passed on in events, for the log. No decision depends on it.
	Metaspace() MetaspaceUsage
	// NonDaemonThreads counts the program's own threads. HotSpot's sizing allows for each.
	NonDaemonThreads() int
}

// Collected is what a runtime learns from a collection.
type Collected struct {
	Full      bool
	Unloading bool  // it has looked for dead types
	SoftClock int64 // ms, from 0 at the heap's creation; what soft references' timestamps copy
	Pending   bool  // the list of pending references is not empty
}

// A RootVisitor reads and may update a root. The slot may hold Null, and may
// be a temporary, so the visitor never keeps the pointer.
type RootVisitor func(slot *object.Ref, root Root)

// A Root says where a reference from outside the heap lies.
type Root struct {
	Kind   RootKind
	Source RootSource // may be nil
	Index  int
}

// A RootSource names its roots on demand, so that visiting them costs nothing.
type RootSource interface{ RootName(index int) string }

// RootKind classifies roots.
type RootKind uint8

// The kinds of root.
const (
	RootFrame RootKind = iota
	RootStatic
	RootConstant
	RootHandle
	RootMonitor
	RootVM
	RootJNILocal
	RootJNIGlobal
	RootJNIWeak // only counted: it keeps nothing alive
	RootCard
)

func (k RootKind) String() string {
	return [...]string{"frame", "static", "constant", "handle", "monitor", "VM", "JNI local", "JNI global", "JNI weak global", "card"}[k]
}

func (r Root) String() string {
	if r.Source == nil {
		return r.Kind.String() + " root"
	}
	return r.Kind.String() + " root " + r.Source.RootName(r.Index)
}
