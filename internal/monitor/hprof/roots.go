package hprof

import (
	"cmp"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A stack is a thread as the file numbers it.
type stack struct {
	serial int
	depths map[vm.Frame]int
	// natives has the depth of each native method's innermost call. As on HotSpot, that leaves out the frame of an error.
	natives map[*class.Method]int
}

func (s *stack) trace() int { return noTrace + s.serial }

// writeStacks marks a thread that failed as HotSpot does, with a frame of the error's constructor.
func (d *dump) writeStacks(failed *vm.Thread) {
	d.writeTrace(noTrace, 0, 0, 0)
	frames := 0
	for i, t := range d.vm.Threads() {
		s, first := &stack{serial: i + 1, depths: map[vm.Frame]int{}, natives: map[*class.Method]int{}}, frames+1
		if c := d.vm.Classes.Boot.Find("java/lang/OutOfMemoryError"); t == failed && c != nil {
			frames++
			d.writePlace(frames, c, "<init>", "()V", 0)
		}
		for f := range t.Walker.Frames() {
			frames++
			if _, met := s.natives[f.Method]; !met && f.Method.Flags.Has(classfile.Native) {
				s.natives[f.Method] = len(s.depths)
			}
			s.depths[f] = frames - first
			d.writeFrame(frames, f)
		}
		d.stacks[t] = s
		d.writeTrace(s.trace(), s.serial, first, frames+1-first)
	}
}

func (d *dump) writeFrame(id int, f vm.Frame) {
	m, line := f.Method, f.Line()
	if m.Flags.Has(classfile.Native) {
		line = -3
	}
	d.writePlace(id, m.Class, m.Name, m.Descriptor, line)
}

func (d *dump) writePlace(id int, c *class.Class, method, descriptor string, line int) {
	names := [...]uint64{d.name(method), d.name(descriptor), d.name(cmp.Or(c.File.SourceFile, "Unknown Source"))}
	d.record(tagFrame)
	d.u8(uint64(id))
	for _, name := range names {
		d.u8(name)
	}
	d.u4(int(c.ID))
	d.u4(line)
}

// writeTrace writes a trace whose frames have consecutive ids.
func (d *dump) writeTrace(serial, thread, first, count int) {
	d.record(tagTrace)
	d.u4(serial)
	d.u4(thread)
	d.u4(count)
	for i := range count {
		d.u8(uint64(first + i))
	}
}

// writeRoots relies on each thread's roots coming together, its Thread object first.
func (d *dump) writeRoots() {
	var current *stack
	var hasObject bool // readers know a thread only by its object
	d.vm.Heap.Roots(func(slot *object.Ref, where world.Root) {
		r, thread := *slot, vm.ThreadOfRoot(where)
		first := thread != nil && d.stacks[thread] != current
		if first {
			current, hasObject = d.stacks[thread], r != object.Null
		}
		if r == object.Null {
			return
		}
		root := func(tag byte, numbers ...int) {
			d.sub(tag)
			d.u8(d.idOf(r))
			for _, n := range numbers {
				d.u4(n)
			}
		}
		switch frame, inFrame := where.Source.(*vm.Frame); {
		case first:
			root(rootThread, current.serial, current.trace())
		case inFrame && hasObject:
			root(rootLocal, current.serial, current.depths[*frame])
		case where.Kind == world.RootStatic && d.isClass(r):
			root(rootClass)
		case where.Kind == world.RootMonitor:
			root(rootMonitor)
		case thread != nil && hasObject && where.Kind == world.RootJNILocal:
			root(rootHandle, current.serial, current.natives[vm.OriginOfRoot(where).Method])
		case thread != nil && hasObject:
			root(rootHandle, current.serial, 0)
		case thread == nil && (where.Kind == world.RootHandle || where.Kind == world.RootJNIGlobal):
			root(rootGlobal)
			d.u8(0) // the handle has no address
		default:
			root(rootUnknown)
		}
	})
}
