package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A quickPath does the work of a call in the usual case. It changes nothing until it has all that it requires.
type quickPath struct {
	*activation
	refused []*ssa.Block
}

// quickly parses a call as a quick path, and as the call itself where that is refused.
func (a *activation) quickly(m *class.Method, args []*ssa.Value, body func(*quickPath) *ssa.Value) *ssa.Value {
	return a.quicklyOr(body, func() *ssa.Value { return a.callMethod(m, args) })
}

func (a *activation) quicklyOr(body func(*quickPath) *ssa.Value, otherwise func() *ssa.Value) *ssa.Value {
	q, registers := &quickPath{activation: a}, slices.Clone(a.registers)
	results := a.appendResult(nil, body(q))
	if len(q.refused) > 0 {
		a.joinBlocks(q.refused)
		a.registers, a.block.Cold = registers, true
		results = a.appendResult(results, otherwise())
	}
	return a.joinResults(results)
}

// require refuses the path unless a comparison holds.
func (q *quickPath) require(cond ssa.Cond, x, y *ssa.Value) {
	if other := q.divide(cond, x, y); other != nil {
		other.Cold, q.refused = true, append(q.refused, other)
	}
}

// divide goes on where a comparison holds, and returns the block where it does not; or nil if it always does.
func (a *activation) divide(cond ssa.Cond, x, y *ssa.Value) *ssa.Block {
	test := a.f.NewValue(ssa.If, class.Void, x, y)
	test.Cond = cond
	if holds, known := ssa.Decide(test); known && holds {
		return nil
	}
	var blocks [2]*ssa.Block
	a.fork(test, 2, func(successor int) { blocks[successor] = a.block })
	a.block, blocks[1].Frequency = blocks[0], 0 // so that the two add up to what they were
	return blocks[1]
}

// when runs a body, which assigns to no register, only if a comparison holds.
func (a *activation) when(cond ssa.Cond, x, y *ssa.Value, body func()) {
	other := a.divide(cond, x, y)
	if body(); other != nil {
		a.joinBlocks([]*ssa.Block{a.block, other})
	}
}

func (a *activation) joinBlocks(blocks []*ssa.Block) {
	edges := make([]edge, len(blocks))
	for i, b := range blocks {
		edges[i].block = b
	}
	a.block, _ = a.merge(edges, nil)
}

// readFixed reads memory that never moves or changes, at an address plus an offset.
func (a *activation) readFixed(address uintptr, kind class.Kind, offset *ssa.Value) *ssa.Value {
	return a.raw(ssa.RawLoad, kind, a.f.Null(), a.longs(ssa.Add, offset, int64(address)))
}

func (a *activation) raw(op ssa.Op, memory class.Kind, args ...*ssa.Value) *ssa.Value {
	v := a.f.NewValue(op, memory.Computational(), args...)
	if v.Memory = memory; op == ssa.RawStore {
		v.Kind, v.Touches = class.Void, ssa.Elements(class.Byte) // only a new text is written so
	}
	return a.add(v)
}

// longs does arithmetic on longs. An operand may also be an int value, or a number.
func (a *activation) longs(op ssa.Op, x, y any) *ssa.Value {
	return a.op(op, class.Long, a.long(x), a.long(y))
}

func (a *activation) long(x any) *ssa.Value {
	switch x := x.(type) {
	case int:
		return a.f.Const(class.Long, int64(x))
	case int64:
		return a.f.Const(class.Long, x)
	}
	v := x.(*ssa.Value)
	if v.Kind == class.Int {
		return a.op(ssa.Convert, class.Long, v)
	}
	return v
}
