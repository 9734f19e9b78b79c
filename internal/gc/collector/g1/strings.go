package g1

import (
	"bytes"
	"fmt"
	"hash/maphash"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
)

// A deduplicator makes equal strings share one array, once they have lived long enough to be worth it.
// It works in the pause, on the copies that were just made. The methods of a nil one do nothing.
type deduplicator struct {
	w      *world.World
	arrays *world.WeakTable
	seed   maphash.Seed
	// The bytes of all the arrays that it has looked at, and of those that it dropped.
	seen, saved uintptr
}

type tally struct{ arrays, bytes uintptr }

func newDeduplicator(w *world.World) *deduplicator {
	return &deduplicator{w: w, arrays: w.NewWeakTable(), seed: maphash.MakeSeed()}
}

func (d *deduplicator) afterYoung(copied *trace.Copied, cards barrier.Table) {
	if d != nil {
		d.run(copied.Each, cards.Mark)
	}
}

func (d *deduplicator) afterFull(each func(func(lo, hi uintptr, p world.Place))) {
	if d != nil {
		d.run(each, func(uintptr) {})
	}
}

// run takes the strings that have just reached the age, or were promoted before they could.
func (d *deduplicator) run(each func(func(lo, hi uintptr, p world.Place)), wrote func(slot uintptr)) {
	m, types, start := d.w.Memory, d.w.Types, clock.Now()
	var added, dropped tally
	each(func(at, hi uintptr, place world.Place) {
		for ; at < hi && (place == world.Young || place == world.Promoted); at += types.SizeOf(m, object.At(at)) {
			age := *m.Mark(object.At(at)) >> object.AgeShift & object.MaxAge
			if due := d.w.Config.StringDeduplicationAgeThreshold; place == world.Young && age != due || place == world.Promoted && age >= due {
				continue
			}
			t := types.Lookup(m.TypeOf(object.At(at)))
			if t == nil || t.SharedArray == 0 || m.Load(object.At(at), uintptr(t.SharedArray)) == object.Null {
				continue
			}
			slot := at + uintptr(t.SharedArray)
			own := *m.Slot(slot)
			counted := &added
			if shared := d.canonical(own); shared != own {
				*m.Slot(slot), counted = shared, &dropped
				wrote(slot)
			}
			counted.arrays, counted.bytes = counted.arrays+1, counted.bytes+types.SizeOf(m, own)
		}
	})
	if added.arrays+dropped.arrays > 0 {
		d.seen, d.saved = d.seen+added.bytes+dropped.bytes, d.saved+dropped.bytes
		d.w.Logf(world.TopicDeduplication, "Concurrent String Deduplication %v (new), %v (deduped), avg %.1f%%, %.3[4]fms of %.3[4]fms",
			added, dropped, 100*float64(d.saved)/float64(d.seen), clock.Since(start).Seconds()*1000)
	}
}

// canonical returns the first array with these contents that is still alive.
func (d *deduplicator) canonical(array object.Ref) object.Ref {
	m := d.w.Memory
	contents := func(r object.Ref) []byte {
		return m.Bytes(r, object.ElementsOffset, uintptr(m.Length(r))*d.w.Types.Lookup(m.TypeOf(r)).ElemSize)
	}
	own := contents(array)
	return d.arrays.Intern(uint32(maphash.Bytes(d.seed, own)), array, func(other object.Ref) bool {
		return m.TypeOf(other) == m.TypeOf(array) && bytes.Equal(contents(other), own)
	})
}

// String has the form of HotSpot's log.
func (t tally) String() string {
	size, unit := float64(t.bytes), 0
	for ; unit < 3 && size >= 100<<10; unit++ {
		size /= 1 << 10
	}
	return fmt.Sprintf("%d/%.1f%c", t.arrays, size, "BKMG"[unit])
}
