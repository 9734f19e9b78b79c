package verify_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/verify"
)

const bottom, size = 4 * gctest.K, gctest.M

func TestSoundHeapsPassAndEveryReferenceIsSeen(t *testing.T) {
	for seed := range uint64(10) {
		h, in := gctest.NewBare(t, bottom+size), space.NewBump(bottom, size)
		all := h.Scatter(rand.New(rand.NewPCG(seed, 0)), 500, &in)
		for walked, objects := range map[bool][]object.Ref{true: all, false: h.Reachable()} {
			want, got := map[uintptr]uintptr{}, map[uintptr]uintptr{} // ends by start, and targets by slot
			for _, r := range objects {
				want[r.Offset()] = r.Offset() + h.Size(r)
				for _, off := range h.Offsets(r) {
					if to := h.Memory.Load(r, off); to != object.Null {
						want[r.Offset()+off] = to.Offset()
					}
				}
			}
			note := func(a, b uintptr) error { got[a] = b; return nil }
			s := verify.Space{Bottom: in.Bottom, Top: in.Top, Reached: note, Slot: func(slot uintptr, to object.Ref) error { return note(slot, to.Offset()) }}
			if walked {
				s.Object, s.Reached = note, nil
			}
			if err := verify.Heap(h.World, []verify.Space{s}); err != nil || !maps.Equal(got, want) {
				t.Errorf("seed %d, walked %v: error %v after %d objects and slots, want %d", seed, walked, err, len(got), len(want))
			}
		}
	}
}

// A scene has a rooted object of each shape, a filler and a dead node.
type scene struct {
	*gctest.Bare
	verify.Space
	node, wide, class, refs, weak, bytes, filler, dead object.Ref
}

func newScene(t *testing.T) *scene {
	h, in := gctest.NewBare(t, bottom+size), space.NewBump(bottom, size)
	s := &scene{
		Bare: h, node: h.Place(&in, h.Node, 0), wide: h.Place(&in, h.Wide, 0), class: h.Place(&in, h.Class, 2), refs: h.Place(&in, h.Refs, 3),
		weak: h.Place(&in, h.Reference[object.Weak], 0), bytes: h.Place(&in, h.Bytes, 64), filler: object.At(in.Allocate(32)), dead: h.Place(&in, h.Node, 0),
	}
	h.Memory.Fill(s.filler.Offset(), s.dead.Offset())
	h.Slots = []object.Ref{s.node, s.wide, s.class, s.refs, s.weak, s.bytes}
	s.Space = verify.Space{Name: "the space", Bottom: in.Bottom, Top: in.Top}
	return s
}

func (s *scene) poke(r object.Ref, off uintptr, value uint32) { *s.Memory.Uint32(r, off) = value }

func TestPlantedCorruptionIsCaught(t *testing.T) {
	const stray, nowhere = object.Ref(1), "in the used part of no space"
	accept := func(_, _ uintptr) error { return nil }
	refuse := func(_, _ uintptr) error { return errors.New("refused") }
	for _, tt := range []struct {
		name, want string
		plant      func(*scene)
	}{
		{"root", "frame root holds 0x8, which is " + nowhere, func(s *scene) { s.Slots[0] = stray }},
		{"weak root", "a weak root holds", func(s *scene) { s.Weak = []object.Ref{stray} }},
		{"global", "handle root g holds", func(s *scene) { s.Globals.New(stray, "g") }},
		{"owner", "class Node holds", func(s *scene) { s.Types.OwnerTable()[s.Node] = stray }},
		{"pending list", "pending references holds", func(s *scene) { s.SwapPending(stray) }},
		{"field", "offset 20 of the Node", func(s *scene) { s.Set(s.node, gctest.Right, stray) }},
		{"far field", "offset 400 of the Wide", func(s *scene) { s.Set(s.wide, gctest.Far, stray) }},
		{"last of a tail", "offset 36 of the Class", func(s *scene) { s.Set(s.class, gctest.Statics+4, stray) }},
		{"last element", "offset 24 of the Object[]", func(s *scene) { s.Set(s.refs, 24, stray) }},
		{"referent", "offset 24 of the Reference", func(s *scene) { s.Set(s.weak, gctest.Referent, stray) }},
		{"discovered", "offset 32 of the Reference", func(s *scene) { s.Set(s.weak, gctest.Discovered, stray) }},
		{"at the top", nowhere, func(s *scene) { s.Set(s.node, gctest.Left, object.At(s.Top)) }},
		{"just under the top", "no object fits", func(s *scene) { s.Set(s.node, gctest.Left, object.At(s.Top)-1) }},
		{"into a filler", "dead space", func(s *scene) { s.Set(s.node, gctest.Left, s.filler) }},
		{"into an object", "overlaps another", func(s *scene) {
			s.poke(s.bytes+2, object.TypeOffset, uint32(s.Node))
			s.Set(s.node, gctest.Left, s.bytes+2)
		}},
		{"freed", "is not in use", func(s *scene) { s.Memory.Poison(s.node.Offset(), s.wide.Offset()) }},
		{"unloaded type", "is not in use", func(s *scene) { s.Types.Drop(s.Wide) }},
		{"forwarded", "still forwarded", func(s *scene) { *s.Memory.Mark(s.node) |= object.Forwarded }},
		{"negative length", "has length -1", func(s *scene) { s.poke(s.refs, object.LengthOffset, 1<<32-1) }},
		{"great length", "runs past the top", func(s *scene) { s.poke(s.bytes, object.LengthOffset, 1000) }},
		{"overfull tail", "3 references in its tail", func(s *scene) { s.poke(s.class, gctest.ClassRefs, 3) }},
		{"dead object of a walked space", nowhere, func(s *scene) {
			s.Object = accept
			s.Set(s.dead, gctest.Left, stray)
		}},
		{"the collector's check of an object", "walking the space: at 0x1000: refused", func(s *scene) { s.Object = refuse }},
		{"the collector's check of a reached object", "0x1000 in the space: refused", func(s *scene) { s.Reached = refuse }},
		{"the collector's check of a slot", "holds refused", func(s *scene) {
			s.Set(s.node, gctest.Left, s.wide)
			s.Slot = func(uintptr, object.Ref) error { return errors.New("refused") }
		}},
	} {
		s := newScene(t)
		if err := verify.Heap(s.World, []verify.Space{s.Space}); err != nil {
			t.Fatalf("before any damage: %v", err)
		}
		tt.plant(s)
		if err := verify.Heap(s.World, []verify.Space{s.Space}); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.name, err, tt.want)
		}
	}
}
