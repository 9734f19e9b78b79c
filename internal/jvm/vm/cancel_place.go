package vm

import (
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/jvm/library"
)

const (
	concurrentPackage = "java/util/concurrent/"
	locksPackage      = concurrentPackage + "locks/"
)

// delicate begins the names of the JDK's classes that an error at a random place
// would leave locked or half changed.
var delicate = []string{
	concurrentPackage, "java/io/", "sun/nio/", "java/lang/ref/", "java/lang/Thread", "java/util/HashMap", "java/util/LinkedHashMap",
	"java/util/WeakHashMap", "java/util/IdentityHashMap", "java/util/TreeMap", "java/util/Hashtable", "java/util/PriorityQueue",
	"java/util/LinkedList", "java/util/ArrayDeque", "java/util/TimSort", "java/util/ComparableTimSort",
}

// leavable begins the names of those in java.util.concurrent that have changed
// nothing when they wait, except to join a queue.
var leavable = []string{
	"locks/LockSupport", "locks/Reentrant", "Semaphore", "CompletableFuture", "ForkJoin", "ConcurrentHashMap", "TimeUnit",
}

func hasPrefixIn(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// A place is what a thread's frames say of the harm that an error would do.
type place struct {
	atLoop bool // the top frame is the program's, and has started

	// These are of any frame.
	initializing, initializingLibrary, loading bool

	// These are of the JDK's frames above the program's topmost.
	linking      bool // it loads, links or initialises, which ends by itself
	delicate     bool
	inObjectWait bool
	queued       bool // to acquire a synchronizer
	committed    bool // to finishing an operation of java.util.concurrent
}

func (t *Thread) place() (p place) {
	top, inLibrary := true, true
	for f := range t.Walker.Frames() {
		name, method, library := f.Method.Class.Name, f.Method.Name, f.Method.Class.Loader.Privileged
		initializes := method == "<clinit>"
		loads := name == handleNatives || library && method == "loadClass"
		p.initializing, p.initializingLibrary, p.loading = p.initializing || initializes, p.initializingLibrary || initializes && library, p.loading || loads
		p.atLoop, top = p.atLoop || top && !library && f.BCI > 0, false
		if inLibrary = inLibrary && library; !inLibrary {
			continue
		}
		p.linking = p.linking || initializes || loads
		p.delicate = p.delicate || hasPrefixIn(name, delicate)
		p.inObjectWait = p.inObjectWait || name == "java/lang/Object" && strings.HasPrefix(method, "wait")
		switch rest, concurrent := strings.CutPrefix(name, concurrentPackage); {
		case !concurrent, hasPrefixIn(rest, leavable):
		case strings.HasPrefix(rest, "locks/AbstractQueued") && !strings.Contains(rest, "$"):
			p.queued = true
		default:
			p.committed = true
		}
	}
	return p
}

// allowsThrow takes a loop of the program's at once. The start of a method may be
// that of a clean-up, and an initializer would have to run again, so those come later.
func (p place) allowsThrow(spent, grace time.Duration) bool {
	switch {
	case p.linking, p.delicate, p.initializingLibrary:
		return false
	case p.initializing:
		return spent >= grace/2
	}
	return p.atLoop || spent >= grace/10
}

// stride returns the calls and trips until the next look for a place. A look walks the stack,
// so at every one it would make loading ten times slower, and use up the grace.
func (p place) stride(spent, grace time.Duration) int {
	if p.linking || p.initializingLibrary || p.initializing && spent < grace/2 {
		return 499
	}
	return 1
}

// allowsLeavingWait refuses Object.wait, whose caller's handlers count on the monitor.
func (p place) allowsLeavingWait() bool {
	return !p.inObjectWait && !p.committed && !p.initializingLibrary
}

// leaveSynchronizer takes a parked thread out of a synchronizer's queue, as an
// interruptible acquire would. A node that stayed would swallow the next signal.
func (t *Thread) leaveSynchronizer() (left bool) {
	defer t.Release(t.Mark())
	self := t.Object(t)
	synchronizer := t.Field(self, library.ThreadParkBlocker).Handle()
	if synchronizer == Null {
		return false
	}
	c := t.ClassOf(synchronizer)
	for c != nil && c.MethodNamed("cancelAcquire") == nil {
		c = c.Super
	}
	if c == nil || !c.Loader.Privileged {
		return false
	}
	nodeType := "L" + c.Name + "$Node;"
	cancel, tail, nodes := c.DeclaredMethod("cancelAcquire", "("+nodeType+"ZZ)I"), c.FindField("tail", nodeType), t.vm.Classes.Boot.Find(c.Name+"$Node")
	if cancel == nil || tail == nil || nodes == nil {
		return false
	}
	previous, waiter := nodes.FindField("prev", nodeType), nodes.FindField("waiter", "Ljava/lang/Thread;")
	if previous == nil || waiter == nil {
		return false
	}
	for node := t.Get(synchronizer, tail).Handle(); node != Null; node = t.Get(node, previous).Handle() {
		if t.Same(t.Get(node, waiter).Handle(), self) {
			suspended := t.watch
			t.watch = watch{}
			_, err := t.Call(cancel, synchronizer.Value(), node.Value(), Bool(false), Bool(false))
			t.watch = suspended
			return t.ignoreException(err) == nil && err == nil
		}
	}
	return false
}
