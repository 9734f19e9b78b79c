package ssa

import (
	"sync"

	"github.com/tenure/tenure/internal/jvm/jit/arena"
)

// A Memory keeps the room of finished graphs for new ones. Any goroutine may use it.
type Memory struct{ rooms sync.Pool }

// A room holds one graph, and what its passes work with.
type room struct {
	values     arena.Of[Value]
	blocks     arena.Of[Block]
	stateSlabs arena.Of[State]
	scopes     arena.Of[Scope]
	registers  arena.Of[uint16]
	Lists      arena.Of[*Value] // for slices that last as long as the graph

	states    []*State
	constants map[constantKey]*Value
	smallInts [64]*Value // from -1

	// Each of these is good for one pass.
	facts    facts
	contents contents
	marks    []bool
	numbers  []int32
	post     []*Block
	work     []*Value
}

// NewFunc returns a graph with an empty entry block.
func (m *Memory) NewFunc() *Func {
	r, ok := m.rooms.Get().(*room)
	if !ok {
		r = &room{constants: map[constantKey]*Value{}}
	}
	f := &Func{room: r, memory: m, NumValues: 1, Has: hasAll}
	f.Blocks = []*Block{f.NewBlock()}
	return f
}

// NewFunc returns a graph with memory of its own.
func NewFunc() *Func { return new(Memory).NewFunc() }

// Release gives the graph's room back to its Memory. No value, block or scope may be used afterwards.
func (f *Func) Release() {
	r := f.room
	r.values.Reset()
	r.blocks.Reset()
	r.stateSlabs.Reset()
	r.scopes.Reset()
	r.registers.Reset()
	r.Lists.Reset()
	clear(r.constants)
	r.states, r.smallInts = r.states[:0], [64]*Value{}
	f.room, f.Blocks, f.Loops, f.Allocations, f.Boxes = nil, nil, nil, nil, nil
	f.memory.rooms.Put(r)
}
