//go:build linux || (windows && amd64)

package jni

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// An env ties a Java thread to one of the system's. C knows it as a JNIEnv: the address
// of three words, the table of functions, the env's number and its bridge's.
type env struct {
	bridge  *bridge
	address uint64
	thread  atomic.Uint64 // the system's; 0 while the env is spare
	attachment
	tie
}

// A tie is the part of an env that starts afresh with each Java thread.
type tie struct {
	t     *vm.Thread
	name  string // as it was then, for a report that cannot read the heap
	outer *env   // of the same thread of the system, whose host has entered the VM again

	frame    cabi.Frame
	words    []uint64 // the arguments that go on the stack
	function uint64   // that Java has called
	errno    *int32

	stack, stackLimit uint64 // where C stood at its last call back, and how low it may go
	unwinding         error  // that Java cannot catch, such as a halt; C sees it as an exception
	held              []*heldArray
	leaving           bool // it is detaching, and runs its last Java
}

// envOf returns the running thread's env, which it makes at the first call of C.
func envOf(t *vm.Thread) (*env, error) {
	if e, ok := t.Tie.(*env); ok {
		return e, nil
	}
	b, err := bridgeOf(t.VM())
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	e, err := b.tieTo(t, false)
	if err != nil {
		runtime.UnlockOSThread()
	}
	return e, err
}

func (b *bridge) tieTo(t *vm.Thread, attached bool) (*env, error) {
	e, err := b.spareEnv()
	if err != nil {
		return nil, err
	}
	e.tie = tie{t: t, outer: b.current()}
	if object := t.Object(t); object != vm.Null {
		e.name = t.GoString(t.Field(object, library.ThreadName).Handle())
	}
	e.calls.Store(1)
	e.attached.Store(attached)
	e.thread.Store(cabi.Thread())
	b.byThread.Store(cabi.Thread(), e)
	t.Tie = e
	return e, nil
}

func (b *bridge) spareEnv() (*env, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if last := len(b.spare) - 1; last >= 0 {
		e := b.spare[last]
		b.spare = b.spare[:last]
		return e, nil
	}
	envs := *b.envs.Load()
	address, err := newWords(process.functions, uint64(len(envs)), b.number)
	if err != nil {
		return nil, err
	}
	e := &env{bridge: b, address: address}
	b.envs.Store(new(append(envs, e))) // readers keep to their own length
	return e, nil
}

// Untie implements [vm.Tie].
func (e *env) Untie(ending bool) {
	b := e.bridge
	for len(e.held) > 0 {
		e.drop(e.held[0])
	}
	if thread := e.thread.Swap(0); e.outer != nil {
		b.byThread.Store(thread, e.outer)
	} else {
		b.byThread.Delete(thread)
	}
	switch {
	case e.attached.Swap(false):
	case ending: // the system's thread ends with the goroutine, and C's thread-locals with that
		cabi.PrepareExit()
	default:
		runtime.UnlockOSThread()
	}
	if !b.vm.Halted() {
		e.tie = tie{}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.spare = append(b.spare, e)
	}
}

// current returns the env of the calling thread of the system, or nil.
func (b *bridge) current() *env { return b.envOn(cabi.Thread()) }

func (b *bridge) envOn(thread uint64) *env {
	found, _ := b.byThread.Load(thread)
	e, _ := found.(*env)
	return e
}

// envAt is current, by a quicker way. Some libraries keep another thread's JNIEnv.
func (b *bridge) envAt(address uint64) *env {
	if envs, n := *b.envs.Load(), cabi.At[[2]uint64](address)[1]; n < uint64(len(envs)) && envs[n].thread.Load() == cabi.Thread() {
		return envs[n]
	}
	return b.current()
}

// A call is what one call of C has set aside.
type call struct {
	scope    vm.RefScope
	pending  vm.Handle // of a caller in C that went on regardless
	function uint64
}

// begin starts a call of C for a method, or for none. Unless it fails, end must follow.
func (e *env) begin(m *class.Method, function uint64) (call, error) {
	if e.stack != 0 && e.stack < e.lowestStack() {
		return call{}, class.Errorf("StackOverflowError", "")
	}
	refs := &e.t.Refs
	c := call{refs.Open(m), refs.Pending(), e.function}
	refs.SetPending(vm.Null)
	e.function, e.frame.Target, e.frame.Words = function, function, 0
	return c, nil
}

// lowestStack leaves C some room below the last call that is let through.
func (e *env) lowestStack() uint64 {
	const room = 96 << 10
	if e.stackLimit == 0 {
		low, size := cabi.StackBounds()
		if e.stackLimit = 1; e.stack-low < size { // it may be on a stack of its own making
			e.stackLimit = low + min(room, size/4)
		}
	}
	return e.stackLimit
}

// run calls the frame's target.
func (e *env) run() { e.t.Blocking(e.frame.Call) }

// end returns what the call throws.
func (e *env) end(c call) error {
	refs := &e.t.Refs
	if len(e.held) > 0 {
		e.dropCommitted()
	}
	err := refs.ThrowPending()
	refs.SetPending(c.pending)
	refs.Close(c.scope)
	if e.function = c.function; e.unwinding != nil {
		err, e.unwinding = e.unwinding, nil
	}
	return err
}

