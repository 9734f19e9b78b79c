package recorder

import (
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/record/survey"
)

// A root is a slot outside the heap that holds an object.
type root struct {
	survey.Root
	frame  *vm.Frame     // of a frame root
	slot   int           // in that frame; negative for its class
	native *nativeHolder // of a JNI reference, or a Go program's
	name   string        // of any other
}

// A stack is a thread and its roots.
type stack struct {
	survey.Thread
	running *vm.Thread
	slots   map[vm.Frame][]int // indexes of roots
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
	natives, heldFromGo := map[nativeOrigin]*nativeHolder{}, map[string]*nativeHolder{}
	t.vm.Heap.Roots(func(slot *object.Ref, where world.Root) {
		x := root{Root: survey.Root{Object: *slot, Kind: where.Kind, Wave: survey.OtherRoots}}
		if owner := vm.ThreadOfRoot(where); owner != nil {
			if x.Landmark = thread == nil || thread.running != owner; x.Landmark {
				thread = t.newStack(owner, *slot)
			}
			x.Thread = &thread.Thread
		}
		if x.Object == object.Null {
			return
		}
		switch f, inFrame := where.Source.(*vm.Frame); {
		case inFrame:
			if frame == nil || *frame != *f {
				frame, thread.Frames = new(*f), append(thread.Frames, nil)
			}
			last := len(thread.Frames) - 1
			thread.Frames[last] = append(thread.Frames[last], len(t.roots))
			x.Thread, x.frame, x.slot = &thread.Thread, frame, -1
			if where.Index >= 0 {
				x.slot = f.SlotOf(where.Index)
				thread.slots[*f] = append(thread.slots[*f], len(t.roots))
			}
			x.Wave = t.waveOf(&x)
		case isNative(where.Kind):
			x.native = t.nativeHolderOf(where, natives)
		case where.Kind == world.RootHandle && strings.HasPrefix(where.Source.RootName(where.Index), HeldFromGo):
			x.native = t.goHolderOf(where.Source.RootName(where.Index), heldFromGo)
		case where.Kind == world.RootStatic:
			x.Root = survey.ClassRoot(x.Object, t.owns(t.vm.Classes.ByID(object.TypeID(where.Index))))
		case x.Thread == nil && where.Source != nil:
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
			t.roots = append(t.roots, root{Root: survey.ClassRoot(mirror, t.owns(c))})
		}
		if l := c.Loader; (l.Permanent || l == home) && l.Object != object.Null && !loaders[l] {
			loaders[l] = true
			x := survey.Root{Object: l.Object, Kind: world.RootVM, Wave: survey.OtherRoots, Landmark: true}
			t.roots = append(t.roots, root{Root: x, name: "class loader " + l.Description})
		}
	}
	t.survey.Roots = make([]survey.Root, len(t.roots))
	for i, x := range t.roots {
		t.survey.Roots[i] = x.Root
	}
}

func (t *tracer) newStack(thread *vm.Thread, obj object.Ref) *stack {
	s := &stack{running: thread, slots: map[vm.Frame][]int{}}
	s.Object, s.Name, s.StackSize = obj, t.vm.Reader().GoString(t.field(obj, library.ThreadName)), thread.StackSize()
	for f := range thread.Walker.Frames() {
		s.Finalizing = s.Finalizing || survey.RunsFinalizer(f.Method.Class.Name, f.Method.Name)
	}
	t.stacks, t.survey.Threads = append(t.stacks, s), append(t.survey.Threads, &s.Thread)
	return s
}

func (t *tracer) waveOf(x *root) survey.Wave {
	wave := x.Thread.FrameWave(t.owns(x.frame.Method.Class))
	if wave == survey.OwnFrames && t.staleness(x).stale {
		return survey.StaleSlots
	}
	return wave
}

// variable returns the name of the variable in a frame root, if it has one.
func (x *root) variable() string {
	name, _ := x.frame.Method.Code.LocalName(x.slot, x.frame.BCI)
	return name
}

// Origin implements survey.Subject.
func (t *tracer) Origin(root int) string {
	switch x := &t.roots[root]; {
	case x.native != nil:
		return x.native.name
	case x.Thread == nil:
		return "the VM (" + x.name + ")"
	case x.frame == nil:
		return ""
	case x.Thread == &t.stacks[0].Thread:
		return t.describeSlot(x, " in "+methodName(x.frame.Method))
	default:
		return t.describeSlot(x, fmt.Sprintf(" in %s (thread %q)", methodName(x.frame.Method), x.Thread.Name))
	}
}

// OwnHolder implements survey.Subject.
func (t *tracer) OwnHolder(root int) (f graph.Field) {
	switch x := &t.roots[root]; {
	case x.native != nil:
		f = x.native.field
	case x.Wave == survey.OwnFrames || x.Wave == survey.StaleSlots:
		s := scope{methodName(x.frame.Method), x.variable(), x.Wave == survey.StaleSlots}
		f = t.holders.In(t.surveyed(x.frame.Method.Class), recording.ByLocal, t.describeSlot(x, " in "+s.method))
		t.scopes[f] = s
	}
	return f
}

func (t *tracer) describeSlot(x *root, where string) string {
	switch {
	case x.slot < 0:
		return "the running code" + where
	case x.variable() != "":
		return "local `" + x.variable() + "`" + where
	case x.Wave == survey.StaleSlots && t.staleness(x).name != "":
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
		if x.Kind != world.RootStatic {
			byKind[x.Kind]++
			continue
		}
		statics := t.heap.Types.Lookup(t.heap.TypeOf(x.Object)).Size
		t.walk.Slots(x.Object, func(offset uintptr, _ object.Ref) bool {
			if offset >= statics {
				byKind[world.RootStatic]++
			}
			return true
		})
		if constants := t.field(x.Object, library.ClassConstants); constants != object.Null {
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
		thread := recording.Thread{Name: s.Name}
		for f := range s.running.Walker.Frames() {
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
		slot := recording.Slot{Index: x.slot, Name: x.variable(), Group: t.groupOf(x.Object), Stale: x.Wave == survey.StaleSlots}
		if slot.Stale {
			slot.Name = t.staleness(x).name
		}
		frame.Slots = append(frame.Slots, slot)
	}
	return frame
}
