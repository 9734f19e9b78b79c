package vm

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Thread is a Java thread. Its methods are for the goroutine that drives it,
// in the running state, unless they say otherwise.
type Thread struct {
	ID     int64 // the VM's own number for it, which Thread.eetop holds
	Daemon bool

	Loading  Loading
	Linking  Linking
	Monitors Monitors
	Walker   Walker
	Refs     NativeRefs
	Tie      Tie // nil until it calls C

	// Cause is the Go error behind the exception that the host's code last threw here.
	Cause Cause

	vm     *VM
	stack  Stack
	memory *mem.Region

	// Roots, besides the frames and the locks.
	object    object.Ref
	handles   []object.Ref
	exception object.Ref
	stopWith  object.Ref // what Thread.stop has told it to throw

	tenant
	freezer
	mounts []mount // outermost first

	resumed atomic.Pointer[chan struct{}] // set while it is suspended

	wake    chan struct{} // any reason to look again at what it waits for
	permit  atomic.Bool   // of park and unpark
	settled chan struct{} // closed when it first waits, if its starter wants to know
	clock   waitClock
	share   share
	meter   meter

	watch   watch // of the host's call
	adopted bool  // it serves the host, and has its java.lang.Thread
}

const (
	defaultStackSize = 1 << 20
	minStackSize     = 136 << 10
	// memoryPerThread bounds the number of threads, so that a program that never
	// stops making them gets an error before the system runs out of memory.
	memoryPerThread = 64 << 10
)

type threadList struct {
	booted atomic.Bool
	held   []func() // threads started during boot; only the main thread uses it
	groups struct{ system, main *world.Global }
	idle   chan struct{} // signalled when the last non-daemon thread ends
	ready  chan struct{} // closed when the class library is up
	memory uint64        // the machine's, or the container's

	alive   sync.WaitGroup // until each has given back its memory
	started atomic.Int64   // the live ones that count towards ThreadConfig.Max

	mu        sync.Mutex
	all       []*Thread // by ID
	lastID    int64
	nonDaemon int
	peak      int
}

func (l *threadList) init() {
	l.idle, l.ready, l.memory = make(chan struct{}, 1), make(chan struct{}), mem.Physical()
}

func (l *threadList) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.all)
}

// VM returns the thread's VM.
func (t *Thread) VM() *VM { return t.vm }

// Object returns the java.lang.Thread of a thread, which may be another one.
func (t *Thread) Object(of *Thread) Handle { return t.handle(of.object) }

// AllocatedBytes returns what the thread has allocated. Any thread may ask.
func (t *Thread) AllocatedBytes() uint64 { return t.stack.Mutator.AllocatedBytes() }

// Threads returns the live threads, oldest first.
func (vm *VM) Threads() []*Thread {
	vm.threads.mu.Lock()
	defer vm.threads.mu.Unlock()
	return slices.Clone(vm.threads.all)
}

// ThreadCounts returns how many threads were ever started, and the most that
// were alive at once; with reset, the peak then starts again.
func (vm *VM) ThreadCounts(reset bool) (started int64, peak int) {
	l := &vm.threads
	l.mu.Lock()
	defer l.mu.Unlock()
	if peak = l.peak; reset {
		l.peak = len(l.all)
	}
	return l.lastID, peak
}

func (l *threadList) index(id int64) (int, bool) {
	return slices.BinarySearchFunc(l.all, id, func(t *Thread, id int64) int { return cmp.Compare(t.ID, id) })
}

// ThreadOf returns the thread behind a java.lang.Thread, or nil if it is not alive.
func (t *Thread) ThreadOf(object Handle) *Thread {
	id, l := t.Get(object, t.vm.known.threadID).Long(), &t.vm.threads
	l.mu.Lock()
	defer l.mu.Unlock()
	if i, ok := l.index(id); ok {
		return l.all[i]
	}
	return nil
}

// StopOthers runs f while every other thread is at a safepoint. f must not
// allocate, block or call Java.
func (t *Thread) StopOthers(f func()) { t.stack.Mutator.Stopped(f) }

// newThread returns a thread in the blocked state. The caller must not be running.
func (vm *VM) newThread(stackSize uint64, daemon bool) (*Thread, error) {
	l := &vm.threads
	size := uintptr(max(cmp.Or(stackSize, vm.config.Threads.StackSize, defaultStackSize), minStackSize))
	if uint64(size) > max(l.memory, vm.config.Threads.StackSize) || uint64(l.count()) >= l.memory/memoryPerThread {
		return nil, threadRefused()
	}
	return vm.addThread(size, daemon)
}

const threadRefusal = "unable to create native thread: possibly out of memory or process/resource limits reached"

func threadRefused() error { return class.Errorf("OutOfMemoryError", threadRefusal) }

