package crypto

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A BigInteger's digits are ints, highest first. Here they are paired, which leaves a quarter of the products.

// A product says where a method has its operands among its arguments: each an array, then its length.
type product struct{ x, y, result int }

func (p product) declare(signature string) native.Method {
	return native.RawLeaf(signature, func(l native.Leaf, args []vm.Value) (vm.Value, error) {
		result := p.into(l, object.Ref(args[p.x]), object.Ref(args[p.y]), object.Ref(args[p.result]), args)
		if result == object.Null {
			return 0, vm.ErrDeclined
		}
		return vm.Value(result), nil
	}).Or(native.RawFunc(signature, func(t *native.Thread, args []vm.Value) (vm.Value, error) {
		if p.length(args) == 0 {
			return 0, vm.ErrDeclined
		}
		result, err := t.NewArray(t.VM().Primitive(class.Int), p.length(args))
		if err == nil {
			t.WithLeaf(func(l native.Leaf) {
				if p.into(l, l.Ref(args[p.x].Handle()), l.Ref(args[p.y].Handle()), l.Ref(result), args) == object.Null {
					err = vm.ErrDeclined
				}
			})
		}
		return result.Value(), err
	}))
}

// length returns the digits of the result, or 0 if an operand has none.
func (p product) length(args []vm.Value) int {
	if x, y := int(args[p.x+1].Int()), int(args[p.y+1].Int()); x > 0 && y > 0 {
		return x + y
	}
	return 0
}

// into returns the array that it has put the product in: a new one, if the given one is too short. It may return Null.
func (p product) into(l native.Leaf, x, y, result object.Ref, args []vm.Value) object.Ref {
	n, xLength, yLength := p.length(args), args[p.x+1].Int(), args[p.y+1].Int()
	if n == 0 || x == object.Null || y == object.Null || xLength > l.Length(x) || yLength > l.Length(y) {
		return object.Null
	}
	if result == object.Null || int(l.Length(result)) < n {
		result = l.TryNew(l.ClassOf(x), int32(n))
	}
	if result != object.Null {
		multiply(vm.Elements[int32](l, result)[:n], vm.Elements[int32](l, x)[:xLength], vm.Elements[int32](l, y)[:yLength])
	}
	return result
}

// operands are room for a long multiplication.
type operands struct{ x, y, z big.Int }

var idleOperands = sync.Pool{New: func() any { return new(operands) }}

func multiply(z, x, y []int32) {
	const short = 8 // words, up to which calling math/big costs more than it saves
	if max(len(x), len(y)) <= 2*short {
		var a, b [short]big.Word
		var c [2 * short]big.Word
		multiplyShort(c[:], appendWords(a[:0], x), appendWords(b[:0], y))
		putDigits(z, c[:])
		return
	}
	o := idleOperands.Get().(*operands)
	first := o.x.SetBits(appendWords(o.x.Bits()[:0], x))
	second := first // which lets it square
	if &x[0] != &y[0] || len(x) != len(y) {
		second = o.y.SetBits(appendWords(o.y.Bits()[:0], y))
	}
	putDigits(z, o.z.Mul(first, second).Bits())
	idleOperands.Put(o)
}

func multiplyShort(z, x, y []big.Word) {
	for i, a := range x {
		var carry uint
		row := z[i:][:len(y)]
		for j, b := range y {
			high, low := bits.Mul(uint(a), uint(b))
			low, c := bits.Add(low, uint(row[j]), 0)
			high, _ = bits.Add(high, 0, c)
			low, c = bits.Add(low, carry, 0)
			carry, _ = bits.Add(high, 0, c)
			row[j] = big.Word(low)
		}
		z[i+len(y)] = big.Word(carry)
	}
}

// appendWords appends a number's words, lowest first.
func appendWords(words []big.Word, digits []int32) []big.Word {
	i := len(digits) - 1
	for ; i > 0; i -= 2 {
		words = append(words, big.Word(uint32(digits[i-1]))<<32|big.Word(uint32(digits[i])))
	}
	if i == 0 {
		words = append(words, big.Word(uint32(digits[0])))
	}
	return words
}

// putDigits is the reverse. It fills the digits, which must be enough for the number.
func putDigits(digits []int32, words []big.Word) {
	i := len(digits) - 1
	for _, w := range words {
		if i <= 0 {
			if i == 0 {
				digits[0] = int32(w)
			}
			return
		}
		digits[i-1], digits[i] = int32(w>>32), int32(w)
		i -= 2
	}
	clear(digits[:i+1])
}
