package vm

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// Linking is a thread's means to verify and initialise classes, and to resolve
// what their constant pools name.
type Linking struct {
	t            *Thread
	nesting      int // of dynamic constants
	awaited      *class.Class
	initializing int // classes, whether or not their initializers have frames yet
}

// Awaited returns the class whose initialisation by another thread this one
// waits for, or nil. It is for use within [Thread.StopOthers].
func (ln *Linking) Awaited() *class.Class { return ln.awaited }

// classState is the VM's own part of a class or interface.
type classState struct {
	links    *links // of the current version; it and replaced change with the world stopped
	first    links  // lies here, as every call and frame of the class leads to it
	replaced []*links

	appended  bool                   // from -Xbootclasspath/a
	generated bool                   // the VM wrote its bytes
	constants int                    // how many its Class object holds; guarded by VM.constantsMu
	spare     []int                  // the places among those that dropped versions had; likewise
	outcast   atomic.Pointer[string] // why its claim to a nest host does not hold

	// Guarded by VM.initMu.
	initializer *Thread
	initialized chan struct{}     // made by the first thread that waits
	running     *class.Assumption // that the initializer has not ended, if code relies on that
	failure     int               // the constant that says why it failed, or -1
}

func (vm *VM) stateOf(c *class.Class) *classState { return vm.linkage.Get(c.ID) }

// Link checks a class and its supertypes, so that their code may run.
func (ln *Linking) Link(c *class.Class) error {
	if c.State.Load() != class.Loaded {
		return nil
	}
	if c.Super != nil {
		if err := ln.Link(c.Super); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := ln.Link(i); err != nil {
			return err
		}
	}
	// Threads may race to do these, with the same outcome. A class that fails stays unlinked, and fails again.
	if err := ln.verify(c.Current); err != nil {
		return err
	}
	if err := ln.constrainOverrides(c); err != nil {
		return err
	}
	c.State.CompareAndSwap(class.Loaded, class.Linked)
	return nil
}

// Initialize runs a class's static initializer once (JVMS 5.5). It returns at
// once, with the class not yet initialised, to the thread that is running it.
func (ln *Linking) Initialize(c *class.Class) error {
	t := ln.t
	if c.IsInitialized() {
		return nil
	}
	defer t.Release(t.Mark())
	t.Mirror(c) // keeps it loaded
	if err := ln.Link(c); err != nil {
		return err
	}
	if claimed, err := ln.claim(c); !claimed {
		return err
	}
	state, outcome, failure := ln.t.vm.stateOf(c), class.Initialized, -1
	ln.initializing++
	before := t.watch.stage
	err := ln.runInitializer(c)
	if ln.initializing--; err == nil && before != thrown && t.watch.stage == thrown {
		t.pressAgain()
	}
	if err != nil && t.Context().Err() != nil { // maybe no fault of the class's, so the next use tries again
		outcome = class.Linked
	} else if err != nil {
		outcome = class.Failed
		failure, err = ln.explainFailure(c, err)
	}
	if running := state.running; running != nil { // only this thread sets it
		err = cmp.Or(t.invalidate("initialised", func() []*class.Assumption { running.End(); return []*class.Assumption{running} }), err)
	}
	t.vm.initMu.Lock()
	defer t.vm.initMu.Unlock()
	state.initializer, state.running, state.failure = nil, nil, failure
	c.State.Store(outcome)
	if state.initialized != nil {
		close(state.initialized)
		state.initialized = nil
	}
	return err
}

// Initializing returns the assumption that this thread is still initialising a class, or nil if it is not;
// and the current Thread object.
func (l Leaf) Initializing(c *class.Class) (*class.Assumption, object.Ref) {
	state := l.t.vm.stateOf(c)
	l.t.vm.initMu.Lock()
	defer l.t.vm.initMu.Unlock()
	if state.initializer != l.t || l.t.current == object.Null {
		return nil, object.Null
	}
	state.running = cmp.Or(state.running, new(class.Assumption))
	return state.running, l.t.current
}

