package vm

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// An ExceptionLog is told of each frame that an exception comes to, and of the handler that takes it.
type ExceptionLog interface {
	Thrown(Throwing)
	Caught(Throwing) // with the handler's BCI
}

// A Throwing is an exception at a frame.
type Throwing struct {
	Class      *class.Class
	Address    uintptr
	Message    string
	HasMessage bool

	Method   *class.Method
	BCI      int
	Compiled bool

	ThreadID   int64
	ThreadName string
}

func (t *Thread) throwing(throwable Handle, f Frame, bci int) Throwing {
	defer t.Release(t.Mark())
	message := t.Field(throwable, library.ThrowableMessage).Handle()
	e := Throwing{
		Class: t.ClassOf(throwable), Address: uintptr(t.leaf().Addr(t.ref(throwable), 0)), Message: t.GoString(message), HasMessage: message != Null,
		Method: f.Method, BCI: bci, Compiled: f.at != nil, ThreadID: t.ID,
	}
	if self := t.Object(t); self != Null {
		e.ThreadName = t.GoString(t.Field(self, library.ThreadName).Handle())
	}
	return e
}

// logThrown takes in the methods that a compiled one is inlined into, and skips the stubs between Java's frames.
func (t *Thread) logThrown(throwable Handle, f Frame) {
	log := t.vm.config.Hooks.Exceptions
	if log == nil || throwable == Null {
		return
	}
	if f.code != nil {
		log.Thrown(t.throwing(throwable, f, f.BCI))
	}
	for scope := f.scope; scope != nil; scope = scope.Caller {
		inlined := f.at.frame(t.stack.Position, scope)
		log.Thrown(t.throwing(throwable, inlined, inlined.BCI))
	}
}

func (t *Thread) logCaught(throwable Handle, f Frame, handler int) {
	if log := t.vm.config.Hooks.Exceptions; log != nil {
		log.Caught(t.throwing(throwable, f, handler))
	}
}
