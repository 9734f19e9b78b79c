package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A chain is a StringBuilder that is made, appended to and turned into a String in one expression,
// as javac wrote each concatenation before Java 9. It becomes one concatenation. Until then the
// builder is an object of the kind [ssa.Chain], which escape analysis removes.
type chain struct {
	pieces []piece
}

// startChain notes a new object that begins a chain, unless the concatenation has been refused before.
func (a *activation) startChain(builder *ssa.Value) {
	c, m := builder.Class, a.code.Method
	if c.Name != bytecode.BuilderClass || a.NoEscape || c.Current.Edited || c.Super.Current.Edited || a.f.Parsed > forcedBudget {
		return
	}
	calls := bytecode.BuilderChain(&m.Version.File.Pool, m.Code.Bytes, a.code.BCI(a.index), mostPieces)
	for index := a.index; calls != nil && index < len(a.code.Instrs) && a.code.BCI(index) <= calls[len(calls)-1]; index++ {
		if slices.Contains(calls, a.code.BCI(index)) && (a.code.Has(index, ir.Misled) || a.code.Has(index, ir.Crossed)) {
			return
		}
	}
	if calls != nil {
		a.f.Assume(&c.Current.Latest)
		a.f.Assume(&c.Super.Current.Latest)
		builder.Aux, a.chains[builder] = ssa.Chain, new(chain)
	}
}

// link parses the next call of a chain.
func (a *activation) link(ch *chain, m *class.Method, args []*ssa.Value) *ssa.Value {
	builder := args[0]
	switch {
	case m.Name == "toString":
		q := &quickPath{activation: a}
		result := q.joinPieces(ch.pieces, false)
		if rest := a.block; len(q.refused) > 0 {
			a.joinBlocks(q.refused)
			a.trap(ssa.Mispredicted)
			a.block = rest
		}
		return result
	case len(args) == 1:
		return nil
	case m.IsConstructor(): // which throws at null
		isNull := a.f.NewValue(ssa.Guard, class.Void, args[1], a.f.Null())
		isNull.Cond = ssa.Ne
		a.check(isNull, ssa.Mispredicted)
	}
	kind := m.Traits().Params[1]
	keep := func(offset int, kind class.Kind, x *ssa.Value) {
		v := a.f.NewValue(ssa.Store, class.Void, builder, x)
		v.Aux, v.Memory = int64(offset), kind
		a.store(v)
	}
	keep(0, class.Int, a.f.Int(int64(len(ch.pieces)+1)))
	keep(8*(len(ch.pieces)+1), kind, args[1])
	if kind == class.Reference {
		kind = vm.StringPiece
	}
	ch.pieces = append(ch.pieces, piece{kind: kind, value: args[1]})
	return builder
}
