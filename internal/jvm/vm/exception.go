package vm

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

// An Exception is a Java exception of the JDK that has not been allocated yet.
// An empty message stands for null.
type Exception = classfile.Error

// ErrPending says that the thread holds a thrown object. Whoever gets it must
// return it, or take the object with [Thread.Catch].
var ErrPending = errors.New("a Java exception is pending")

// Throwf returns the error that throws a class, such as "java/io/IOException".
func Throwf(className, format string, args ...any) error {
	return &Exception{Class: className, Message: fmt.Sprintf(format, args...)}
}

// Throw returns the error that throws an object.
func (t *Thread) Throw(throwable Handle) error {
	t.exception = t.ref(throwable)
	return ErrPending
}

// ThrowNew constructs an exception and returns the error that throws it.
func (t *Thread) ThrowNew(className, descriptor string, args ...Value) error {
	throwable, err := t.Construct(className, descriptor, args...)
	if err != nil {
		return err
	}
	return t.Throw(throwable)
}

// Catch returns the object that err throws. If Java cannot catch err, it
// returns err instead.
func (t *Thread) Catch(err error) (Handle, error) {
	if e, ok := errors.AsType[*Exception](err); ok {
		err = t.raise(e)
	}
	if !errors.Is(err, ErrPending) {
		return Null, err
	}
	throwable := t.handle(t.exception)
	t.exception = object.Null
	return throwable, nil
}

// CatchOnly returns the object that err throws if it extends the named class
// of the JDK. Otherwise it returns an error that throws the same as err.
func (t *Thread) CatchOnly(err error, className string) (Handle, error) {
	throwable, err := t.Catch(err)
	if err == nil && !t.ClassOf(throwable).Extends(className) {
		return Null, t.Throw(throwable)
	}
	return throwable, err
}

// raise allocates an exception. If that fails, the failure is thrown instead.
func (t *Thread) raise(e *Exception) error {
	if !t.vm.threads.booted.Load() && t.object == object.Null {
		return fmt.Errorf("%s: %s", class.Dotted(e.Class), e.Message) // too early for Java to run
	}
	defer t.Release(t.Mark())
	if e.Message == "" {
		return t.ThrowNew(e.Class, "()V")
	}
	message, err := t.NewString(e.Message)
	if err != nil {
		return err
	}
	return t.ThrowNew(e.Class, "(Ljava/lang/String;)V", message.Value())
}

// withCause throws e with a cause.
func (t *Thread) withCause(e error, cause Handle) error {
	throwable, err := t.Catch(e)
	if err != nil {
		return err
	}
	if cause != Null && !t.ClassOf(throwable).Extends("java/lang/VirtualMachineError") {
		t.Set(throwable, t.vm.known.throwableCause, cause.Value())
	}
	return t.Throw(throwable)
}

// stackOverflow makes its error without running Java, for which there is no room.
func (t *Thread) stackOverflow() error {
	c, err := t.Loading.BootClass("java/lang/StackOverflowError")
	if err != nil {
		return err
	}
	throwable, err := t.allocate(c, 0)
	if err != nil {
		return err
	}
	if err := t.Walker.FillInStackTrace(throwable); err != nil {
		return err
	}
	return t.Throw(throwable)
}

// Describe returns a throwable's class and message, without running Java.
func (t *Thread) Describe(throwable Handle) string {
	text := t.ClassOf(throwable).JavaName()
	if message := t.Field(throwable, library.ThrowableMessage).Handle(); message != Null {
		text += ": " + t.GoString(message)
	}
	return text
}

func (t *Thread) fault(cause any) (f *Fault) {
	f = &Fault{Cause: cause, GoStack: string(debug.Stack())}
	var java strings.Builder
	defer func() {
		if recover() != nil {
			java.WriteString("\t(the rest cannot be read)\n")
		}
		f.JavaStack = java.String()
	}()
	const mostFrames = 64
	depth := 0
	for frame := range t.Walker.Frames() {
		if depth++; depth > mostFrames {
			break
		}
		fmt.Fprintf(&java, "\tat %s\n", frame)
	}
	return f
}
