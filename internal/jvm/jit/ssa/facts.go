package ssa

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/arena"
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
	var ids [4]int32
	for i, arg := range v.Args[:min(len(v.Args), len(ids))] {
		if !v.Op.is(yields) { // two checks are the same only if they vouch for as much
			arg = arg.Unchecked()
		}
		ids[i] = arg.ID
	}
	k := key{op: v.Op, kind: v.Kind, memory: v.Memory, cond: v.Cond, aux: v.Aux, a: ids[0], b: ids[1], c: ids[2], d: ids[3]}
	if v.Class != nil {
		k.class = v.Class.ID
	}
	return k
}

func (k key) hash() uint32 {
	const golden = 0x9e3779b97f4a7c15
	h := (uint64(k.a)<<32 ^ uint64(k.b)<<8 ^ uint64(k.op)) * golden
	return uint32((h ^ uint64(k.aux) ^ uint64(k.class)<<24) * golden >> 32)
}

// facts is a hash table of the computations, checks and comparisons that are known from some block on.
type facts struct {
	buckets []int32 // the latest entry, plus 1
	entries []fact
}

type fact struct {
	key
	earlier int32 // in the bucket
	block   *Block
	value   *Value // may be nil
}

// noFacts empties the graph's one table.
func (f *Func) noFacts() *facts {
	f.facts.buckets, f.facts.entries = arena.Zeroed(f.facts.buckets, 1<<bits.Len(uint(f.NumValues/2))), f.facts.entries[:0]
	return &f.facts
}

func (fs *facts) bucket(k key) *int32 { return &fs.buckets[int(k.hash())&(len(fs.buckets)-1)] }

func (fs *facts) add(k key, b *Block, v *Value) {
	bucket := fs.bucket(k)
	fs.entries = append(fs.entries, fact{k, *bucket, b, v})
	*bucket = int32(len(fs.entries))
}

// find returns the fact that holds in a block, or nil.
func (fs *facts) find(k key, b *Block) *fact {
	for i := *fs.bucket(k); i != 0; i = fs.entries[i-1].earlier {
		if e := &fs.entries[i-1]; e.key == k && e.block.Dominates(b) {
			return e
		}
	}
	return nil
}

func (fs *facts) hold(k key, b *Block) bool { return fs.find(k, b) != nil }
