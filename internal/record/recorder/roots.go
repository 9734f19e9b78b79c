package recorder

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recording"
)

// A wave is a set of roots that is traced to the end before the next. The order
// makes paths start in the program where they can, and shows what only stale
// slots or finalization hold.
type wave uint8

const (
	ownStatics   wave = iota
	threadLocals      // those that the statics have the keys of; they are no roots to the collector
	ownFrames
	otherRoots
	staleSlots
	finalizing // the frames of a thread that is running finalize()
)

// A root is a slot outside the heap that holds an object.
type root struct {
	object object.Ref
	kind   world.RootKind
	wave   wave
	// landmark is a class, thread or built-in loader, which paths start from and never pass through.
	landmark bool

	thread *stack        // nil if it belongs to none
	frame  *vm.Frame     // of a frame root
	slot   int           // in that frame; negative for its class
	native *nativeHolder // of a JNI reference
	name   string        // of any other
}

// A stack is a thread and its roots.
type stack struct {
	*vm.Thread
	object     object.Ref
	name       string
	finalizing bool
	slots      map[vm.Frame][]int // indexes of roots
	frames     [][]int            // likewise, and with their classes; innermost first
}

// How much of the stacks a trace lists.
const (
	maxThreads = 24
	maxFrames  = 20
	maxSlots   = 16
)

// gatherRoots lists and sorts the roots.
func (t *tracer) gatherRoots() {
	var thread *stack
	var frame *vm.Frame
	natives := map[nativeOrigin]*nativeHolder{}
	t.vm.Heap.Roots(func(slot *object.Ref, where world.Root) {
		x := root{object: *slot, kind: where.Kind, wave: otherRoots}
		if owner := vm.ThreadOfRoot(where); owner != nil {
			if x.landmark = thread == nil || thread.Thread != owner; x.landmark {
				thread = t.newStack(owner, *slot)
			}
			x.thread = thread
		}
		if x.object == object.Null {
			return
		}
		switch f, inFrame := where.Source.(*vm.Frame); {
		case inFrame:
			if frame == nil || *frame != *f {
				frame, thread.frames = new(*f), append(thread.frames, nil)
			}
			last := len(thread.frames) - 1
			thread.frames[last] = append(thread.frames[last], len(t.roots))
			x.thread, x.frame, x.slot = thread, frame, -1
			if where.Index >= 0 {
				x.slot = f.SlotOf(where.Index)
				thread.slots[*f] = append(thread.slots[*f], len(t.roots))
			}
			x.wave = t.waveOf(&x)
		case isNative(where.Kind):
			x.native = t.nativeHolderOf(where, natives)
		case where.Kind == world.RootStatic:
			if x.landmark = true; t.owns(t.vm.Classes.ByID(object.TypeID(where.Index))) {
				x.wave = ownStatics
			}
		case x.thread == nil && where.Source != nil:
			x.name = where.Source.RootName(where.Index)
		}
		t.roots = append(t.roots, x)
	})
	// Or else the program's classes would lead to all that their loader knows. The
	// loader of its main method counts as permanent, as a Spring Boot jar's is in effect.
	t.siteTable.mu.Lock()
	home := t.home
	t.siteTable.mu.Unlock()
	loaders := map[*class.Loader]bool{}
	for c := range t.vm.Classes.All() {
		if mirror := t.vm.Heap.Owner(c.ID); c.Loader == home && !home.Permanent && !c.Hidden && mirror != object.Null {
			x := root{object: mirror, kind: world.RootStatic, wave: otherRoots, landmark: true}
			if t.owns(c) {
				x.wave = ownStatics
			}
			t.roots = append(t.roots, x)
		}
		if l := c.Loader; (l.Permanent || l == home) && l.Object != object.Null && !loaders[l] {
			loaders[l] = true
			t.roots = append(t.roots, root{object: l.Object, kind: world.RootVM, wave: otherRoots, landmark: true, name: "class loader " + l.Description})
		}
	}
}

func (t *tracer) newStack(thread *vm.Thread, obj object.Ref) *stack {
	s := &stack{Thread: thread, object: obj, name: t.vm.Reader().GoString(t.field(obj, library.ThreadName)), slots: map[vm.Frame][]int{}}
	for f := range thread.Walker.Frames() {
		s.finalizing = s.finalizing || f.Method.Name == "runFinalizer" && f.Method.Class.Name == "java/lang/ref/Finalizer"
	}
	t.stacks = append(t.stacks, s)
	return s
}