// addThread is newThread without the limits.
func (vm *VM) addThread(size uintptr, daemon bool) (*Thread, error) {
	l := &vm.threads
	memory, err := mem.Map(size + SavedRegisterBytes)
	if limit, ok := errors.AsType[*mem.LimitError](err); ok {
		return nil, class.Errorf("OutOfMemoryError", "%s: %v", threadRefusal, limit)
	} else if err != nil {
		return nil, threadRefused()
	}
	t := &Thread{Daemon: daemon, vm: vm, memory: memory, handles: make([]object.Ref, 1, 16), wake: make(chan struct{}, 1)}
	t.Loading.t, t.Linking.t, t.Monitors.t, t.Walker.t, t.Refs.t = t, t, t, t, t
	t.share.turns = State[turns](vm)
	t.stack = Stack{
		Limit: unsafe.Add(memory.Base(), size), Countdown: pollInterval, Locks: make([]Lock, 0, 8),
		Mutator: vm.Heap.Attach(), Thread: t, base: memory.Base(), space: vm.Classes.Space.Base(),
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.alive.Add(1)
	l.lastID++
	t.ID, l.all = l.lastID, append(l.all, t)
	l.peak = max(l.peak, len(l.all))
	if !daemon {
		l.nonDaemon++
	}
	return t, nil
}

// drive runs work as the thread's whole life, on the calling goroutine. A Go
// panic, or an error that is not Java's, halts the VM.
func (t *Thread) drive(work func() error) {
	debug.SetPanicOnFault(true)
	returned := false
	defer func() {
		if !returned {
			t.crash(recover())
		}
	}()
	t.stack.Mutator.Unblock()
	t.meter.startPiece(t.vm.uptime())
	if !t.vm.halted.Load() {
		if err := work(); err != nil && !errors.Is(err, ErrHalted) {
			t.vm.halt(0, err)
		}
	}
	returned = true
	t.retire()
}

// crash halts the VM after a panic, or with no cause after [runtime.Goexit].
func (t *Thread) crash(cause any) {
	if cause == nil {
		cause = "a thread's goroutine has exited"
	}
	t.vm.halt(0, t.fault(cause))
	t.retire()
}

// retire removes the thread, whether it is running or blocked.
func (t *Thread) retire() {
	t.rest()
	t.stack.Mutator.Unblock()
	t.untie(true)
	l := &t.vm.threads
	l.mu.Lock()
	i, _ := l.index(t.ID)
	l.all = slices.Delete(l.all, i, i+1)
	l.mu.Unlock()
	t.stack.Mutator.Detach()
	_ = t.memory.Close() // unmapping what we mapped cannot fail
	t.settle()
	if !t.Daemon {
		l.nonDaemonEnded()
	}
	l.alive.Done()
}

func (l *threadList) nonDaemonEnded() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nonDaemon--; l.nonDaemon == 0 {
		signal(l.idle)
	}
}

// launch gives a new thread its goroutine. During boot that waits until the
// main thread is ready, so that the heap's first contents repeat from run to run.
func (t *Thread) launch(child *Thread, work func() error) {
	l := &t.vm.threads
	if l.booted.Load() {
		go child.drive(work)
		return
	}
	settled := make(chan struct{})
	child.settled = settled
	l.held = append(l.held, func() {
		go child.drive(work)
		select {
		case <-settled:
		case <-t.vm.done:
		}
	})
}

// finishBoot runs each thread that was held back, until it first waits.
func (t *Thread) finishBoot() {
	if l := &t.vm.threads; l.booted.CompareAndSwap(false, true) {
		t.Blocking(func() {
			for _, start := range l.held {
				start()
			}
		})
		l.held = nil
	}
}

// startsCommonCleaner reports whether a new thread is the library's cleaner. That starts at the first use of a file, in nearly
// every program. Were it left to race, the first collection might or might not find its frames.
func (t *Thread) startsCommonCleaner(thread Handle) bool {
	if t.ClassOf(thread).Name != "jdk/internal/misc/InnocuousThread" {
		return false
	}
	for f := range t.Walker.Frames() {
		if c := f.Method.Class; c.Name == "jdk/internal/ref/CleanerFactory" {
			return true
		}
	}
	return false
}

// awaitSettling gives up in the end, since an agent could make the other thread wait for a class that this one is initialising.
func (t *Thread) awaitSettling(settled <-chan struct{}) {
	t.Blocking(func() {
		select {
		case <-settled:
		case <-time.After(time.Second):
		case <-t.vm.done:
		}
	})
}

func (t *Thread) settle() {
	if t.settled != nil {
		close(t.settled)
		t.settled = nil
	}
}

// ThreadState returns the object that holds a Thread's status, priority, stack
// size and daemon flag: itself, or a holder in later versions of the JDK.
func (t *Thread) ThreadState(object Handle) Handle {
	if holder := t.vm.known.threadHolder; holder != nil {
		return t.Get(object, holder).Handle()
	}
	return object
}

func (t *Thread) newChild(stackSize uint64, daemon bool) (child *Thread, err error) {
	t.Blocking(func() { child, err = t.vm.newThread(stackSize, daemon) })
	return child, err
}

