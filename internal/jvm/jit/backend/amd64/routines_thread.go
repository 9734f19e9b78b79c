package amd64

import (
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// threadWord returns a word of the thread, by its offset from [vm.Stack.CurrentThread].
func (r *routine) threadWord(offset int32) x64.Operand {
	r.Op(x64.Load, 8, cx, x64.At(x64.SP, 8+atContext))
	r.Op(x64.Load, 8, cx, x64.At(cx, backend.ContextThread))
	return x64.At(cx, offset)
}

func threadGetter(offset int32) func(*routine) {
	return func(r *routine) {
		r.Op(x64.Load, 4, ax, r.threadWord(offset))
		r.Return()
	}
}

// threadSetter stores the nth argument.
func threadSetter(offset, n int32) func(*routine) {
	return func(r *routine) {
		r.Op(x64.Load, 4, ax, argument(n))
		r.Op(x64.Store, 4, ax, r.threadWord(offset))
		r.Return()
	}
}

func (r *routine) pin() {
	r.ArithConst(x64.Add, 4, r.threadWord(vm.PinsOffset), 1)
	r.Return()
}

func (r *routine) unpin() {
	pins := r.threadWord(vm.PinsOffset)
	r.ArithConst(x64.Cmp, 4, pins, 0)
	r.JumpIf(x64.Equal, r.decline)
	r.ArithConst(x64.Sub, 4, pins, 1)
	r.Return()
}