func (t *tracer) waveOf(x *root) wave {
	switch {
	case x.thread.finalizing:
		return finalizing
	case !t.owns(x.frame.Method.Class):
		return otherRoots
	case t.staleness(x).stale:
		return staleSlots
	}
	return ownFrames
}

// variable returns the name of the variable in a frame root, if it has one.
func (x *root) variable() string {
	name, _ := x.frame.Method.Code.LocalName(x.slot, x.frame.BCI)
	return name
}

// describe names a root, other than a class's.
func (t *tracer) describe(x *root) string {
	if x.frame == nil {
		switch {
		case x.native != nil:
			return x.native.name
		case x.thread == nil:
			return "the VM (" + x.name + ")"
		case x.wave == threadLocals:
			return fmt.Sprintf("a value in the threadLocals of thread %q", x.thread.name)
		case x.landmark:
			return fmt.Sprintf("thread %q", x.thread.name)
		case x.kind == world.RootMonitor:
			return fmt.Sprintf("a lock of thread %q", x.thread.name)
		}
		return fmt.Sprintf("native code in thread %q", x.thread.name)
	}
	where := " in " + methodName(x.frame.Method)
	if x.thread != t.stacks[0] {
		where += fmt.Sprintf(" (thread %q)", x.thread.name)
	}
	return t.describeSlot(x, where)
}

func (t *tracer) describeSlot(x *root, where string) string {
	switch {
	case x.slot < 0:
		return "the running code" + where
	case x.variable() != "":
		return "local `" + x.variable() + "`" + where
	case x.wave == staleSlots && t.staleness(x).name != "":
		return "out-of-scope local `" + t.staleness(x).name + "`" + where
	case x.slot >= int(x.frame.Method.Code.MaxLocals) && x.frame.Method.Code.Bytes != nil:
		return "an operand" + where
	}
	return fmt.Sprintf("slot %d%s", x.slot, where)
}

// countRoots counts a class's statics and constants, rather than the class.
func (t *tracer) countRoots() (counts []recording.RootCount) {
	var byKind [world.RootCard]int
	for _, x := range t.roots {
		if x.wave == threadLocals {
			continue
		}
		if x.kind != world.RootStatic {
			byKind[x.kind]++
			continue
		}
		statics := t.heap.Types.Lookup(t.heap.TypeOf(x.object)).Size
		t.walk.Slots(x.object, func(offset uintptr, _ object.Ref) bool {
			if offset >= statics {
				byKind[world.RootStatic]++
			}
			return true
		})
		if constants := t.field(x.object, library.ClassConstants); constants != object.Null {
			t.walk.Slots(constants, func(uintptr, object.Ref) bool { byKind[world.RootConstant]++; return true })
		}
	}
	byKind[world.RootJNIWeak] = t.vm.WeakNativeRefs()
	for kind, n := range byKind {
		if n > 0 || world.RootKind(kind) < world.RootJNILocal {
			counts = append(counts, recording.RootCount{Kind: world.RootKind(kind).String(), Count: n})
		}
	}
	return counts
}

func (t *tracer) threads() (threads []recording.Thread) {
	for _, s := range t.stacks[:min(len(t.stacks), maxThreads)] {
		thread := recording.Thread{Name: s.name}
		for f := range s.Walker.Frames() {
			if len(thread.Frames) == maxFrames {
				thread.Omitted++
			} else if !f.Method.Traits().Hidden {
				thread.Frames = append(thread.Frames, t.stackFrame(f, s.slots[f]))
			}
		}
		threads = append(threads, thread)
	}
	return threads
}

func (t *tracer) stackFrame(f vm.Frame, roots []int) recording.StackFrame {
	m := f.Method
	frame := recording.StackFrame{
		Method: methodName(m), File: m.Class.File.SourceFile, Line: max(f.Line(), 0), PC: f.BCI,
		Native: m.Flags.Has(classfile.Native), Own: t.owns(m.Class),
	}
	for _, i := range roots[:min(len(roots), maxSlots)] {
		x := &t.roots[i]
		slot := recording.Slot{Index: x.slot, Name: x.variable(), Group: t.groupOf(x.object), Stale: x.wave == staleSlots}
		if slot.Stale {
			slot.Name = t.staleness(x).name
		}
		frame.Slots = append(frame.Slots, slot)
	}
	return frame
}
