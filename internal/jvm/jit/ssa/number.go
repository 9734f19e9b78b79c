package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A key identifies a computation.
type key struct {
	op           Op
	kind, memory class.Kind
	cond         Cond
	a, b, c, d   int32
	class        object.TypeID
	aux          int64
}

func keyOf(v *Value) key {
	k := key{op: v.Op, kind: v.Kind, memory: v.Memory, cond: v.Cond, aux: v.Aux, a: -1, b: -1}
	for i, id := range []*int32{&k.a, &k.b, &k.c, &k.d}[:min(len(v.Args), 4)] {
		// Two checks are the same only if they vouch for as much.
		if *id = v.Args[i].ID; !v.Op.is(yields) {
			*id = v.Args[i].Unchecked().ID
		}
	}
	if v.Class != nil {
		k.class = v.Class.ID
	}
	return k
}

// A content says what some memory holds.
type content struct {
	object, index *Value // index is nil for a field
	offset        int64
	memory        class.Kind
	scale         uint8
	region        Region
	value         *Value
}

// mostContents bounds the search at each load.
const mostContents = 24

func contentOf(v *Value) content {
	c := content{object: v.Args[0].Unchecked(), offset: v.Aux, memory: v.Memory, scale: v.Scale, region: v.region(), value: v}
	if v.Op != Load && v.Op != Store {
		c.index = v.Args[len(v.Args)-1].Unchecked()
	}
	return c
}

// number is global value numbering. A computation or check that an equal one
// dominates is replaced by it, and so is a load of memory whose content is
// known on every path.
func (f *Func) number() error {
	available := make(map[key]*Value, f.NumValues/2)
	memory := make([][]content, len(f.Blocks))
	for _, b := range f.Blocks {
		known := memoryOnEntry(b, memory)
		for _, v := range b.Values {
			resolve(v.Args)
			if simpler := f.simplify(v); simpler != v {
				v.replacement = simpler
			} else if v.Op.is(pure|check) || v.Stable {
				v.replacement = share(available, v)
			} else {
				known = follow(known, v)
			}
		}
		if memory[b.Index] = known; b.End().Op == If {
			if holds, known := Decide(b.End()); known {
				f.foldBranch(b, holds)
			}
		}
	}
	return f.settle()
}

// share returns an equal value that dominates v, or else makes v available.
func share(available map[key]*Value, v *Value) *Value {
	k := keyOf(v)
	v.sameKey = available[k]
	for earlier := v.sameKey; earlier != nil; earlier = earlier.sameKey {
		if earlier.Block.Dominates(v.Block) {
			return earlier
		}
	}
	available[k] = v
	return nil
}

func forget(known []content, written Region) []content {
	return slices.DeleteFunc(known, func(c content) bool { return c.region&written != 0 })
}

func memoryOnEntry(b *Block, memory [][]content) []content {
	if len(b.Preds) == 0 {
		return nil
	} else if end := b.End().Op; len(b.Values) == 1 && (end == Trap || end == Return) {
		return nil
	}
	known := memory[b.Preds[0].Index]
	if p := b.Preds[0]; len(p.Succs) > 1 { // else nothing needs it again
		known = slices.Clone(known)
	}
	if b.IsHeader() {
		return forget(known, b.Loop.writes())
	}
	for _, p := range b.Preds[1:] {
		known = slices.DeleteFunc(known, func(c content) bool { return !slices.Contains(memory[p.Index], c) })
	}
	return known
}

// follow updates what is known of memory past v, and replaces v if it reads some of that.
func follow(known []content, v *Value) []content {
	if written := v.writes(); written != 0 {
		known = forget(known, written)
	}
	var c content
	switch {
	case v.isPlainLoad():
		c = contentOf(v)
		for _, earlier := range known {
			if earlier.object == c.object && earlier.index == c.index && earlier.offset == c.offset && earlier.memory == c.memory && earlier.scale == c.scale {
				v.replacement = earlier.value
				return known
			}
		}
	case (v.Op == Store || v.Op == StoreElement || v.Op == StoreAt) && !v.Volatile && v.Memory.Size() >= 4:
		c = contentOf(v)
		c.value = v.Args[1]
	default:
		return known
	}
	if len(known) == mostContents {
		known = slices.Delete(known, 0, 1)
	}
	return append(known, c)
}
