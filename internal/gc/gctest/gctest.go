// Package gctest runs collectors without Java. It supplies a toy runtime with a
// few types and numbered root slots, a notation for small graphs, and a random
// mutator that is checked against a plain Go model after every collection.
// A Bare heap has no collector, for testing the parts that collectors are made of.
package gctest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// Units of size.
const (
	K = 1 << 10
	M = 1 << 20
)

// The fields of the toy types. Every instance has a 32-bit serial number.
const (
	Serial      = 12
	Left, Right = 16, 20 // of a node; of a wide node too
	Far         = 400    // a wide node's third reference

	Referent, Next, Discovered, Timestamp = 24, 28, 32, 40 // a reference object is a node too

	ClassSize, ClassRefs, Statics = 24, 28, 32 // a class is a node with a tail

	NodeSize = 24
)

// Toys are the toy types.
type Toys struct {
	Node, Wide, Class, Bytes, Refs object.TypeID
	Reference                      [object.Phantom + 1]object.TypeID // by strength
}

// A Heap is a core.Heap with the toy runtime, and a running main thread.
type Heap struct {
	*core.Heap
	*Thread
	Toys

	Weak        []object.Ref // the runtime's weak roots
	Unloaded    []object.TypeID
	SoftClock   int64
	Events      []world.Event
	OnCollected func(world.Collected)

	names   []string // of the nodes that Build made; parallel to Weak
	mu      sync.Mutex
	threads []*Thread
}

// A Thread is a mutator whose Slots are roots.
type Thread struct {
	*core.Mutator
	Slots []object.Ref
	tb    testing.TB
	heap  *Heap
}

// Config returns settings for a heap of fixed size, verified around every collection.
func Config(heap, young uint64) world.Config {
	cfg := world.DefaultConfig()
	cfg.InitialHeapSize, cfg.MaxHeapSize = heap, heap
	cfg.NewSize, cfg.MaxNewSize = young, young
	cfg.VerifyBeforeGC, cfg.VerifyAfterGC = true, true
	cfg.ScavengeBeforeFullGC = false // so that Full is one collection
	return cfg
}

// Under returns settings for a collector's heap of fixed size, verified around every collection.
func Under(collector string, heap uint64) world.Config {
	cfg := Config(heap, 0)
	cfg.Collector = collector
	return cfg
}

// EachCollector runs a test on every collector, in parallel, each with a heap of these settings.
func EachCollector(t *testing.T, name string, cfg world.Config, test func(*testing.T, *Heap)) {
	for _, collector := range core.Collectors() {
		t.Run(name+"/"+collector, func(t *testing.T) {
			t.Parallel()
			cfg := cfg
			cfg.Collector = collector
			test(t, New(t, cfg))
		})
	}
}

// New returns a heap that is closed when the test ends.
func New(tb testing.TB, cfg world.Config) *Heap {
	tb.Helper()
	h := new(Heap)
	cfg.Listeners = append(cfg.Listeners, (*toyRuntime)(h))
	var err error
	if h.Heap, err = core.New(cfg, (*toyRuntime)(h)); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := h.Close(); err != nil {
			tb.Error(err)
		}
	})
	h.Thread = h.newThread(tb)
	h.Unblock()

	h.Toys = defineToys(h.Define)
	return h
}

func defineToys(define func(object.Type) object.TypeID) (t Toys) {
	t.Node = define(NodeType("Node"))
	t.Wide = define(object.Type{Name: "Wide", Size: Far + 8, RefOffsets: []uint32{Left, Right, Far}})
	t.Bytes = define(object.Type{Name: "byte[]", ElemSize: 1})
	t.Refs = define(object.Type{Name: "Object[]", ElemSize: object.RefSize, ElemRefs: true})
	t.Class = define(object.Type{
		Name: "Class", Size: Statics, RefOffsets: []uint32{Left, Right},
		Tail: object.TailLayout{SizeOffset: ClassSize, RefCountOffset: ClassRefs},
	})
	for strength := object.Soft; strength <= object.Phantom; strength++ {
		t.Reference[strength] = define(object.Type{
			Name: "Reference", Size: Timestamp + 8, RefOffsets: []uint32{Left, Right, Next}, Strength: strength,
			Reference: object.ReferenceLayout{Referent: Referent, Discovered: Discovered, Next: Next, Timestamp: Timestamp},
		})
	}
	return t
}

