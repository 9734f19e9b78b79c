package marksweep_test

import (
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	K = gctest.K
	M = gctest.M
)

func TestObjectsStayAndGapsAreReused(t *testing.T) {
	cfg := gctest.Under("marksweep", 2*M)
	cfg.UseTLAB = false // the unused ends of buffers would widen the gaps
	h := gctest.New(t, cfg)
	h.Fill(K)
	var freed []object.Ref
	for i := 1; i < len(h.Slots); i += 2 {
		freed, h.Slots[i] = append(freed, h.Slots[i]), object.Null
	}
	kept := slices.Clone(h.Slots)
	h.Fill(K)
	again := h.Slots[len(kept):]
	slices.Sort(freed)
	slices.Sort(again)
	if !slices.Equal(h.Slots[:len(kept)], kept) || !slices.Equal(again, freed) {
		t.Errorf("%d objects were freed and %d made, not all in their places", len(freed), len(again))
	}
}

func TestRequestCanFailWhileEnoughIsFree(t *testing.T) {
	h := gctest.New(t, gctest.Under("marksweep", 4*M))
	h.Fill(64 * K)
	for i := 1; i < len(h.Slots); i += 2 {
		h.Slots[i] = object.Null
	}
	_, err := h.Alloc(h.Bytes, 100*K)
	events := gctest.EventsOf[world.Fragmented](h)
	if err == nil || len(events) != 1 || events[0].Free != 2*M || events[0].LargestGap != 64*K {
		t.Errorf("got %v and %+v, want a failure with 2M free in gaps of 64K", err, events)
	}
}

func TestSmallObjectsDoNotSplitTheSpaceOfLargeOnes(t *testing.T) {
	h := gctest.New(t, gctest.Under("marksweep", 8*M))
	for range 100 {
		h.NewBlock(200 * K)
		h.Keep(h.NewBlock(K))
	}
	h.NewBlock(7 * M)
}

func TestScatteredSurvivorsLeaveRoomForALargeObject(t *testing.T) {
	h := gctest.New(t, gctest.Under("marksweep", 8*M))
	for range 300 {
		for range 100 {
			h.NewBlock(K)
		}
		h.Keep(h.NewBlock(K))
	}
	h.NewBlock(3 * M / 2)
}
