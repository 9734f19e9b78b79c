package vm

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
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

// NullPointer returns the error that throws a NullPointerException.
func NullPointer() error { return &Exception{Class: "java/lang/NullPointerException"} }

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
	var e *Exception
	if errors.As(err, &e) {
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

// Unwind throws err at the stack's position. It returns nil with the position
// at a handler, or an error once the frames since the last call from Go are gone.
func (s *Stack) Unwind(err error) error {
	t := s.Thread
	defer t.Release(t.Mark())
	throwable, err := t.Catch(err)
	for s.PC != t.vm.stubs.upcall {
		if err == nil && s.Machine != 0 && t.vm.compiler.SafepointAt(s.Machine).Unwinds {
			if failure := t.vm.compiler.Deoptimize(s); failure != nil {
				throwable, err = t.Catch(failure)
				continue
			}
			s.Calling = true
		}
		f := s.Top()
		if f.code != nil && err == nil {
			var found bool
			if found, throwable, err = s.findHandler(f, throwable); found {
				return nil
			}
		}
		if f.code != nil {
			s.leaveAbruptly(f, err != nil)
		}
		s.Position = t.vm.Caller(s.Position)
	}
	if err != nil {
		return err
	}
	return t.Throw(throwable)
}

func (s *Stack) leaveAbruptly(f Frame, halting bool) {
	if f.code.SetsSites {
		if !halting {
			s.Leaving()
		}
		s.Mutator.Site = uint64(*s.Register(f.code.SavedSite))
	}
	if f.Method.Flags.Has(classfile.Synchronized) && f.index >= f.code.Locked {
		s.Thread.Monitors.unlock(object.Ref(*s.Register(f.code.Lock)))
	}
}

// findHandler also returns what is thrown now: if a handler's class cannot be
// resolved, that error takes over.
func (s *Stack) findHandler(f Frame, throwable Handle) (found bool, _ Handle, err error) {
	t := s.Thread
	for _, h := range f.Method.Code.Handlers {
		if f.BCI < int(h.Start) || f.BCI >= int(h.End) || f.index < f.code.Locked {
			continue
		}
		if h.CatchType != 0 {
			caught, err := t.Linking.ResolveClass(f.Method.Class, h.CatchType)
			if err != nil {
				if throwable, err = t.Catch(err); err != nil {
					return false, Null, err
				}
				continue
			}
			if !t.IsInstance(throwable, caught) {
				continue
			}
		}
		if err := s.Poll(); err != nil {
			return false, Null, err
		}
		s.PC, s.Calling = f.code.Handler(f.index, int(h.Start), int(h.End), int(h.Target)), false
		*s.Register(s.PC.A) = Value(t.ref(throwable))
		return true, throwable, nil
	}
	return false, throwable, nil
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

// The messages of the OutOfMemoryErrors that the VM throws.
const (
	heapSpace = "Java heap space"
	arraySize = "Requested array size exceeds VM limit"
)

// tracedErrors is how many OutOfMemoryErrors get a stack trace, as on HotSpot.
const tracedErrors = 2

// preallocated holds the OutOfMemoryErrors, made while there is still room.
type preallocated struct {
	shared   map[string]*world.Global // by message, without a stack trace
	traced   [tracedErrors]*world.Global
	taken    atomic.Int64
	reported atomic.Bool
}

func (t *Thread) preallocateErrors() error {
	c, err := t.Loading.InitializedClass("java/lang/OutOfMemoryError")
	if err != nil {
		return err
	}
	p, shared := &t.vm.errors, map[string]*world.Global{}
	for _, message := range []string{heapSpace, arraySize, "Metaspace", "Compressed class space"} {
		e, err := t.New(c)
		if err != nil {
			return err
		}
		text, err := t.NewString(message)
		if err != nil {
			return err
		}
		t.SetField(e, library.ThrowableMessage, text.Value())
		shared[message] = t.NewGlobal(e, "preallocated OutOfMemoryError")
	}
	for i := range p.traced {
		e, err := t.New(c)
		if err != nil {
			return err
		}
		backtrace, err := t.Walker.newBacktrace(preallocatedDepth, preallocatedDepth)
		if err != nil {
			return err
		}
		t.SetField(e, library.ThrowableBacktrace, backtrace.Value())
		p.traced[i] = t.NewGlobal(e, "preallocated OutOfMemoryError")
	}
	p.shared = shared
	return nil
}

func (t *Thread) outOfMemory(message string) error {
	p, cfg := &t.vm.errors, &t.vm.config
	if p.shared == nil {
		return fmt.Errorf("java.lang.OutOfMemoryError: %s", message)
	}
	t.showOutOfMemory(message)
	if t.firstOutOfMemory(message) && (cfg.OutOfMemory.Crash || cfg.OutOfMemory.Exit) {
		if cfg.OutOfMemory.Crash {
			_, _ = fmt.Fprintf(cfg.Streams.Stdout, "Aborting due to java.lang.OutOfMemoryError: %s\n", message)
			t.vm.halt(0, t.fault("OutOfMemory encountered: "+message))
			return ErrHalted
		}
		_, _ = fmt.Fprintf(cfg.Streams.Stdout, "Terminating due to java.lang.OutOfMemoryError: %s\n", message)
		return t.Halt(3)
	}
	e := t.Local(p.shared[message])
	if n := p.taken.Add(1); n <= tracedErrors {
		traced := t.Local(p.traced[n-1])
		p.traced[n-1].Release()
		t.SetField(traced, library.ThrowableMessage, t.Field(e, library.ThrowableMessage))
		t.Walker.writeBacktrace(traced, t.Field(traced, library.ThrowableBacktrace).Handle(), t.Walker.visibleFrames(nil, preallocatedDepth))
		e = traced
	}
	return t.Throw(e)
}

// firstOutOfMemory tells the dumper of the first error. That is decided with the
// world stopped, so that a thread with a later one cannot end the program first.
func (t *Thread) firstOutOfMemory(message string) (first bool) {
	if p := &t.vm.errors; !p.reported.Load() {
		t.StopOthers(func() {
			if first = !p.reported.Swap(true); first && t.vm.config.Hooks.Dumper != nil {
				t.vm.config.Hooks.Dumper.OutOfMemory(t, message)
			}
		})
	}
	return first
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
