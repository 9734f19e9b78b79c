package threaddump

import (
	"iter"
	"math"
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Request says how much to tell of each thread.
type Request struct {
	IDs                     []int64
	All                     bool  // every thread, in place of the ids
	Depth                   int32 // negative for whole stacks
	Monitors, Synchronizers bool
}

// A Dump is one thread at one moment. Nil stands for one that is not alive.
type Dump struct {
	*Thread
	Wait            Wait
	Blocked, Waited vm.Waits
	Frames          []vm.Frame
	Monitors        []vm.Handle
	Depths          []int32 // of the frame that entered each monitor; -1 if that is not among the frames
	Synchronizers   []vm.Handle
	Carried         vm.Handle // the virtual thread that is mounted on it, or Null
}

// Take returns a dump for each id, or for each thread.
func (r Request) Take(t *vm.Thread) (dumps []*Dump) {
	if r.Depth < 0 {
		r.Depth = math.MaxInt32
	}
	withLocks(t, func(l *locks) { dumps = r.capture(l) })
	return dumps
}

func (r Request) capture(l *locks) []*Dump {
	threads := l.threads
	if !r.All {
		threads = WithIDs(threads, r.IDs)
	}
	var owned map[*Thread][]vm.Handle
	if r.Synchronizers {
		owned = l.synchronizers()
	}
	dumps := make([]*Dump, len(threads))
	for i, other := range threads {
		if other != nil {
			dumps[i] = &Dump{Thread: other, Wait: l.waitOf(other), Synchronizers: owned[other], Carried: l.t.Carried(other.Thread)}
			dumps[i].capture(l.t, r, other.Walker.CarrierFrames())
		}
	}
	return dumps
}

func (d *Dump) capture(t *vm.Thread, r Request, frames iter.Seq[vm.Frame]) {
	const suspended, inNative = 0x100000, 0x400000
	if d.Suspended() {
		d.Wait.Status |= suspended
	}
	d.Blocked, d.Waited = d.Waits()
	for f := range d.Walker.Frames() {
		if d.Thread.Thread != t && d.Wait.Status&statusRunnable != 0 && f.Method.Flags.Has(classfile.Native) {
			d.Wait.Status |= inNative
		}
		break
	}
	for f := range frames {
		if len(d.Frames) == int(r.Depth) {
			break
		}
		if f.Method.Traits().Hidden {
			continue
		}
		if r.Monitors {
			for _, object := range t.Walker.FrameMonitors(d.Thread.Thread, f) {
				d.Monitors, d.Depths = append(d.Monitors, object), append(d.Depths, int32(len(d.Frames)))
			}
		}
		if f.Method.Class.Unloadable {
			t.Mirror(f.Method.Class) // keeps it loaded
		}
		d.Frames = append(d.Frames, f)
	}
	if r.Monitors && t.Carried(d.Thread.Thread) == vm.Null { // or else they are the other thread's
		held, _ := t.Monitors.Held(d.Thread.Thread)
		for _, object := range slices.Backward(held) {
			if !slices.ContainsFunc(d.Monitors, func(h vm.Handle) bool { return t.Same(h, object) }) {
				d.Monitors, d.Depths = append(d.Monitors, object), append(d.Depths, -1)
			}
		}
	}
}
