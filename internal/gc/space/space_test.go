package space_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/platform/mem"
)

func TestBumpHandsOutNeighboursUntilItIsFull(t *testing.T) {
	b := space.NewBump(64, 100)
	got := []uintptr{b.Allocate(40), b.Allocate(64), b.Allocate(60), b.Allocate(1), b.Used(), b.Free()}
	if want := []uintptr{64, 0, 104, 0, 100, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStartsFindTheObjectOnEveryCard(t *testing.T) {
	const bottom, limit = barrier.CardSize, gctest.M
	var tables mem.Group
	defer tables.Close()
	starts, random := space.NewStarts(&tables, limit+8*barrier.CardSize), rand.New(rand.NewPCG(1, 0))
	var want []uintptr // for each card
	for at := uintptr(bottom); at < limit; {
		size := uintptr(2+random.IntN([]int{6, 63, 250}[random.IntN(3)])) * object.WordSize
		if size <= barrier.CardSize && random.IntN(2) == 0 {
			starts.RecordLast(at)
		} else {
			starts.Record(at, at+size)
		}
		for bottom+uintptr(len(want))*barrier.CardSize < at+size {
			want = append(want, at)
		}
		at += size
	}
	for i, start := range want {
		if got := starts.Covering(bottom + uintptr(i)*barrier.CardSize); got != start {
			t.Fatalf("card %d begins in %#x, want %#x", i, got, start)
		}
	}
}

// A mistake here is a fault, or a word that has changed.
func TestResizingAndWarmingKeepWhatIsInUse(t *testing.T) {
	const bottom, most = mem.HugePage, 6 * mem.HugePage
	region, err := mem.Reserve(bottom + most)
	if err != nil {
		t.Fatal(err)
	}
	defer region.Close()
	warmer, memory := space.NewWarmer(region), object.NewMemory(region.Base())
	defer warmer.Stop()
	c, random := space.NewContiguous(warmer, bottom, most), rand.New(rand.NewPCG(1, 0))
	var written []uintptr
	for range 40 {
		capacity := min(c.Used()+uintptr(random.IntN(3))*mem.HugePage/2, most-space.Overread)
		if err := c.Resize(capacity); err != nil || c.Capacity() != capacity {
			t.Fatalf("resizing to %d gave %d: %v", capacity, c.Capacity(), err)
		}
		if word := *memory.Slot(c.End + space.Overread - object.RefSize); word != 0 {
			t.Fatalf("%d lies past the end", word)
		}
		const least, wanted = 4 * gctest.K, 512 * gctest.K
		top, free := c.Top, c.Free()
		start, end := c.Buffer(least, wanted)
		if free < least && start == 0 {
			continue
		}
		if start != top || end-start != min(free, wanted) || end-start < least {
			t.Fatalf("with %d free at %#x, the buffer is [%#x, %#x)", free, top, start, end)
		}
		*memory.Slot(end - object.RefSize), written = object.At(end), append(written, end)
	}
	for _, end := range written {
		if got := *memory.Slot(end - object.RefSize); got != object.At(end) {
			t.Errorf("the word before %#x has become %d", end, got)
		}
	}
}
