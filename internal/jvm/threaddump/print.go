package threaddump

import (
	"bytes"
	"fmt"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Print writes every thread's stack and locks, and then the deadlocks, in
// jstack's form. It allocates nothing in the heap.
func Print(t *vm.Thread, out *bytes.Buffer, synchronizers bool) {
	defer t.Release(t.Mark())
	withLocks(t, func(l *locks) {
		p, dumps := printer{l, out}, map[*Thread]*Dump{}
		for _, d := range (Request{All: true, Depth: int32(t.VM().TraceDepth()), Monitors: true, Synchronizers: synchronizers}).capture(l) {
			dumps[d.Thread] = d
			p.heading(d)
			p.stack(d)
			if p.line(""); synchronizers {
				p.synchronizers(d)
			}
		}
		cycles := l.deadlocked(true)
		for _, cycle := range cycles {
			p.deadlock(cycle, dumps)
		}
		if len(cycles) == 1 {
			p.line("Found 1 deadlock.\n")
		} else if len(cycles) > 1 {
			p.line("Found %d deadlocks.\n", len(cycles))
		}
	})
}

type printer struct {
	*locks
	out *bytes.Buffer
}

func (p printer) line(format string, args ...any) { fmt.Fprintf(p.out, format+"\n", args...) }

func (p printer) name(of *Thread) string {
	return `"` + p.t.GoString(p.t.Field(of.Object, library.ThreadName).Handle()) + `"`
}

func (p printer) address(object vm.Handle) string {
	return fmt.Sprintf("0x%016x", uintptr(p.t.VM().Heap.Memory().Addr(p.ref(object), 0)))
}

func (p printer) kind(object vm.Handle) string {
	c := p.t.ClassOf(object)
	if c.Name == "java/lang/Class" {
		return "a java.lang.Class for " + p.t.FromMirror(object).JavaName()
	}
	return "a " + c.JavaName()
}

func (p printer) lock(how string, object vm.Handle) {
	p.line("\t- %s<%s> (%s)", how, p.address(object), p.kind(object))
}

// describeStatus returns what a thread does, its Thread.State, and how it waits for its object.
func describeStatus(status int32) (activity, state, how string) {
	waiting := "WAITING"
	if status&statusTimed != 0 {
		waiting = "TIMED_WAITING"
	}
	switch {
	case status&statusBlocked != 0:
		return "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock "
	case status&statusInWait != 0:
		return "in Object.wait()", waiting + " (on object monitor)", "waiting on "
	case status&statusParked != 0:
		return "waiting on condition", waiting + " (parking)", "parking to wait for  "
	case status&statusSleeping != 0:
		return "waiting on condition", waiting + " (sleeping)", ""
	}
	return "runnable", "RUNNABLE", ""
}

// heading gives the VM's number for the thread as tid and nid, which analysers
// require: a goroutine has no lasting thread of the system.
func (p printer) heading(d *Dump) {
	daemon := ""
	if d.Daemon {
		daemon = " daemon"
	}
	activity, state, _ := describeStatus(d.Wait.Status)
	if d.Linking.Awaited() != nil {
		activity = "in Object.wait()"
	}
	p.line("%s #%d%s prio=%d os_prio=0 tid=0x%016x nid=0x%x %s",
		p.name(d.Thread), d.JavaID, daemon, p.t.Field(p.t.ThreadState(d.Object), library.ThreadPriority).Int(), d.ID, d.ID, activity)
	if d.Carried != vm.Null {
		p.line("   Carrying virtual thread #%d", p.t.Field(d.Carried, library.ThreadID).Long())
	} else {
		p.line("   java.lang.Thread.State: %s", state)
	}
}

// stack shows a carrier's frames, and then those of its virtual thread.
func (p printer) stack(d *Dump) {
	if d.Carried == vm.Null || p.t.Carrier(d.Carried) == nil {
		p.frames(d)
		return
	}
	carrier, mounted := *d, Dump{Thread: d.Thread, Wait: d.Wait}
	carrier.Wait = Wait{}
	p.frames(&carrier)
	p.line("   Mounted virtual thread #%d", p.t.Field(d.Carried, library.ThreadID).Long())
	mounted.capture(p.t, Request{Depth: int32(p.t.VM().TraceDepth()), Monitors: true}, d.Walker.CurrentFrames())
	p.frames(&mounted)
}

func (p printer) frames(d *Dump) {
	next := 0 // the monitors come in the order of their frames, and then those of none
	for depth, f := range d.Frames {
		p.line("\tat %s.%s(%s)", f.Method.Class.JavaName(), f.Method.Name, sourceOf(f))
		if _, _, how := describeStatus(d.Wait.Status); depth == 0 && how != "" && d.Wait.Object != vm.Null {
			p.lock(how, d.Wait.Object)
		}
		if c := d.Linking.Awaited(); depth == 0 && c != nil {
			p.line("\t- waiting on the Class initialization monitor for %s", c.JavaName())
		}
		for ; next < len(d.Monitors) && int(d.Depths[next]) == depth; next++ {
			p.lock("locked ", d.Monitors[next])
		}
	}
	for _, object := range d.Monitors[next:] {
		p.lock("locked ", object)
	}
}

func sourceOf(f vm.Frame) (source string) {
	c := f.Method.Class
	if m := c.Module(); m.Version != "" {
		source = m.Name + "@" + m.Version + "/"
	} else if m.Name != "" {
		source = m.Name + "/"
	}
	switch {
	case f.Method.Flags.Has(classfile.Native):
		return source + "Native Method"
	case c.File.SourceFile == "":
		return source + "Unknown Source"
	case f.Line() < 0:
		return source + c.File.SourceFile
	}
	return fmt.Sprintf("%s%s:%d", source, c.File.SourceFile, f.Line())
}

func (p printer) synchronizers(d *Dump) {
	p.line("   Locked ownable synchronizers:")
	if d.Synchronizers == nil {
		p.line("\t- None")
	}
	for _, object := range d.Synchronizers {
		p.lock("", object)
	}
	p.line("")
}

func (p printer) deadlock(cycle []*Thread, dumps map[*Thread]*Dump) {
	p.line("\nFound one Java-level deadlock:\n=============================")
	for _, member := range cycle {
		w := dumps[member].Wait
		p.line("%s:", p.name(member))
		if w.Status&statusBlocked != 0 { // a monitor has no address but its object's
			p.line("  waiting to lock monitor %[1]s (object %[1]s, %[2]s),", p.address(w.Object), p.kind(w.Object))
		} else {
			p.line("  waiting for ownable synchronizer %s, (%s),", p.address(w.Object), p.kind(w.Object))
		}
		p.line("  which is held by %s\n", p.name(w.Owner))
	}
	p.line("Java stack information for the threads listed above:\n===================================================")
	for _, member := range cycle {
		p.line("%s:", p.name(member))
		p.stack(dumps[member])
	}
	p.line("")
}
