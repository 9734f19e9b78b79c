package recorder

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// Bounds on the search for a cycle, and on the steps that are recorded of it.
const (
	maxSuspects   = 1 << 16
	maxCycleSteps = 16
)

// findCycle traces again after reference counting has done all that it can, and
// looks among what it kept for what nothing reaches.
func (r *Recorder) findCycle(s world.Survey) {
	t := r.newTracer(new(recording.Trace))
	if !t.reach() {
		return
	}
	defer t.close()
	r.visited += r.lastVisited
	var leaked recording.Amount
	var ofOwnClass, others []object.Ref
	s.Each(func(lo, hi uintptr, _ world.Place) {
		for at := lo; at < hi; at += r.heap.SizeOf(object.At(at)) {
			x := object.At(at)
			if t.walk.Seen(x) || r.heap.KeyOf(x).Site() == 0 {
				continue
			}
			leaked.Add(recording.Amount{Objects: 1, Bytes: uint64(r.heap.SizeOf(x))})
			suspects := &others
			if t.owns(r.classOf(x)) {
				suspects = &ofOwnClass
			}
			if len(*suspects) < maxSuspects {
				*suspects = append(*suspects, x)
			}
		}
	})
	ring := t.ringFrom(append(ofOwnClass, others...))
	if ring == nil {
		return
	}
	cycle := &recording.Ring{Leaked: leaked, Length: len(ring)}
	own := slices.IndexFunc(ring, func(x object.Ref) bool { return t.owns(r.classOf(x)) })
	cycle.OwnClass = own >= 0
	for i := range min(len(ring), maxCycleSteps) {
		x := ring[(max(own, 0)+i)%len(ring)]
		via, _ := t.survey.Via(x, ring[(max(own, 0)+i+1)%len(ring)])
		cycle.Steps, cycle.Counts = append(cycle.Steps, recording.Step{Group: r.groupOf(x), Via: via}), append(cycle.Counts, uint64(s.Count(x)))
	}
	r.current.Ring = cycle
}

// ringFrom searches depth first, through unreached objects, for one that leads to itself.
func (t *tracer) ringFrom(starts []object.Ref) []object.Ref {
	type visit struct {
		obj   object.Ref
		depth int
	}
	var path []object.Ref
	depthOf := map[object.Ref]int{}
	for _, start := range starts {
		for work := []visit{{start, 0}}; len(work) > 0 && len(depthOf) < 16*maxSuspects; {
			v := work[len(work)-1]
			work, path = work[:len(work)-1], path[:v.depth]
			if depth, visited := depthOf[v.obj]; visited {
				if depth < len(path) && path[depth] == v.obj {
					return path[depth:]
				}
				continue
			}
			depthOf[v.obj], path = v.depth, append(path, v.obj)
			// A reference object that links to itself is used up, and that link is not counted.
			referring := t.classOf(v.obj).Strength != object.Strong
			t.walk.Slots(v.obj, func(_ uintptr, to object.Ref) bool {
				if !t.walk.Seen(to) && (to != v.obj || !referring) {
					work = append(work, visit{to, v.depth + 1})
				}
				return true
			})
		}
	}
	return nil
}
