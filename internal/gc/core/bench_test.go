package core_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// BenchmarkPauses runs workloads that each load one part of the collector, and
// reports their pauses.
func BenchmarkPauses(b *testing.B) {
	for _, bb := range []struct {
		name        string
		heap, young uint64
		run         func(*gctest.Heap)
	}{
		{"Trees", 256 * M, 64 * M, trees},
		{"Rewire", 320 * M, 32 * M, rewire},
		{"Window", 640 * M, 0, window},
		{"Queue", 192 * M, 48 * M, queue},
		{"Compact", 512 * M, 64 * M, compact},
	} {
		b.Run(bb.name, func(b *testing.B) {
			var minor, full, worst, user, system time.Duration
			pauses := 0
			for b.Loop() {
				cfg := gctest.Config(bb.heap, bb.young)
				cfg.VerifyBeforeGC, cfg.VerifyAfterGC = false, false
				h := gctest.New(b, cfg)
				bb.run(h)
				for _, e := range gctest.EventsOf[world.CollectionEnded](h) {
					if pauses++; e.Full {
						full += e.Pause
					} else {
						minor += e.Pause
					}
					worst, user, system = max(worst, e.Pause), user+e.User, system+e.System
				}
			}
			for unit, total := range map[string]time.Duration{"minor-ms": minor, "full-ms": full, "user-ms": user, "system-ms": system} {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
			b.ReportMetric(float64(pauses)/float64(b.N), "pauses")
		})
	}
}

// table is an array of references in a root.
type table struct {
	*gctest.Heap
	root, length int
}

func newTable(h *gctest.Heap, length int) table {
	return table{h, h.Keep(h.New(h.Refs, length)), length}
}

func (t table) get(i int) object.Ref {
	return t.Memory().Load(t.Slots[t.root], object.ElementsOffset+uintptr(i)*object.RefSize)
}

func (t table) set(i int, r object.Ref) {
	t.Store(t.Slots[t.root], object.ElementsOffset+uintptr(i)*object.RefSize, r)
}

// join replaces the last two roots with a node that holds them.
func join(h *gctest.Heap) {
	node, n := h.New(h.Node, 0), len(h.Slots)
	h.Store(node, gctest.Left, h.Slots[n-2])
	h.Store(node, gctest.Right, h.Slots[n-1])
	h.Slots = append(h.Slots[:n-2], node)
}

func pop(h *gctest.Heap) object.Ref {
	r := h.Slots[len(h.Slots)-1]
	h.Slots = h.Slots[:len(h.Slots)-1]
	return r
}

// trees builds short-lived binary trees beside a long-lived one.
func trees(h *gctest.Heap) {
	var grow func(depth int)
	grow = func(depth int) {
		if depth == 0 {
			h.Keep(h.New(h.Node, 0))
			return
		}
		grow(depth - 1)
		grow(depth - 1)
		join(h)
	}
	const top = 19
	grow(top)
	for depth := 7; depth <= top; depth += 4 {
		for range 1 << (top - depth + 4) {
			grow(depth)
			pop(h)
		}
	}
}

// rewire keeps pointing random old objects at young ones.
func rewire(h *gctest.Heap) {
	graph, random := newTable(h, 3000000), rand.New(rand.NewPCG(1, 1))
	for i := range graph.length {
		graph.set(i, h.New(h.Node, 0))
	}
	for range 1500000 {
		h.NewBlock(832)
		label := h.New(h.Bytes, 8)
		vertex := graph.get(random.IntN(graph.length))
		h.Store(vertex, gctest.Right, label)
		h.Store(vertex, gctest.Left, graph.get(random.IntN(graph.length)))
	}
}

// window replaces a million small messages, out of order.
func window(h *gctest.Heap) {
	messages := newTable(h, 1<<20)
	for i := range 12 * messages.length {
		h.Keep(h.New(h.Bytes, 64+i%64))
		h.Keep(h.New(h.Bytes, 16))
		join(h)
		messages.set(i*7919%messages.length, pop(h))
	}
}

// queue keeps a linked list of middle-aged entries, which a table also finds.
func queue(h *gctest.Heap) {
	entries := newTable(h, 300000)
	slot := func(i int) int { return i * 7919 % entries.length }
	for i := range 3000000 {
		h.Keep(object.Null)
		h.Keep(h.New(h.Bytes, 80+i%200))
		join(h)
		if i > 0 {
			h.Store(entries.get(slot(i-1)), gctest.Left, h.Slots[len(h.Slots)-1])
		}
		entries.set(slot(i), pop(h))
	}
}

// compact collects a large random graph with holes in it.
func compact(h *gctest.Heap) {
	cells, random := newTable(h, 4000000), rand.New(rand.NewPCG(1, 1))
	for round := range 6 {
		for i := range cells.length {
			if round == 0 || (i+round)%5 == 0 {
				cells.set(i, h.New(h.Node, 0))
			}
		}
		for i := range cells.length {
			target := cells.get(random.IntN(cells.length))
			h.Store(cells.get(i), gctest.Left, target)
			if i%2 == 0 {
				h.Store(cells.get(i), gctest.Right, target)
			}
		}
		h.Full()
	}
}
