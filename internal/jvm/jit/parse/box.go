package parse

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/library"
)

// box parses valueOf of a class that keeps its small values in a cache, in the shape that [ssa.Box] describes.
func (a *activation) box(c *class.Class, x *ssa.Value) (*ssa.Value, bool) {
	field, lowest := a.vm.BoxCache(c)
	if field == nil || x.IsConst() {
		return nil, false
	}
	// Moved to the least number, the cached ones are those below a limit.
	cache, least := a.constantLoad(a.mirror(field.Class), field.Offset), int64(math.MinInt64)>>(64-8*x.Kind.Size())
	index := a.op(ssa.Sub, x.Kind, x, a.f.Const(x.Kind, lowest))
	moved, limit := a.op(ssa.Add, x.Kind, index, a.f.Const(x.Kind, least)), a.f.Const(x.Kind, least+int64(a.Leaf.Length(cache.Object)))
	choice := a.block
	small := a.divide(ssa.Ge, moved, limit)
	fresh := a.allocate(ssa.New, c)
	a.initialize(fresh, c.LibraryField(library.BoxValue), x)
	large := a.block

	a.block = small
	if x.Kind == class.Long {
		index = a.op(ssa.Convert, class.Int, index)
	}
	cached := a.f.NewValue(ssa.LoadElement, class.Reference, cache, a.op(ssa.Pin, class.Int, index))
	cached.Memory, cached.NonNull, cached.Exact, cached.Type = class.Reference, true, true, c
	a.add(cached)
	a.joinBlocks([]*ssa.Block{large, small})
	result := a.join(a.block, []*ssa.Value{fresh, cached})
	a.f.Boxes = append(a.f.Boxes, ssa.Box{Result: result, Fresh: fresh, Choice: choice.End()})
	return result, true
}
