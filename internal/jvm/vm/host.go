package vm

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// A Go program that embeds a VM is its host. Each of the host's calls borrows a
// Java thread and drives it on the caller's goroutine. Between calls the thread
// lies in a pool, blocked and without frames.

// spareThreads is how many threads the pool keeps.
const spareThreads = 16

type threadPool struct {
	last  atomic.Pointer[Thread] // one more, which a single caller gets without the lock
	mu    sync.Mutex
	spare []*Thread // not added to once the VM has halted
}

// A Cause ties a throwable to a Go error. It knows the throwable by its identity
// hash, since a root would keep it alive.
type Cause struct {
	Throwable int32
	Err       error
}

// Boot brings the class library up, for a host that will use [VM.Enter].
func (vm *VM) Boot() error {
	t, err := vm.newThread(0, true)
	if err != nil {
		return err
	}
	return t.serve(context.Background(), func(t *Thread) error {
		err := t.boot()
		if err != nil {
			vm.halt(0, err)
		}
		t.adopted = err == nil
		return err
	})
}

// Enter runs work as a Java thread, on the calling goroutine. The handles that
// it makes end with it. When ctx ends, Java is stopped as cancel.go describes.
func (vm *VM) Enter(ctx context.Context, work func(*Thread) error) error {
	t, err := vm.borrow()
	if err != nil {
		return err
	}
	return t.serve(ctx, work)
}

// Lend returns a blocked thread for calls of [Thread.Reenter], which share the
// context's budget. It must be given to [Thread.Return].
func (vm *VM) Lend(ctx context.Context) (*Thread, error) {
	t, err := vm.borrow()
	if err != nil {
		return nil, err
	}
	if !t.adopted {
		if err := t.Reenter(context.Background(), (*Thread).adoptForHost); err != nil {
			t.Return()
			return nil, err
		}
	}
	t.watch.ctx = ctx
	return t, nil
}

// Return ends [VM.Lend].
func (t *Thread) Return() {
	t.stack.Mutator.Unblock()
	if t.watch.ctx != nil {
		t.watch.suspectIfEnded() // then the calls that would have cleaned up were refused
	}
	t.endCall()
}

// Sublet is [VM.Lend] for a thread that is lent already, or within [Thread.Blocking].
func (t *Thread) Sublet(ctx context.Context) (end func()) {
	outer := t.beginWatch(ctx)
	return func() {
		t.watch.suspectIfEnded()
		t.endWatch(outer)
	}
}

// Reenter is [VM.Enter] on a thread that is lent, or within [Thread.Blocking].
func (t *Thread) Reenter(ctx context.Context, work func(*Thread) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	t.stack.Mutator.Unblock()
	defer t.stack.Mutator.Block()
	defer t.retie(t.Tie, t.meter.isTied())
	t.Tie = nil
	defer t.rest()
	defer t.Release(t.Mark())
	defer func() {
		if cause := recover(); cause != nil { // the VM's own fault, which the native must not take for its own
			t.vm.halt(0, t.fault(cause))
			err = ErrHalted
		}
	}()
	if t.vm.halted.Load() {
		return ErrHalted
	}
	return t.watching(ctx, work)
}

// retie undoes the ties to a thread of the system that a call has made, since the next may come from another goroutine.
func (t *Thread) retie(earlier Tie, metered bool) {
	if !metered {
		t.meter.untie()
	}
	if t.Tie != nil {
		t.Tie.Untie(false)
	}
	t.Tie = earlier
}

