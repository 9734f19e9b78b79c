package native

import "github.com/tenure/tenure/internal/jvm/vm"

// Adapters for leaves. The number counts the receiver too. A Try leaf may
// return an exception, or [vm.ErrDeclined] if it is an intrinsic.

func leafMethod(signature string, source any, f func(Leaf, []vm.Value) (vm.Value, error)) Method {
	return Method{Signature: signature, native: vm.Native{Leaf: f}, sources: []any{source}}
}

// Leaf0 binds a method with a result.
func Leaf0[R Raw](signature string, f func(Leaf) R) Method {
	return leafMethod(signature, f, func(l Leaf, _ []vm.Value) (vm.Value, error) {
		return out(f(l), nil)
	})
}

// Leaf1 binds a method with a result.
func Leaf1[A, R Raw](signature string, f func(Leaf, A) R) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0])), nil)
	})
}

// Leaf2 binds a method with a result.
func Leaf2[A, B, R Raw](signature string, f func(Leaf, A, B) R) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0]), in[B](a[1])), nil)
	})
}

// Leaf3 binds a method with a result.
func Leaf3[A, B, C, R Raw](signature string, f func(Leaf, A, B, C) R) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0]), in[B](a[1]), in[C](a[2])), nil)
	})
}

// Leaf4 binds a method with a result.
func Leaf4[A, B, C, D, R Raw](signature string, f func(Leaf, A, B, C, D) R) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3])), nil)
	})
}

// Leaf5 binds a method with a result.
func Leaf5[A, B, C, D, E, R Raw](signature string, f func(Leaf, A, B, C, D, E) R) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4])), nil)
	})
}

// LeafProc0 binds a void method.
func LeafProc0(signature string, f func(Leaf)) Method {
	return leafMethod(signature, f, func(l Leaf, _ []vm.Value) (vm.Value, error) {
		f(l)
		return 0, nil
	})
}

// LeafProc1 binds a void method.
func LeafProc1[A Raw](signature string, f func(Leaf, A)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		f(l, in[A](a[0]))
		return 0, nil
	})
}

// LeafProc2 binds a void method.
func LeafProc2[A, B Raw](signature string, f func(Leaf, A, B)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		f(l, in[A](a[0]), in[B](a[1]))
		return 0, nil
	})
}

// LeafProc4 binds a void method.
func LeafProc4[A, B, C, D Raw](signature string, f func(Leaf, A, B, C, D)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]))
		return 0, nil
	})
}

// LeafProc5 binds a void method.
func LeafProc5[A, B, C, D, E Raw](signature string, f func(Leaf, A, B, C, D, E)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]))
		return 0, nil
	})
}

// LeafProc6 binds a void method.
func LeafProc6[A, B, C, D, E, F Raw](signature string, f func(Leaf, A, B, C, D, E, F)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]))
		return 0, nil
	})
}

// LeafProc7 binds a void method.
func LeafProc7[A, B, C, D, E, F, G Raw](signature string, f func(Leaf, A, B, C, D, E, F, G)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]), in[G](a[6]))
		return 0, nil
	})
}

// TryLeaf0 binds a method with a result, which may fail.
func TryLeaf0[R Raw](signature string, f func(Leaf) (R, error)) Method {
	return leafMethod(signature, f, func(l Leaf, _ []vm.Value) (vm.Value, error) {
		return out(f(l))
	})
}

// TryLeaf1 binds a method with a result, which may fail.
func TryLeaf1[A, R Raw](signature string, f func(Leaf, A) (R, error)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0])))
	})
}

// TryLeaf2 binds a method with a result, which may fail.
func TryLeaf2[A, B, R Raw](signature string, f func(Leaf, A, B) (R, error)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0]), in[B](a[1])))
	})
}

// TryLeaf3 binds a method with a result, which may fail.
func TryLeaf3[A, B, C, R Raw](signature string, f func(Leaf, A, B, C) (R, error)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0]), in[B](a[1]), in[C](a[2])))
	})
}

// TryLeaf4 binds a method with a result, which may fail.
func TryLeaf4[A, B, C, D, R Raw](signature string, f func(Leaf, A, B, C, D) (R, error)) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return out(f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3])))
	})
}

// TryLeafProc1 binds a void method that may fail.
func TryLeafProc1[A Raw](signature string, f func(Leaf, A) error) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return 0, f(l, in[A](a[0]))
	})
}

// TryLeafProc2 binds a void method that may fail.
func TryLeafProc2[A, B Raw](signature string, f func(Leaf, A, B) error) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return 0, f(l, in[A](a[0]), in[B](a[1]))
	})
}

// TryLeafProc3 binds a void method that may fail.
func TryLeafProc3[A, B, C Raw](signature string, f func(Leaf, A, B, C) error) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return 0, f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]))
	})
}

// TryLeafProc4 binds a void method that may fail.
func TryLeafProc4[A, B, C, D Raw](signature string, f func(Leaf, A, B, C, D) error) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return 0, f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]))
	})
}

// TryLeafProc5 binds a void method that may fail.
func TryLeafProc5[A, B, C, D, E Raw](signature string, f func(Leaf, A, B, C, D, E) error) Method {
	return leafMethod(signature, f, func(l Leaf, a []vm.Value) (vm.Value, error) {
		return 0, f(l, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]))
	})
}
