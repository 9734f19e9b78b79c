package parse

import (
	"sync"

	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/arena"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A Memory keeps what finished compilations have used for new ones. Any goroutine may use it.
type Memory struct {
	graphs ssa.Memory
	rooms  sync.Pool
}

// A room holds what a parse needs, and its graph does not.
type room struct {
	activations arena.Of[activation]
	lists       arena.Of[*ssa.Value]
	edges       arena.Of[edge]
	edgeLists   arena.Of[[]edge]
	words       arena.Of[uint64]
	marks       arena.Of[bool]

	chains    map[*ssa.Value]*chain // by their builders
	origins   map[*ssa.Value]origin // of loads
	stored    map[fieldOf]origin    // in new objects
	liveSizes map[*ir.Code]int
}

func (m *Memory) take() *room {
	if r, ok := m.rooms.Get().(*room); ok {
		return r
	}
	return &room{chains: map[*ssa.Value]*chain{}, origins: map[*ssa.Value]origin{}, stored: map[fieldOf]origin{}, liveSizes: map[*ir.Code]int{}}
}

func (m *Memory) giveBack(r *room) {
	r.activations.Reset()
	r.lists.Reset()
	r.edges.Reset()
	r.edgeLists.Reset()
	r.words.Reset()
	r.marks.Reset()
	clear(r.chains)
	clear(r.origins)
	clear(r.stored)
	clear(r.liveSizes)
	m.rooms.Put(r)
}