func (vm *VM) borrow() (*Thread, error) {
	p := &vm.pool
	if !vm.halted.Load() {
		if t := p.last.Swap(nil); t != nil {
			return t, nil
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if vm.halted.Load() {
		return nil, ErrHalted
	}
	last := len(p.spare) - 1
	if last < 0 {
		return vm.newThread(0, true) // under the lock, so that Close cannot miss it
	}
	t := p.spare[last]
	p.spare = p.spare[:last]
	return t, nil
}

func (vm *VM) giveBack(t *Thread) (kept bool) {
	p := &vm.pool
	t.rest()
	t.stack.Mutator.Block()
	if p.last.CompareAndSwap(nil, t) {
		// Close may have looked there already. Whoever takes the thread out retires it.
		kept = !vm.halted.Load() || !p.last.CompareAndSwap(t, nil)
	} else {
		p.mu.Lock()
		if kept = !vm.halted.Load() && len(p.spare) < spareThreads; kept {
			p.spare = append(p.spare, t)
		}
		p.mu.Unlock()
	}
	if !kept {
		t.stack.Mutator.Unblock()
	}
	return kept
}

// serve is [Thread.drive] for one call of the host's.
func (t *Thread) serve(ctx context.Context, work func(*Thread) error) (err error) {
	panicOnFault, returned := debug.SetPanicOnFault(true), false
	defer func() {
		if debug.SetPanicOnFault(panicOnFault); !returned {
			t.crash(recover())
			err = ErrHalted
		}
	}()
	t.stack.Mutator.Unblock()
	if !t.adopted && t.vm.threads.booted.Load() {
		err = t.adoptForHost()
	}
	if err == nil {
		t.watch.ctx, t.watch.alarm = ctx, ctx.Done()
		if err = work(t); err != nil {
			t.watch.suspectIfEnded()
		}
	}
	t.endCall()
	returned = true
	return err
}

// endCall gives the thread back, unless it was cancelled: its thread-locals may be half changed.
func (t *Thread) endCall() {
	t.Release(1)
	t.untie(false)
	if t.watch.account.enrolled != nil {
		t.vm.config.Calls.Governor.discharge(t)
	}
	worst := max(t.watch.stage, t.watch.worst)
	if t.watch = (watch{}); worst == thrown {
		t.auditLocks()
	}
	if !t.adopted || worst != calm || len(t.stack.Locks) > 0 || !t.vm.giveBack(t) {
		t.dismiss()
	}
}

// adoptForHost makes the thread look like the one that runs a main method.
func (t *Thread) adoptForHost() error {
	var loader Value
	err := t.adopt(fmt.Sprint("Go-", t.ID), t.vm.threads.groups.main)
	if err == nil {
		loader, err = t.CallLibrary("java/lang/ClassLoader", "getSystemClassLoader")
	}
	if err != nil {
		throwable, err := t.Catch(err)
		if err != nil {
			return err
		}
		return &Exception{Class: t.ClassOf(throwable).Name, Message: t.GoString(t.Field(throwable, library.ThrowableMessage).Handle())}
	}
	t.SetField(t.Object(t), library.ThreadContextLoader, loader)
	t.adopted = true
	return nil
}

func (t *Thread) dismiss() {
	if t.adopted && !t.vm.halted.Load() {
		_ = t.exit(nil) // it fails only if the VM halts
	}
	t.retire()
}

// SystemLoader returns the loader of the class path.
func (t *Thread) SystemLoader() (*class.Loader, error) {
	loader, err := t.CallLibrary("java/lang/ClassLoader", "getSystemClassLoader")
	if err != nil {
		return nil, err
	}
	return t.Loading.LoaderOf(loader.Handle()), nil
}

// RunMain is [VM.RunMain] on a host's thread. What main throws is not printed,
// but given to uncaught. It returns once the VM has halted.
func (t *Thread) RunMain(m Main, uncaught func(throwable Handle)) error {
	l, status := &t.vm.threads, 0
	l.mu.Lock()
	select {
	case <-l.idle: // of threads that earlier calls started
	default:
	}
	t.Daemon = false
	l.nonDaemon++
	l.mu.Unlock()
	if err := t.CallMain(m); err != nil {
		throwable, err := t.Catch(err)
		if err != nil {
			return err
		}
		status = 1
		uncaught(throwable)
	}
	if err := t.exit(nil); err != nil {
		return err
	}
	return t.shutDown(status)
}

// ErrStopped is the outcome of a VM that its host has stopped.
var ErrStopped = errors.New("the virtual machine is closed")

// Stop halts the VM from outside, without running shutdown hooks.
func (vm *VM) Stop() {
	if vm.config.Hooks.Observer != nil && vm.Booted() { // which takes its last look from a thread
		if t, err := vm.borrow(); err == nil {
			_ = t.Reenter(context.Background(), func(t *Thread) error { return t.abandon(ErrStopped) }) // that is ErrHalted
			t.retire()
		}
	}
	vm.halt(0, ErrStopped)
}

// Outcome waits for the VM to halt, and returns its exit status or why it has none.
func (vm *VM) Outcome() (status int, failure error) {
	<-vm.done
	return vm.status, vm.failure
}

// An Unmapper is a [State] with memory that threads use until their end, and the system until
// the other states are closed. So it is given back only by [VM.Close], after those.
type Unmapper interface{ Unmap() error }

// Close stops the VM, waits until every thread has unwound, and gives back all
// that the VM holds. It must be called once, and not by one of the VM's threads.
func (vm *VM) Close() (err error) {
	vm.Stop()
	vm.pool.mu.Lock()
	spare := vm.pool.spare
	vm.pool.spare = nil
	vm.pool.mu.Unlock()
	if t := vm.pool.last.Swap(nil); t != nil {
		spare = append(spare, t)
	}
	for _, t := range spare {
		t.retire()
	}
	if !vm.threads.booted.Load() {
		for _, start := range vm.threads.held {
			start() // each ends at once
		}
	}
	vm.threads.alive.Wait()
	vm.closeStates()
	for _, state := range vm.states.Range {
		if u, ok := state.(Unmapper); ok {
			err = errors.Join(err, u.Unmap())
		}
	}
	if vm.Heap != nil { // first, since a background marker may still be at work
		err = errors.Join(err, vm.Heap.Close())
	}
	if vm.compiler != nil {
		err = errors.Join(err, vm.compiler.Close())
	}
	if vm.Classes != nil {
		err = errors.Join(err, vm.Classes.Space.Close())
	}
	return errors.Join(err, vm.Image.Close())
}

// admitThread counts a thread that Java starts after boot against the limit.
func (vm *VM) admitThread() (ended func(), _ error) {
	l, limit := &vm.threads, int64(vm.config.Threads.Max)
	if limit == 0 || !l.booted.Load() {
		return func() {}, nil
	}
	ended = func() { l.started.Add(-1) }
	if l.started.Add(1) > limit {
		ended()
		return nil, class.Errorf("OutOfMemoryError", "unable to create native thread: the limit of %d threads is reached", limit)
	}
	return ended, nil
}
