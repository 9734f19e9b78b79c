package barrier_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

const bottom, limit = 8 * barrier.CardSize, gctest.M

func newRemembered(t *testing.T, slots uintptr) *barrier.Remembered {
	tables := new(mem.Group)
	t.Cleanup(func() { _ = tables.Close() })
	return barrier.NewRemembered(tables, limit, slots)
}

func randomSlot(random *rand.Rand) uintptr {
	return bottom + uintptr(random.IntN((limit-bottom)/object.RefSize))*object.RefSize
}

func TestNoRememberedSlotIsLostAndTakingEmpties(t *testing.T) {
	for seed, added := range []int{0, 10, 1100, 1500} { // few, listed, and more than the list holds
		r, random := newRemembered(t, 1200), rand.New(rand.NewPCG(uint64(seed), 0))
		var written []uintptr
		for range added {
			slot := randomSlot(random)
			r.Add(slot)
			written = append(written, slot)
		}
		for range 50 {
			slot, lo := randomSlot(random), randomSlot(random)
			hi := min(limit, lo+uintptr(1+random.IntN(300))*object.RefSize)
			r.Barrier().Wrote(slot)
			r.Barrier().WroteRange(lo, hi)
			for written = append(written, slot); lo < hi; lo += object.RefSize {
				written = append(written, lo)
			}
		}
		slots, cards := r.Take(bottom, limit)
		needed := map[object.Ref]bool{}
		for _, slot := range written {
			card := object.At(slot &^ (barrier.CardSize - 1))
			if needed[card] = true; !slices.Contains(cards, card) && !slices.Contains(slots, slot) {
				t.Fatalf("with %d added, the slot at %#x is lost", added, slot)
			}
		}
		if i := slices.IndexFunc(cards, func(card object.Ref) bool { return !needed[card] }); i >= 0 {
			t.Errorf("nothing was written on the card at %#x", cards[i].Offset())
		}
		if slots, cards = r.Take(bottom, limit); len(slots)+len(cards) > 0 {
			t.Errorf("%d slots and %d cards were left", len(slots), len(cards))
		}
	}
}

func TestRunsOfCardsComeFromTheTopEachFromItsBottom(t *testing.T) {
	r := newRemembered(t, 8)
	for _, card := range []uintptr{10, 11, 20, 30, 32} {
		r.Barrier().Wrote(card * barrier.CardSize)
	}
	r.Add(31*barrier.CardSize + 8)
	_, cards := r.Take(bottom, limit)
	var got []uintptr
	for _, card := range cards {
		got = append(got, card.Offset()/barrier.CardSize)
	}
	if want := []uintptr{30, 31, 32, 20, 10, 11}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

type sink struct {
	sync.Mutex
	old   []object.Ref
	slots []uintptr
}

func (s *sink) Logged(old []object.Ref, slots []uintptr) {
	s.Lock()
	defer s.Unlock()
	s.old, s.slots = append(s.old, old...), append(s.slots, slots...)
}

func TestSnapshotLogsWhatIsOverwrittenOnlyWhileMarking(t *testing.T) {
	const end = bottom + 3*barrier.LogSize*object.RefSize
	memory, logged := gctest.NewBare(t, limit).Memory, new(sink)
	var want []object.Ref
	for slot := uintptr(bottom); slot <= end; slot += 2 * object.RefSize { // the others are null
		*memory.Slot(slot) = object.At(slot)
		if slot < end {
			want = append(want, object.At(slot))
		}
	}
	b := newRemembered(t, 8).Barrier() // cards make no difference
	b.Before, b.Sink = barrier.Snapshot, logged
	var log barrier.Log
	for _, log.Marking = range []bool{false, true} {
		b.Overwriting(&log, memory, bottom, end)
		b.Keep(&log, 7)
		b.Flush(&log)
	}
	if want = append(want, 7); !slices.Equal(logged.old, want) {
		t.Errorf("logged %d references, want these %d: %v", len(logged.old), len(want), want)
	}
}

func TestCoalescingLogsEachSlotsFirstValueOnce(t *testing.T) {
	var tables mem.Group // the threads race as mutators do, which Go's own memory would not allow
	defer tables.Close()
	memory, logged := object.NewMemory(unsafe.Pointer(&mem.Table[byte](&tables, limit)[0])), new(sink)
	first := func(slot uintptr) object.Ref { return object.Ref(slot) }
	const counted = 0x7fff_fffe // the other slots are as in a new object
	unlogged := slices.Repeat([]uint32{counted}, limit>>barrier.UnloggedShift)
	for slot := uintptr(bottom); slot < limit; slot += object.RefSize {
		*memory.Slot(slot) = first(slot)
	}
	b := barrier.Barrier{Before: barrier.Coalescing, Unlogged: unsafe.Pointer(&unlogged[0]), Sink: logged}
	written := make([]atomic.Bool, limit/object.RefSize)
	var threads sync.WaitGroup
	for thread := range uint64(4) {
		threads.Go(func() {
			var log barrier.Log
			random := rand.New(rand.NewPCG(thread/2, 0)) // pairs race for the same slots
			for range 2000 {
				lo := randomSlot(random)
				hi := min(limit, lo+uintptr(1+random.IntN(70))*object.RefSize)
				b.Overwriting(&log, memory, lo, hi)
				for slot := lo; slot < hi; slot += object.RefSize {
					*memory.Slot(slot) = 1
					written[slot/object.RefSize].Store(true)
				}
			}
			b.Flush(&log)
		})
	}
	threads.Wait()
	for i, slot := range logged.slots {
		if logged.old[i] != first(slot) {
			t.Fatalf("the slot at %#x was logged with %d", slot, logged.old[i])
		}
	}
	var want []uintptr
	for i := range written {
		if written[i].Load() && counted>>(i%32)&1 != 0 {
			want = append(want, uintptr(i)*object.RefSize)
		}
	}
	if slices.Sort(logged.slots); !slices.Equal(logged.slots, want) {
		t.Errorf("%d slots were logged, want %d", len(logged.slots), len(want))
	}
}