// claim waits for any other thread that is initialising c, and reports whether
// that is left to this one.
func (ln *Linking) claim(c *class.Class) (bool, error) {
	t := ln.t
	state := ln.t.vm.stateOf(c)
	t.vm.initMu.Lock()
	claimed := c.State.CompareAndSwap(class.Linked, class.Initializing)
	var busy chan struct{}
	if claimed {
		state.initializer = t
	} else if state.initializer != nil && state.initializer != t {
		if state.initialized == nil {
			state.initialized = make(chan struct{})
		}
		busy = state.initialized
	}
	t.vm.initMu.Unlock()
	if busy != nil {
		ln.awaited = c
		err := t.Await(busy)
		if ln.awaited = nil; err != nil {
			return false, err
		}
		return ln.claim(c) // it may have been cancelled
	}
	if c.State.Load() != class.Failed {
		return claimed, nil
	}
	cause := Null
	if state.failure >= 0 {
		cause = ln.ConstantAt(c, state.failure)
	}
	return false, t.withCause(class.Errorf("NoClassDefFoundError", "Could not initialize class %s", c.JavaName()), cause)
}

func (ln *Linking) runInitializer(c *class.Class) error {
	t := ln.t
	defer t.restoreSite(t.suspendSite())
	if err := ln.storeConstantFields(c); err != nil {
		return err
	}
	if !c.IsInterface() {
		if c.Super != nil {
			if err := ln.Initialize(c.Super); err != nil {
				return err
			}
		}
		if err := ln.initializeInterfaces(c); err != nil {
			return err
		}
	}
	m := c.DeclaredMethod("<clinit>", "()V")
	if m == nil || !m.IsStatic() {
		return nil
	}
	_, err := t.Call(m)
	return err
}

// initializeInterfaces initialises the superinterfaces that have default methods.
func (ln *Linking) initializeInterfaces(c *class.Class) error {
	for _, i := range c.Interfaces {
		if i.IsInitialized() && len(i.Interfaces) == 0 {
			continue
		}
		if err := ln.initializeInterfaces(i); err != nil {
			return err
		}
		if i.HasDefaults() {
			if err := ln.Initialize(i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ln *Linking) storeConstantFields(c *class.Class) error {
	t := ln.t
	for i := range c.Fields {
		f := &c.Fields[i]
		if f.Constant == 0 || !f.IsStatic() {
			continue
		}
		if f.Kind != class.Reference {
			t.Set(Null, f, Value(c.File.Pool.Bits(f.Constant)))
			continue
		}
		s, err := t.Intern(c.File.Pool.String(f.Constant))
		if err != nil {
			return err
		}
		t.Set(Null, f, s.Value())
	}
	return nil
}

// explainFailure returns what a failed initializer throws, and keeps a record
// of it as the cause for later attempts. The record holds no more than text and
// the stack trace, so that it keeps none of the program's objects alive.
func (ln *Linking) explainFailure(c *class.Class, thrown error) (failure int, _ error) {
	t := ln.t
	throwable, err := t.Catch(thrown)
	if err != nil {
		return -1, err
	}
	const wrapper = "java/lang/ExceptionInInitializerError"
	name := t.GoString(t.Field(t.Object(t), library.ThreadName).Handle())
	record, err := t.Catch(&Exception{Class: wrapper, Message: fmt.Sprintf("Exception %s [in thread \"%s\"]", t.Describe(throwable), name)})
	if err != nil {
		return -1, err
	}
	failure = -1
	if t.ClassOf(record).Name == wrapper {
		k := &t.vm.known
		t.Set(record, k.throwableBacktrace, t.Get(throwable, k.throwableBacktrace))
		t.Set(record, k.throwableDepth, t.Get(throwable, k.throwableDepth))
		if failure, err = ln.addConstantFor(c, nil, record); err != nil {
			if failure, err = -1, t.ignoreException(err); err != nil { // the record matters less than what was thrown
				return -1, err
			}
		}
	}
	if t.ClassOf(throwable).Extends("java/lang/Error") {
		return failure, t.Throw(throwable)
	}
	return failure, t.ThrowNew(wrapper, "(Ljava/lang/Throwable;)V", throwable.Value())
}
