package space

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

// wordMap has an entry for each word. It serves as marks, and as the model of what is in use.
type wordMap []bool

func (m wordMap) next(at, limit uintptr, live bool) uintptr {
	if i := slices.Index(m[at/object.WordSize:limit/object.WordSize], live); i >= 0 {
		return at + uintptr(i)*object.WordSize
	}
	return limit
}

func (m wordMap) NextLive(at, limit uintptr) uintptr { return m.next(at, limit, true) }
func (m wordMap) NextDead(at, limit uintptr) uintptr { return m.next(at, limit, false) }

func (m wordMap) set(r Range) {
	for at := r.Lo; at < r.Hi; at += object.WordSize {
		m[at/object.WordSize] = true
	}
}

func TestGapsNeverOverlapAndFailOnlyWithoutRoom(t *testing.T) {
	const bottom, size = 4 << 10, 512 << 10
	rapid.Check(t, func(t *rapid.T) {
		var tables mem.Group
		region, err := mem.Reserve(bottom + size)
		if err != nil {
			t.Fatal(err)
		}
		defer region.Close()
		defer tables.Close()
		g, err := NewGaps(NewWarmer(region), &tables, bottom, size)
		if err != nil || g.Resize(size) != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var objects []Range
		inUse := make(wordMap, (bottom+size)/object.WordSize)
		for range 200 {
			n := uintptr(2+random.IntN(4<<random.IntN(13))) * object.WordSize
			if at := g.Allocate(n); at != 0 {
				if inUse.NextLive(at, at+n) < at+n || !g.InUse()(at, at+n) {
					t.Fatalf("[%#x, %#x) was in use already, or is still free", at, at+n)
				}
				objects = append(objects, Range{at, at + n})
				inUse.set(Range{at, at + n})
				continue
			}
			for at := inUse.NextDead(bottom, bottom+size); at < bottom+size; {
				end := inUse.NextLive(at, bottom+size)
				if end-at >= n {
					t.Fatalf("%d bytes were refused, though [%#x, %#x) is free", n, at, end)
				}
				at = inUse.NextDead(end, bottom+size)
			}
			objects = slices.DeleteFunc(objects, func(Range) bool { return random.IntN(2) == 0 })
			clear(inUse)
			live := uintptr(0)
			for _, r := range objects {
				inUse.set(r)
				live += r.Hi - r.Lo
			}
			g.Reset(slices.Clone(inUse), live)
		}
	})
}