// within runs work, which may call C that calls back, as a call of a method.
func (e *env) within(m *class.Method, function uint64, work func()) error {
	c, err := e.begin(m, function)
	if err != nil {
		return err
	}
	e.t.Blocking(work)
	return e.end(c)
}

// stackWords makes room for so many arguments on the stack.
func (e *env) stackWords(n int) []uint64 {
	if n > 0 {
		e.words = slices.Grow(e.words[:0], n)[:n]
		e.frame.Stack, e.frame.Words = uint64(uintptr(unsafe.Pointer(&e.words[0]))), uint64(n)
	}
	return e.words[:n]
}

// enter runs work for C, in the running state, and leaves what that throws pending.
func (e *env) enter(f *cabi.Frame, what string, work func() error) {
	if e.attached.Load() {
		if !e.leaving {
			if !e.admit() {
				return
			}
			defer e.dismiss()
		}
		debug.SetPanicOnFault(true) // the goroutine is on loan, and another each time
	}
	e.stopAtHalt()
	t, stack, depth, returned := e.t, e.stack, e.t.Depth(), false
	defer func() {
		if e.stack = stack; !returned {
			e.failed(what, recover(), t.Depth() > depth)
		}
		e.stopAtHalt()
	}()
	e.stack = f.Stack
	t.Running(func() {
		if err := work(); err != nil {
			e.throw(err)
		}
	})
	returned = true
}

// stopAtHalt keeps C from seeing a halt, as in System.exit, if the process is about to end.
func (e *env) stopAtHalt() {
	if e.bridge.ownsProcess && e.bridge.vm.Halted() {
		select {}
	}
}

func (e *env) throw(err error) {
	throwable, err := e.t.Catch(err)
	if err != nil {
		e.unwinding = err
	}
	e.t.Refs.SetPending(throwable)
}

// A function is one of JNI's. Its arguments start at Int[1]. With an error, the result counts too.
type function struct {
	name string
	run  func(e *env, f *cabi.Frame) (uint64, error)
}

func (fn function) handler() func(*cabi.Frame) {
	return func(f *cabi.Frame) {
		b := process.numbered(cabi.At[[3]uint64](f.Int[0])[2])
		if b == nil {
			return
		}
		e := b.envAt(f.Int[0])
		if e == nil {
			if !b.vm.Halted() {
				cabi.Abort("FATAL ERROR in native method: " + fn.name + ": the thread is not attached to the VM\n")
			}
			return
		}
		e.enter(f, fn.name, func() (err error) {
			f.Out[0], err = fn.run(e, f)
			f.OutFloat[0] = f.Out[0]
			return err
		})
	}
}

// object returns what C means by a reference.
func (e *env) object(word uint64) vm.Handle {
	h, ok := e.t.Refs.Get(vm.NativeRef(word))
	if !ok && vm.NativeRef(word).Kind() == vm.LocalRef {
		misuse("a local reference is used after its native method has returned, or on another thread")
	} else if !ok {
		misuse("%#x is not a reference", word)
	}
	return h
}

// needed is object for an argument that may not be null.
func (e *env) needed(word uint64, what string) vm.Handle {
	h := e.object(word)
	if h == vm.Null && word != 0 {
		misuse("the reference to the %s has been deleted or cleared", what)
	} else if h == vm.Null {
		misuse("the %s is null", what)
	}
	return h
}

// instance is needed for an object of a class of the JDK.
func (e *env) instance(word uint64, what, className string) vm.Handle {
	h := e.needed(word, what)
	if c := e.t.ClassOf(h); !c.Extends(className) {
		misuse("the %s is a %s", what, c.TypeName())
	}
	return h
}

func (e *env) class(word uint64) *class.Class {
	return e.t.FromMirror(e.instance(word, "class", "java/lang/Class"))
}

func (e *env) local(h vm.Handle) uint64 { return uint64(e.t.Refs.New(vm.LocalRef, h)) }

// made is local for the result of something that may fail.
func (e *env) made(h vm.Handle, err error) (uint64, error) {
	if err != nil {
		return 0, err
	}
	return e.local(h), nil
}

func (e *env) mirror(c *class.Class, err error) (uint64, error) {
	if c == nil || err != nil {
		return 0, err
	}
	return e.local(e.t.Mirror(c)), nil
}

// toC returns a value as a register or a jvalue holds it.
func (e *env) toC(k class.Kind, v vm.Value) uint64 {
	if k == class.Reference {
		return e.local(v.Handle())
	}
	return uint64(v.Narrow(k))
}

// fromC is its inverse. C leaves the bits above a narrow value undefined.
func (e *env) fromC(k class.Kind, word uint64) vm.Value {
	if k == class.Reference {
		return e.object(word).Value()
	}
	return primitive(k, word)
}

func primitive(k class.Kind, word uint64) vm.Value {
	if k == class.Boolean {
		return vm.Bool(uint8(word) != 0)
	}
	return vm.Value(word).Narrow(k)
}

func isFloat(k class.Kind) bool { return k == class.Float || k == class.Double }

// result returns the register in which C has returned a kind.
func result(f *cabi.Frame, k class.Kind) uint64 {
	if isFloat(k) {
		return f.OutFloat[0]
	}
	return f.Out[0]
}
