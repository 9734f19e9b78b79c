package recorder

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/recording"
)

// findNepotism walks old for dead objects, and follows each into the young
// generation as the coming collection will.
func (t *tracer) findNepotism() {
	w := t.walk
	w.YoungOnly, w.OnReference = true, nil
	for i, r := range w.Objects(w.Len()) {
		if !w.InOld(r) || w.Shapes.Of(w.TypeOf(r)).Traits&object.Referring == 0 {
			continue
		}
		// A young collection takes the referent for strong. Soft and final ones have been followed.
		if key := t.survey.Referent(i); !w.InOld(key) && !w.Seen(key) {
			w.Follow(i, key, 0)
		}
	}
	w.Drain(nil)

	type field struct {
		holder census.Key
		offset uintptr
	}
	type favour struct {
		example object.Ref
		offset  uintptr
		holders uint64
		kept    census.Table
	}
	var all []*favour
	byField := map[field]*favour{}
	for holder := range t.deadInOld() {
		w.Slots(holder, func(offset uintptr, to object.Ref) bool {
			if w.InOld(to) || w.Seen(to) {
				return true
			}
			key := field{w.KeyOf(holder), offset}
			if t.classOf(holder).IsArray() {
				key.offset = 0
			}
			if byField[key] == nil {
				byField[key] = &favour{example: holder, offset: offset}
				all = append(all, byField[key])
			}
			byField[key].holders++
			w.Root(to, 0, 0)
			w.Drain(&byField[key].kept)
			return true
		})
	}
	slices.SortStableFunc(all, func(a, b *favour) int { return cmp.Compare(b.kept.Total().Bytes, a.kept.Total().Bytes) })
	for _, f := range all[:min(len(all), maxExamples)] {
		t.Nepotism = append(t.Nepotism, recording.Nepotism{
			Group: t.groupOf(f.example), Field: t.survey.SlotName(f.example, f.offset), Holders: f.holders, Kept: f.kept.Total(),
		})
	}
}

func (t *tracer) deadInOld() iter.Seq[object.Ref] {
	return func(yield func(object.Ref) bool) {
		for _, old := range t.oldSpaces() {
			for at := uintptr(old.Bottom); at < uintptr(old.Top); at += t.walk.SizeOf(object.At(at)) {
				if r := object.At(at); !t.walk.Seen(r) && t.walk.TypeOf(r) != object.Filler && !yield(r) {
					return
				}
			}
		}
	}
}
