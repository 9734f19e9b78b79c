package native

import "github.com/tenure/tenure/internal/jvm/vm"

// Adapters for natives that see handles. The number counts the receiver too.

func funcMethod(signature string, source any, f func(*Thread, []vm.Value) (vm.Value, error)) Method {
	return Method{Signature: signature, native: vm.Native{Func: f}, sources: []any{source}}
}

// Func0 binds a method with a result.
func Func0[R Safe](signature string, f func(*Thread) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, _ []vm.Value) (vm.Value, error) {
		return out(f(t))
	})
}

// Func1 binds a method with a result.
func Func1[A, R Safe](signature string, f func(*Thread, A) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0])))
	})
}

// Func2 binds a method with a result.
func Func2[A, B, R Safe](signature string, f func(*Thread, A, B) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1])))
	})
}

// Func3 binds a method with a result.
func Func3[A, B, C, R Safe](signature string, f func(*Thread, A, B, C) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2])))
	})
}

// Func4 binds a method with a result.
func Func4[A, B, C, D, R Safe](signature string, f func(*Thread, A, B, C, D) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3])))
	})
}

// Func5 binds a method with a result.
func Func5[A, B, C, D, E, R Safe](signature string, f func(*Thread, A, B, C, D, E) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4])))
	})
}

// Func6 binds a method with a result.
func Func6[A, B, C, D, E, F, R Safe](signature string, f func(*Thread, A, B, C, D, E, F) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5])))
	})
}

// Func7 binds a method with a result.
func Func7[A, B, C, D, E, F, G, R Safe](signature string, f func(*Thread, A, B, C, D, E, F, G) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]), in[G](a[6])))
	})
}

// Func8 binds a method with a result.
func Func8[A, B, C, D, E, F, G, H, R Safe](signature string, f func(*Thread, A, B, C, D, E, F, G, H) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]), in[G](a[6]), in[H](a[7])))
	})
}

// Func10 binds a method with a result.
func Func10[A, B, C, D, E, F, G, H, I, J, R Safe](signature string, f func(*Thread, A, B, C, D, E, F, G, H, I, J) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]), in[G](a[6]), in[H](a[7]), in[I](a[8]), in[J](a[9])))
	})
}

// Func11 binds a method with a result.
func Func11[A, B, C, D, E, F, G, H, I, J, K, R Safe](signature string, f func(*Thread, A, B, C, D, E, F, G, H, I, J, K) (R, error)) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return out(f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]), in[G](a[6]), in[H](a[7]), in[I](a[8]), in[J](a[9]), in[K](a[10])))
	})
}

// Proc0 binds a void method.
func Proc0(signature string, f func(*Thread) error) Method {
	return funcMethod(signature, f, func(t *Thread, _ []vm.Value) (vm.Value, error) {
		return 0, f(t)
	})
}

// Proc1 binds a void method.
func Proc1[A Safe](signature string, f func(*Thread, A) error) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return 0, f(t, in[A](a[0]))
	})
}

// Proc2 binds a void method.
func Proc2[A, B Safe](signature string, f func(*Thread, A, B) error) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return 0, f(t, in[A](a[0]), in[B](a[1]))
	})
}

// Proc3 binds a void method.
func Proc3[A, B, C Safe](signature string, f func(*Thread, A, B, C) error) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return 0, f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]))
	})
}

// Proc4 binds a void method.
func Proc4[A, B, C, D Safe](signature string, f func(*Thread, A, B, C, D) error) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return 0, f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]))
	})
}

// Proc5 binds a void method.
func Proc5[A, B, C, D, E Safe](signature string, f func(*Thread, A, B, C, D, E) error) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return 0, f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]))
	})
}

// Proc6 binds a void method.
func Proc6[A, B, C, D, E, F Safe](signature string, f func(*Thread, A, B, C, D, E, F) error) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return 0, f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]))
	})
}

// Proc7 binds a void method.
func Proc7[A, B, C, D, E, F, G Safe](signature string, f func(*Thread, A, B, C, D, E, F, G) error) Method {
	return funcMethod(signature, f, func(t *Thread, a []vm.Value) (vm.Value, error) {
		return 0, f(t, in[A](a[0]), in[B](a[1]), in[C](a[2]), in[D](a[3]), in[E](a[4]), in[F](a[5]), in[G](a[6]))
	})
}
