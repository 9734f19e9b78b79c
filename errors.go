package tenure

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var (
	// ErrClosed is the error of every call after [VM.Close].
	ErrClosed = vm.ErrStopped
	// ErrBroken is wrapped by the error of every call after one that was cancelled and
	// did not end within [Config.Grace], or left a lock held. The text says where.
	ErrBroken = vm.ErrBroken
	// ErrArgument is wrapped by the error of a call that never started, since no method has
	// that name or takes those values; or whose result is not of the type that was asked for.
	ErrArgument = errors.New("tenure: bad call")
)

func badCall(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrArgument, fmt.Sprintf(format, args...))
}

// An ExitError says that Java has ended the VM, as System.exit does. Every
// later call fails with it too.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return fmt.Sprintf("Java exited with status %d", e.Status) }

// An Exception is what Java threw, OutOfMemoryError and StackOverflowError
// included. The VM can go on after it.
//
// A native that returns an Exception throws one of that Class and Message. Any
// other error is thrown as a RuntimeException, and a panic as an InternalError.
// If Java does not catch it, the native's error is the Cause.
type Exception struct {
	Class   string // such as "java.lang.NumberFormatException"
	Message string
	Stack   []Frame // innermost first
	Cause   error   // or nil
}

// A Frame is a line of a stack trace.
type Frame struct {
	Class, Method, File string
	Line                int // negative if there is none
}

func (f Frame) String() string {
	if f.Line < 0 {
		return fmt.Sprintf("%s.%s(%s)", f.Class, f.Method, f.File)
	}
	return fmt.Sprintf("%s.%s(%s:%d)", f.Class, f.Method, f.File, f.Line)
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

func (e *Exception) Unwrap() error { return e.Cause }

// StackTrace returns the exception with its frames and causes, laid out as Java does.
func (e *Exception) StackTrace() string {
	var text strings.Builder
	fmt.Fprintln(&text, e.Error())
	for _, f := range e.Stack {
		fmt.Fprintf(&text, "\tat %s\n", f)
	}
	if cause, ok := e.Cause.(*Exception); ok {
		text.WriteString("Caused by: " + cause.StackTrace())
	}
	return text.String()
}

// Err returns nil while the VM can take calls, and then why not: an [*ExitError],
// [ErrBroken] or [ErrClosed].
func (v *VM) Err() error {
	select {
	case <-v.machine.Done():
		return v.outcome(vm.ErrHalted)
	default:
		return nil
	}
}

// outcome replaces the error that unwinds a halted VM with the reason for it.
func (v *VM) outcome(err error) error {
	if e, ok := err.(*vm.Exception); ok { // there was no thread to throw it on
		return &Exception{Class: class.Dotted(e.Class), Message: e.Message}
	} else if !errors.Is(err, vm.ErrHalted) {
		return err
	}
	status, failure := v.machine.Outcome()
	if failure != nil {
		return failure
	}
	return &ExitError{status}
}

// catch turns what a thread is throwing into an [Exception].
func (v *VM) catch(t *vm.Thread, err error) error {
	throwable, err := t.Catch(err)
	if err = cmp.Or(err, t.Context().Err()); err != nil {
		return err
	}
	return v.exceptionOf(t, throwable)
}

// mostCauses also ends a chain of causes that is a cycle.
const mostCauses = 32

func (v *VM) exceptionOf(t *vm.Thread, throwable vm.Handle) *Exception {
	first := describe(t, throwable)
	for e, depth := first, 0; depth < mostCauses; depth++ {
		if e.Cause = nativeErrorOf(t, throwable); e.Cause != nil {
			break
		}
		cause := t.Field(throwable, library.ThrowableCause).Handle()
		if answer, ok := ask(t, throwable, "getCause()Ljava/lang/Throwable;"); ok {
			cause = answer
		}
		if cause == vm.Null || t.Same(cause, throwable) {
			break
		}
		next := describe(t, cause)
		e.Cause, e, throwable = next, next, cause
	}
	return first
}

// ask calls a getter that a class may override, and that may fail.
func ask(t *vm.Thread, throwable vm.Handle, getter string) (_ vm.Handle, ok bool) {
	answer, err := t.CallMethod(throwable, getter)
	if err != nil {
		_, _ = t.Catch(err) // the first exception is the one to report
	}
	return answer.Handle(), err == nil
}

func describe(t *vm.Thread, throwable vm.Handle) *Exception {
	message, ok := ask(t, throwable, "getMessage()Ljava/lang/String;")
	if !ok {
		message = t.Field(throwable, library.ThrowableMessage).Handle()
	}
	e := &Exception{Class: t.ClassOf(throwable).JavaName(), Message: t.GoString(message)}
	frames, _ := t.Walker.Backtrace(t.Field(throwable, library.ThrowableBacktrace).Handle())
	for _, f := range frames {
		c := f.Method.Class // whose texts may lie in memory that Close unmaps
		e.Stack = append(e.Stack, Frame{strings.Clone(c.JavaName()), strings.Clone(f.Method.Name), strings.Clone(c.File.SourceFile), f.Line()})
	}
	e.Class = strings.Clone(e.Class)
	return e
}
