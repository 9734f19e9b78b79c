package ssa

import "slices"

// loopConstants has the floats that are loaded before each loop, since that takes two instructions and registers for them are many.
type loopConstants map[*Loop][]*Value

// of returns such a value for a constant that a block uses, or nil.
func (c loopConstants) of(f *Func, b *Block, k *Value) *Value {
	const most = 6
	l := b.Loop
	if !k.IsFloat() || l == nil || b.Cold {
		return nil
	}
	if i := slices.IndexFunc(c[l], func(v *Value) bool { return v.Args[0] == k }); i >= 0 {
		return c[l][i]
	} else if len(c[l]) == most || !l.isInnermost() {
		return nil
	}
	before, v := l.Header.Preds[0], f.NewValue(Materialize, k.Kind, k)
	v.Block, before.Values, c[l] = before, slices.Insert(before.Values, len(before.Values)-1, v), append(c[l], v)
	return v
}

// MaterializeConstants loads each constant into a register just before its
// use, unless the machine can use it there as it is.
func (f *Func) MaterializeConstants(immediate func(v *Value, arg int) bool) {
	kept := loopConstants{}
	for _, b := range f.Blocks {
		for i := 0; i < len(b.Values); i++ {
			v := b.Values[i]
			for n, arg := range v.Args {
				if !arg.IsConst() || immediate(v, n) {
					continue
				}
				if v.Args[n] = kept.of(f, b, arg); v.Args[n] == nil {
					v.Args[n] = f.NewValue(Materialize, arg.Kind, arg)
					v.Args[n].Block, b.Values = b, slices.Insert(f.Lists.Append(b.Values, nil)[:len(b.Values)], i, v.Args[n])
					i++
				}
			}
		}
	}
}
