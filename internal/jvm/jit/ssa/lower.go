package ssa

import "slices"

// MaterializeConstants loads each constant into a register just before its
// use, unless the machine can use it there as it is.
func (f *Func) MaterializeConstants(immediate func(v *Value, arg int) bool) {
	for _, b := range f.Blocks {
		for i := 0; i < len(b.Values); i++ {
			v := b.Values[i]
			for n, arg := range v.Args {
				if arg.IsConst() && !immediate(v, n) {
					v.Args[n] = f.NewValue(Materialize, arg.Kind, arg)
					v.Args[n].Block, b.Values = b, slices.Insert(b.Values, i, v.Args[n])
					i++
				}
			}
		}
	}
}
