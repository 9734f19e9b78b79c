package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/arena"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// number is global value numbering. A computation or check that an equal one
// dominates is replaced by it, and so is a load of memory whose content is
// known on every path.
func (f *Func) number() error {
	available, memory := f.noFacts(), &f.contents
	memory.all, memory.atEnd = memory.all[:0], arena.Zeroed(memory.atEnd, len(f.Blocks))
	memory.lists.Reset()
	for _, b := range f.Blocks {
		memory.enter(b)
		for _, v := range b.Values {
			resolve(v.Args)
			if simpler := f.simplify(v); simpler != v {
				v.replacement = simpler
			} else if v.Op.is(pure|check) || v.Stable {
				v.replacement = available.share(v)
			} else {
				memory.follow(v)
			}
		}
		if memory.leave(b); b.End().Op == If {
			if holds, known := Decide(b.End()); known {
				f.foldBranch(b, holds)
			}
		}
	}
	return f.settle()
}

// share returns an equal value that dominates v, or else makes v available.
func (fs *facts) share(v *Value) *Value {
	k := keyOf(v)
	if earlier := fs.find(k, v.Block); earlier != nil {
		return earlier.value
	}
	fs.add(k, v.Block, v)
	return nil
}

// A content says what some memory holds.
type content struct {
	location
	region Region
	value  *Value
}

type location struct {
	offset        int64
	object, index int32 // the ids of values; index is 0 for a field
	memory        class.Kind
	scale         uint8
}

// mostContents bounds the search at each load.
const mostContents = 24

func contentOf(v *Value) content {
	c := content{location{object: v.Args[0].Unchecked().ID, offset: v.Aux, memory: v.Memory, scale: v.Scale}, v.region(), v}
	if v.Op != Load && v.Op != Store {
		c.index = v.Args[len(v.Args)-1].Unchecked().ID
	}
	return c
}

// contents is what is known of memory, in lists of indexes of all.
type contents struct {
	all   []content
	known []int32   // at the value in hand
	atEnd [][]int32 // by block
	lists arena.Of[int32]
}

func (m *contents) forget(written Region) {
	m.known = slices.DeleteFunc(m.known, func(i int32) bool { return m.all[i].region&written != 0 })
}

func (m *contents) enter(b *Block) {
	if m.known = m.known[:0]; len(b.Preds) == 0 {
		return
	}
	if m.known = append(m.known, m.atEnd[b.Preds[0].Index]...); b.IsHeader() {
		m.forget(b.Loop.writes())
		return
	}
	for _, p := range b.Preds[1:] {
		m.known = slices.DeleteFunc(m.known, func(i int32) bool {
			return !slices.Contains(m.atEnd[p.Index], i) && !slices.ContainsFunc(m.atEnd[p.Index], func(j int32) bool { return m.all[i] == m.all[j] })
		})
	}
}

func (m *contents) leave(b *Block) {
	if len(b.Succs) > 0 {
		m.atEnd[b.Index] = m.lists.Clone(m.known)
	}
}

// storesWhole reports whether a load would give back the very value that a store writes.
func (v *Value) storesWhole() bool {
	switch x := v.Args[1]; {
	case v.Memory.Size() >= class.Int.Size(), x.Op == Test:
		return true
	case x.IsConst():
		return vm.Value(x.Aux).Narrow(v.Memory).Long() == x.Aux
	case x.Op == Narrow || x.Op == Load || x.Op == LoadElement:
		return x.Memory == v.Memory
	default:
		return x.Op == And && x.fitsIn(v.Memory.Size(), v.Memory != class.Char)
	}
}

// follow updates what is known past v, and replaces v if it reads some of that.
func (m *contents) follow(v *Value) {
	if written := v.writes(); written != 0 {
		m.forget(written)
	}
	var c content
	switch {
	case v.isPlainLoad():
		c = contentOf(v)
		for _, i := range m.known {
			if m.all[i].location == c.location {
				v.replacement = m.all[i].value
				return
			}
		}
	case (v.Op == Store || v.Op == StoreElement || v.Op == StoreAt) && !v.Volatile && v.storesWhole():
		c = contentOf(v)
		c.value = v.Args[1]
	default:
		return
	}
	if len(m.known) == mostContents {
		m.known = slices.Delete(m.known, 0, 1)
	}
	m.known, m.all = append(m.known, int32(len(m.all))), append(m.all, c)
}
