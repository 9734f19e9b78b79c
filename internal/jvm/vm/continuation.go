package vm

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// A continuation runs on its carrier's stack, in a call from Go. To yield, it moves
// the frames above that call into the heap, and ends the call. To go on, any thread
// makes such a call and puts them back. Go's and C's frames cannot be moved, so any
// further call from Go pins the continuation: that covers native methods and class
// initialisers.

// A mount is a continuation that a thread is running.
type mount struct {
	continuation Handle
	virtual      bool           // it is a virtual thread's
	base         unsafe.Pointer // its frames lie above

	// How many of each the thread has without it.
	upcalls, locks, frameLocks int
}

// A tenant is what the library keeps for the Java thread that a thread is running.
// Machine code reads and writes it.
type tenant struct {
	current object.Ref // a virtual thread, or else the thread's own object
	scoped  object.Ref // the cache of scoped values
	pins    uint32     // the critical sections that the innermost continuation is in
}

// The offsets of a thread's other words from [Stack.CurrentThread].
const (
	CarrierOffset      = int32(unsafe.Offsetof(Thread{}.object)) - int32(unsafe.Offsetof(Thread{}.tenant))
	ScopedValuesOffset = int32(unsafe.Offsetof(tenant{}.scoped))
	PinsOffset         = int32(unsafe.Offsetof(tenant{}.pins))
)

// CurrentThread returns the root that holds the result of Thread.currentThread.
func (s *Stack) CurrentThread() *object.Ref { return &s.Thread.current }

// Carried returns the virtual thread that a thread is running, or Null.
func (t *Thread) Carried(by *Thread) Handle {
	if by.current == by.object {
		return Null
	}
	return t.handle(by.current)
}

// The reasons why a continuation cannot yield, as the library numbers them.
const (
	notPinned        = 0
	pinnedByCritical = 2
	pinnedByNative   = 3
	pinnedByMonitor  = 4
)

// mountSlack is the part of a stack that a continuation leaves unused, so that its
// frames also fit a carrier that stands deeper.
const mountSlack = 8 << 10

// errYielded ends the call from Go in which a continuation runs, past all handlers.
var errYielded = errors.New("the continuation has yielded")

// continuations is what a VM knows of them.
type continuations struct {
	points resumePoints

	once          sync.Once
	enter         *class.Method
	chunk         *class.Class
	tail          uintptr // in a Continuation
	layout        chunkLayout
	wayOut        uintptr // see [Compiler.WayOut]
	monitorsMove  bool    // a virtual thread takes its monitors along, and unmounts to wait for one
	virtualFields virtualFields
}

func (c *continuations) init(vm *VM) {
	boot := vm.Classes.Boot
	continuation := boot.Find("jdk/internal/vm/Continuation")
	c.enter, c.tail = continuation.MethodNamed("enter"), continuation.LibraryField(library.ContinuationTail).Offset
	c.chunk = boot.Find("jdk/internal/vm/StackChunk")
	if c.layout = chunkLayoutOf(c.chunk); vm.compiler != nil {
		c.wayOut = vm.compiler.WayOut()
	}
	virtual := boot.Find("java/lang/VirtualThread") // which Continuation.run has asked for its scope
	if c.monitorsMove = virtual.LibraryField(library.VirtualNotified) != nil; c.monitorsMove {
		c.virtualFields = virtualFieldsOf(virtual)
	}
}

// RunContinuation is Continuation.enterSpecial: it starts or resumes one, and returns when that ends or yields.
func (t *Thread) RunContinuation(continuation Handle, resume, virtual bool) (err error) {
	s, c := &t.stack, &t.vm.continuations
	c.once.Do(func() { c.init(t.vm) })
	pins, limit, site := t.pins, s.Limit, s.Mutator.Site
	if t.pins = 0; len(t.mounts) == 0 {
		s.Limit = unsafe.Add(s.Limit, -mountSlack)
	}
	const parameters = 3 // of the native, which is the top frame
	t.mounts = append(t.mounts, mount{continuation, virtual, unsafe.Pointer(s.Register(parameters)), len(s.upcalls), len(s.Locks), len(s.frameLocks)})
	if resume {
		err = t.resume()
	} else {
		_, err = t.Call(c.enter.Latest(), continuation.Value(), Bool(false))
	}
	t.mounts = t.mounts[:len(t.mounts)-1]
	t.pins, s.Limit, s.Mutator.Site = pins, limit, site
	if err == errYielded {
		return nil
	}
	return err
}

func (t *Thread) innermost() *mount { return &t.mounts[len(t.mounts)-1] }

func (t *Thread) resume() error {
	s, c := &t.stack, t.chunkOf(t.innermost().continuation)
	if !t.makeRoom(c) {
		return t.stackOverflow()
	}
	waiter := t.vm.waits.waiterOf(c)
	if waiter != nil && !waiter.retry(t) {
		return errYielded
	}
	s.upcalls, s.Mutator.Site = append(s.upcalls, s.Position), uint64(*c.int(c.site))<<object.SiteShift
	t.thawLocks(c)
	t.thaw(c, firstThaw)
	var err error
	if waiter != nil {
		err = waiter.proceed(t)
	} else {
		s.Return(notPinned)
	}
	err = t.runThawed(err)
	s.Position, s.upcalls = s.upcalls[len(s.upcalls)-1], s.upcalls[:len(s.upcalls)-1]
	return err
}

// Yield is Continuation.doYield, which must be the top frame. It returns why the
// continuation is pinned, or else an error that the native must return.
func (t *Thread) Yield() (pinned int32, err error) {
	if len(t.mounts) == 0 {
		return 0, class.Errorf("IllegalStateException", "no continuation is running")
	}
	if pinned = t.pinnedSince(len(t.mounts) - 1); pinned != notPinned {
		return pinned, nil
	}
	if _, err := t.freeze(); err != nil {
		return 0, err
	}
	return 0, t.unmount()
}

// unmount follows a freeze.
func (t *Thread) unmount() error {
	s, m := &t.stack, t.innermost()
	s.Locks, s.frameLocks = s.Locks[:m.locks], s.frameLocks[:m.frameLocks]
	return errYielded
}

// pinnedSince returns why the mounts from the nth on cannot all yield.
func (t *Thread) pinnedSince(n int) int32 {
	s, m := &t.stack, &t.mounts[n]
	switch {
	case t.pins > 0:
		return pinnedByCritical
	case len(s.Locks) > m.locks && !t.vm.continuations.monitorsMove:
		return pinnedByMonitor
	case len(s.upcalls) > m.upcalls+len(t.mounts)-n:
		return pinnedByNative
	}
	return notPinned
}

// Pinned returns why the thread could not yield to a scope, or 0.
func (t *Thread) Pinned(scope Handle) int32 {
	for n := len(t.mounts) - 1; n >= 0; n-- {
		if n == 0 || t.Same(t.Field(t.mounts[n].continuation, library.ContinuationScope).Handle(), scope) {
			return t.pinnedSince(n)
		}
	}
	return notPinned
}

// Pin starts a section in which the running continuation does not yield.
func (t *Thread) Pin() { t.pins++ }

// Unpin ends one.
func (t *Thread) Unpin() error {
	if t.pins > 0 {
		t.pins--
	} else if len(t.mounts) > 0 {
		return class.Errorf("IllegalStateException", "Not pinned")
	}
	return nil
}