// NodeType returns the layout of a node.
func NodeType(name string) object.Type {
	return object.Type{Name: name, Size: NodeSize, RefOffsets: []uint32{Left, Right}}
}

// Define adds a type, or fails the test.
func (h *Heap) Define(t object.Type) object.TypeID {
	id, err := h.DefineType(t)
	if err != nil {
		h.tb.Fatal(err)
	}
	return id
}

// NewThread attaches another thread, in the blocked state.
func (h *Heap) NewThread() *Thread { return h.newThread(h.tb) }

func (h *Heap) newThread(tb testing.TB) *Thread {
	t := &Thread{Mutator: h.Attach(), tb: tb, heap: h}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.threads = append(h.threads, t)
	return t
}

// New allocates an object, or fails the test.
func (t *Thread) New(id object.TypeID, length int) object.Ref {
	r, err := t.Alloc(id, int32(length))
	if err != nil {
		t.tb.Fatalf("allocating a %s of length %d: %v", t.heap.Type(id).Name, length, err)
	}
	return r
}

// NewBlock allocates a byte array whose whole size is given.
func (t *Thread) NewBlock(size int) object.Ref {
	return t.New(t.heap.Bytes, size-object.ElementsOffset)
}

// Keep adds a root, and returns its index in Slots.
func (t *Thread) Keep(r object.Ref) int {
	t.Slots = append(t.Slots, r)
	return len(t.Slots) - 1
}

// NewList makes a list of nodes, linked through Left, and returns the index of its root.
func (t *Thread) NewList(length int) int {
	head := t.Keep(object.Null)
	for range length {
		node := t.New(t.heap.Node, 0)
		t.Store(node, Left, t.Slots[head])
		t.Slots[head] = node
	}
	return head
}

// Fill keeps byte arrays of a whole size until memory runs out, and returns their number.
func (t *Thread) Fill(size int) (n int) {
	for ; ; n++ {
		r, err := t.Alloc(t.heap.Bytes, int32(size-object.ElementsOffset))
		if err != nil {
			return n
		}
		t.Keep(r)
	}
}

// RootName names a slot.
func (t *Thread) RootName(index int) string { return fmt.Sprintf("slot %d", index) }

// Minor allocates garbage until a collection, of whatever kind, has ended.
func (h *Heap) Minor() {
	for before := h.collections(); h.collections() == before; {
		h.NewBlock(16 * K)
	}
}

func (h *Heap) collections() (n uint64) {
	for _, c := range h.Usage().Collectors {
		n += c.Count
	}
	return n
}

// Full runs an explicit collection.
func (h *Heap) Full() { h.Collect(world.CauseExplicit) }

// Pending takes the list of pending references.
func (h *Heap) Pending() []object.Ref {
	var list []object.Ref
	for r := h.TakePending(); r != object.Null; {
		list = append(list, r)
		r = h.Swap(r, Discovered, object.Null)
	}
	return list
}

// Int returns the address of a 32-bit field.
func (h *Heap) Int(r object.Ref, off uintptr) *uint32 { return h.Memory().Uint32(r, off) }

// EventsOf returns the events of one type so far.
func EventsOf[E world.Event](h *Heap) []E {
	var found []E
	for _, e := range h.Events {
		if e, ok := e.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

// toyRuntime is the side of a Heap that the collector calls.
type toyRuntime Heap

func (rt *toyRuntime) Roots(visit world.RootVisitor) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	for _, t := range rt.threads {
		for i := range t.Slots {
			visit(&t.Slots[i], world.Root{Kind: world.RootFrame, Source: t, Index: i})
		}
	}
}

func (rt *toyRuntime) WeakRoots(visit func(*object.Ref)) {
	for i := range rt.Weak {
		visit(&rt.Weak[i])
	}
}

func (rt *toyRuntime) Collected(c world.Collected) {
	rt.SoftClock = c.SoftClock
	if rt.OnCollected != nil {
		rt.OnCollected(c)
	}
}

func (rt *toyRuntime) Unload(dead []object.TypeID)  { rt.Unloaded = append(rt.Unloaded, dead...) }
func (rt *toyRuntime) Observe(e world.Event)        { rt.Events = append(rt.Events, e) }
func (*toyRuntime) Metaspace() world.MetaspaceUsage { return world.MetaspaceUsage{} }
func (*toyRuntime) NonDaemonThreads() int           { return 1 }
