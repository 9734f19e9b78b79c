package survey

import (
	"fmt"
	"regexp"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Wave is a set of roots that is traced to the end before the next. The order
// makes paths start in the program where they can, and shows what only stale
// slots or finalization hold.
type Wave uint8

// The waves.
const (
	OwnStatics   Wave = iota
	ThreadLocals      // those that the statics have the keys of. The survey adds them, and they are no roots to a collector
	OwnFrames
	OtherRoots
	StaleSlots
	Finalizing // the frames of a thread that is running finalize()
)

// A Root is a slot outside the heap that holds an object.
type Root struct {
	Object object.Ref // for world.RootStatic, a Class object
	Kind   world.RootKind
	Wave   Wave
	// Landmark is a class, thread or built-in loader, which paths start from and never pass through.
	Landmark bool
	Thread   *Thread // nil if it belongs to none
}

// A Thread is one that is running.
type Thread struct {
	Object     object.Ref
	Name       string
	StackSize  uint64  // as reserved; 0 if that is not known
	Frames     [][]int // the indexes of each one's roots, innermost first
	Finalizing bool    // it is in a call of finalize()
}

// ClassRoot returns the root for the statics of a class that stays loaded.
func ClassRoot(mirror object.Ref, own bool) Root {
	x := Root{Object: mirror, Kind: world.RootStatic, Wave: OtherRoots, Landmark: true}
	if own {
		x.Wave = OwnStatics
	}
	return x
}

// RunsFinalizer reports whether a thread that is in a method is [Thread.Finalizing].
func RunsFinalizer(class, method string) bool {
	return method == "runFinalizer" && class == "java/lang/ref/Finalizer"
}

// FrameWave returns the wave of a frame's roots, unless they are stale.
func (t *Thread) FrameWave(own bool) Wave {
	switch {
	case t.Finalizing:
		return Finalizing
	case own:
		return OwnFrames
	}
	return OtherRoots
}

func threadLocalRoot(value object.Ref, t *Thread) Root {
	return Root{Object: value, Kind: world.RootVM, Wave: ThreadLocals, Thread: t}
}

// describe names a root, other than a class's.
func (s *Survey) describe(root int) string {
	x := &s.Roots[root]
	if x.Wave == ThreadLocals {
		return fmt.Sprintf("a value in the threadLocals of thread %q", x.Thread.Name)
	}
	switch origin := s.Origin(root); {
	case origin != "":
		return origin
	case x.Landmark:
		return fmt.Sprintf("thread %q", x.Thread.Name)
	case x.Kind == world.RootMonitor:
		return fmt.Sprintf("a lock of thread %q", x.Thread.Name)
	}
	return fmt.Sprintf("native code in thread %q", x.Thread.Name)
}

var digits = regexp.MustCompile(`[0-9]+`)

// holderOfRoot gives the threads of a pool one holder.
func (s *Survey) holderOfRoot(root int) graph.Holder {
	x := &s.Roots[root]
	switch {
	case x.Kind == world.RootStatic:
		return 0 // each of its statics has its own
	case x.Wave == Finalizing:
		return s.topHolder(recording.Finalization())
	}
	if f := s.OwnHolder(root); f != 0 {
		return s.Walk.Under(0, f)
	}
	if x.Thread != nil {
		return s.topHolder(recording.Holder{Kind: recording.ByThread, Name: fmt.Sprintf("thread %q", digits.ReplaceAllString(x.Thread.Name, "*"))})
	}
	return s.topHolder(recording.Holder{Kind: recording.ByVM, Name: s.describe(root)})
}
