package crypto

import (
	"math/big"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// mostWords bounds an operand at 8,192 bits, since Go's routine cannot be stopped and works outside the heap.
const mostWords = 256

var bigInteger = native.Class("java/math/BigInteger",
	native.Func3("oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;", modularPower),
	product{x: 0, y: 2, result: 4}.declare("implMultiplyToLen([II[II[I)[I"),
	product{x: 0, y: 0, result: 2}.declare("implSquareToLen([II[II)[I"))

func modularPower(t *native.Thread, base, exponent, modulus native.Handle) (native.Handle, error) {
	x, y, m := magnitude(t, base), magnitude(t, exponent), magnitude(t, modulus)
	if x == nil || y == nil || m == nil || m.Sign() == 0 {
		return native.Null, vm.ErrDeclined
	}
	t.Blocking(func() { x.Exp(x, y, m) })
	words, err := t.NewArray(t.VM().Primitive(class.Int), (x.BitLen()+31)/32)
	if err != nil {
		return native.Null, err
	}
	t.WithLeaf(func(l native.Leaf) { putDigits(vm.Elements[int32](l, l.Ref(words)), x.Bits()) })
	return t.Construct("java/math/BigInteger", "([II)V", words.Value(), vm.Int(1))
}

// magnitude returns nil for a number of more than mostWords.
func magnitude(t *native.Thread, number native.Handle) (n *big.Int) {
	t.WithLeaf(func(l native.Leaf) {
		if words := vm.Elements[int32](l, follow(l, l.Ref(number), library.BigMagnitude)); len(words) <= mostWords {
			n = new(big.Int).SetBits(appendWords(make([]big.Word, 0, len(words)/2+1), words))
		}
	})
	return n
}