// Start is Thread.start0.
func (t *Thread) Start(object Handle) error {
	if t.ThreadOf(object) != nil {
		return class.Errorf("IllegalThreadStateException", "")
	}
	ended, err := t.vm.admitThread()
	if err != nil {
		return err
	}
	state := t.ThreadState(object)
	child, err := t.newChild(uint64(max(t.Field(state, library.ThreadStackSize).Long(), 0)), t.Field(state, library.ThreadDaemon).Bool())
	if err != nil {
		ended()
		return err
	}
	child.object, child.current = t.ref(object), t.ref(object)
	t.Set(object, t.vm.known.threadID, Long(child.ID))
	t.Set(state, t.vm.known.threadStatus, Int(statusRunnable))
	if t.vm.threads.booted.Load() && t.startsCommonCleaner(object) {
		child.settled = make(chan struct{})
		defer t.awaitSettling(child.settled)
	}
	t.launch(child, func() error {
		if child.stillborn() {
			return child.exit(nil)
		}
		_, err := child.CallMethod(child.Object(child), "run()V")
		ended() // before whoever joins it starts another
		return child.exit(err)
	})
	return nil
}

// StartService runs Go code on a new daemon thread of the system group.
func (t *Thread) StartService(name string, work func(*Thread) error) error {
	child, err := t.newChild(0, true)
	if err != nil {
		return err
	}
	t.launch(child, func() error {
		if err := child.adoptService(name); err != nil {
			return child.ignoreException(err)
		}
		child.Release(1)
		return child.exit(work(child))
	})
	return nil
}

// adopt gives a thread that Go started its java.lang.Thread. The constructor
// copies from the current thread, so the object is current before it runs.
func (t *Thread) adopt(name string, group *world.Global) error {
	k := &t.vm.known
	object, err := t.New(k.thread)
	if err != nil {
		return err
	}
	text, err := t.NewString(name)
	if err != nil {
		return err
	}
	const normalPriority = 5
	t.object, t.current = t.ref(object), t.ref(object)
	t.Set(object, k.threadID, Long(t.ID))
	t.SetFieldIfDeclared(object, library.ThreadPriority, Int(normalPriority))
	g := t.Local(group)
	constructor := "<init>(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
	if name == "" { // the library numbers it
		constructor, text = "<init>(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", Null
	}
	if _, err := t.CallLibrary(k.thread.Name, constructor, object.Value(), g.Value(), text.Value()); err != nil {
		return err
	}
	t.setStatus(statusRunnable)
	isMain := group == t.vm.threads.groups.main && !t.vm.Booted() // which the library adds as it boots
	if add := t.ClassOf(g).DeclaredMethod("add", "(Ljava/lang/Thread;)V"); add != nil && !isMain {
		_, err = t.Call(add, g.Value(), object.Value())
	}
	return err
}

func (t *Thread) ignoreException(err error) error {
	if err != nil {
		_, err = t.Catch(err)
	}
	return err
}

// exit ends a thread whose work returned err, and wakes those that join it.
func (t *Thread) exit(err error) error {
	k, self := &t.vm.known, t.Object(t)
	if err != nil {
		if err = t.dispatchUncaught(self, err); err != nil {
			return err
		}
	}
	_, err = t.CallLibrary(k.thread.Name, "exit()V", self.Value())
	if err = t.ignoreException(err); err != nil {
		return err
	}
	for len(t.stack.Locks) > 0 { // left by bytecode that no compiler writes
		t.Monitors.unlock(t.stack.Locks[0].Object)
	}
	if err := t.Monitors.Lock(self); err != nil {
		return err
	}
	t.setStatus(statusTerminated)
	t.Set(self, k.threadID, 0)
	return errors.Join(t.Monitors.Notify(self, true), t.Monitors.Unlock(self))
}

// PrintUncaught writes a throwable as the default handler does.
func (t *Thread) PrintUncaught(throwable Handle) error {
	_, _ = fmt.Fprintf(t.vm.config.Streams.Stderr, "Exception in thread \"%s\" ", t.GoString(t.Field(t.handle(t.current), library.ThreadName).Handle()))
	_, err := t.CallMethod(throwable, "printStackTrace()V")
	return t.ignoreException(err)
}

func (t *Thread) dispatchUncaught(self Handle, thrown error) error {
	throwable, err := t.Catch(thrown)
	if err != nil {
		return err
	}
	_, err = t.CallLibrary(t.vm.known.thread.Name, "dispatchUncaughtException(Ljava/lang/Throwable;)V", self.Value(), throwable.Value())
	if err == nil {
		return nil
	}
	if throwable, err = t.Catch(err); err == nil {
		_, _ = fmt.Fprintf(t.vm.config.Streams.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
			t.ClassOf(throwable).JavaName(), t.GoString(t.Field(self, library.ThreadName).Handle()))
	}
	return err
}
