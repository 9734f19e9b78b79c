package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// Most strings are short, and a call of a routine costs more than comparing or copying them. Up to
// two words of bytes are done in place. An array is padded to a whole word with zeros, and has
// a header of two words before its elements. A word's first byte is its lowest.
const shortBytes = 16

// inPlaceOrCall parses short where outside, an int, is not negative; and else calls the routine.
func (a *activation) inPlaceOrCall(outside *ssa.Value, m *class.Method, args []*ssa.Value, results *[]edge, short func()) {
	a.branch(ssa.Lt, outside, a.f.Int(0), func(long bool) {
		if long {
			*results = a.appendResult(*results, a.callMethod(m, args))
		} else {
			short()
		}
	})
}

// isShort returns an int that is negative unless a length is from 1 to shortBytes.
func (a *activation) isShort(length *ssa.Value) *ssa.Value {
	return a.op(ssa.Or, class.Int, a.op(ssa.Add, class.Int, length, a.f.Int(-1)), a.op(ssa.Sub, class.Int, a.f.Int(shortBytes), length))
}

// lastWord returns the index at which the word with the last of so many bytes starts.
func (a *activation) lastWord(length *ssa.Value) *ssa.Value {
	return a.op(ssa.And, class.Int, a.op(ssa.Add, class.Int, length, a.f.Int(-1)), a.f.Int(-8))
}

// word adds a load, or with a value a store, of the eight bytes from an index on.
func (a *activation) word(array, index *ssa.Value, value ...*ssa.Value) *ssa.Value {
	offset := a.op(ssa.Convert, class.Long, a.op(ssa.Add, class.Int, index, a.f.Int(object.ElementsOffset)))
	v := a.f.NewValue(ssa.RawLoad, class.Long, append([]*ssa.Value{array, offset}, value...)...)
	if v.Memory = class.Long; len(value) > 0 {
		v.Op, v.Kind, v.Touches = ssa.RawStore, class.Void, ssa.Elements(class.Byte)
	}
	return a.add(v)
}

// equalBytes compares the contents of two strings.
func (a *activation) equalBytes(m *class.Method, args []*ssa.Value) *ssa.Value {
	x, y := a.nonNull(args[0]), a.nonNull(args[1])
	if y.Object != object.Null {
		x, y = y, x
	}
	var results []edge
	length := a.length(x)
	a.branch(ssa.Ne, length, a.length(y), func(differ bool) {
		if differ {
			results = a.appendResult(results, a.f.Int(0))
			return
		}
		a.inPlaceOrCall(a.isShort(length), m, args, &results, func() {
			zero := a.f.Int(0)
			different := func(index *ssa.Value) *ssa.Value {
				if !slices.Contains(a.stableArrays, x.Object) {
					return a.op(ssa.Xor, class.Long, a.word(x, index), a.word(y, index))
				}
				return a.op(ssa.Xor, class.Long, a.word(y, index), a.constant(x, object.ElementsOffset+uintptr(index.Aux), class.Long))
			}
			bits := different(zero)
			if last := a.lastWord(length); last != zero {
				bits = a.op(ssa.Or, class.Long, bits, different(last))
			}
			results = a.appendResult(results, a.test(ssa.Eq, bits, a.f.Const(class.Long, 0)))
		})
	})
	return a.joinResults(results)
}

// compareBytes orders two strings by their first words, unless those are equal and more follows in both.
func (a *activation) compareBytes(m *class.Method, args []*ssa.Value) *ssa.Value {
	x, y, zero := a.nonNull(args[0]), a.nonNull(args[1]), a.f.Int(0)
	common := a.op(ssa.Min, class.Int, a.length(x), a.length(y))
	var results []edge
	a.inPlaceOrCall(a.op(ssa.Add, class.Int, common, a.f.Int(-1)), m, args, &results, func() {
		first, second := a.word(x, zero), a.word(y, zero)
		shift := a.op(ssa.And, class.Int, a.op(ssa.TrailingZeros, class.Int, a.op(ssa.Xor, class.Long, first, second)), a.f.Int(-8))
		differing := func(word *ssa.Value) *ssa.Value {
			return a.op(ssa.And, class.Int, a.op(ssa.Convert, class.Int, a.op(ssa.Ushr, class.Long, word, shift)), a.f.Int(0xff))
		}
		a.branch(ssa.Lt, a.op(ssa.Shr, class.Int, shift, a.f.Int(3)), a.op(ssa.Min, class.Int, common, a.f.Int(8)), func(differ bool) {
			if differ {
				results = a.appendResult(results, a.op(ssa.Sub, class.Int, differing(first), differing(second)))
				return
			}
			a.inPlaceOrCall(a.op(ssa.Sub, class.Int, a.f.Int(8), common), m, args, &results, func() {
				results = a.appendResult(results, a.op(ssa.Sub, class.Int, a.length(x), a.length(y)))
			})
		})
	})
	return a.joinResults(results)
}

// copyToNew parses a System.arraycopy of bytes to the start of an array that has just been allocated.
func (a *activation) copyToNew(m *class.Method, args []*ssa.Value) bool {
	from, start, to, length := args[0], args[1], args[2], args[4]
	if to.Op != ssa.NewArray || to.Class.Component.Kind != class.Byte || from.Type != to.Class || args[3] != a.f.Int(0) || !a.isUntouched(to) {
		return false
	}
	from = a.nonNull(from)
	outside, end := a.isShort(length), a.op(ssa.Add, class.Int, start, length)
	for _, room := range [...]*ssa.Value{start, end, a.op(ssa.Sub, class.Int, a.length(from), end), a.op(ssa.Sub, class.Int, a.length(to), length)} {
		outside = a.op(ssa.Or, class.Int, outside, room)
	}
	var results []edge
	a.inPlaceOrCall(outside, m, args, &results, func() {
		// The word that ends with the last byte is shifted down, so nothing is read past the array.
		unwanted := a.op(ssa.Shl, class.Int, a.op(ssa.Neg, class.Int, length), a.f.Int(3))
		last := a.lastWord(length)
		a.word(to, last, a.op(ssa.Ushr, class.Long, a.word(from, a.op(ssa.Add, class.Int, end, a.f.Int(-8))), unwanted))
		a.branch(ssa.Ne, last, a.f.Int(0), func(two bool) {
			if two {
				a.word(to, a.f.Int(0), a.word(from, start))
			}
			results = a.appendResult(results, nil)
		})
	})
	a.joinResults(results)
	return true
}

// isUntouched reports whether an array has only been measured since it was allocated, in the current block.
func (a *activation) isUntouched(array *ssa.Value) bool {
	i := slices.Index(a.block.Values, array)
	return i >= 0 && !slices.ContainsFunc(a.block.Values[i:], func(v *ssa.Value) bool { return slices.Contains(v.Args, array) })
}
