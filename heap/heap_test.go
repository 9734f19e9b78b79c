package heap_test

import (
	"errors"
	"math"
	"sync"
	"testing"

	"github.com/tenure/tenure/heap"
)

type fixture struct {
	*heap.Mutator
	heap                     *heap.Heap
	node, refs, words, bytes *heap.Type
}

func open(tb testing.TB, cfg heap.Config) *fixture {
	h, err := heap.New(cfg)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := h.Close(); err != nil {
			tb.Error(err)
		}
	})
	return &fixture{h.NewMutator(), h, h.Struct("node", 2, 1), h.RefArray("vector"), h.WordArray("numbers"), h.ByteArray("text")}
}

func must(r heap.Ref, err error) heap.Ref {
	if err != nil {
		panic(err)
	}
	return r
}

func eachCollector(t *testing.T, cfg heap.Config, test func(*testing.T, *fixture)) {
	for _, cfg.Collector = range heap.Collectors() {
		t.Run(cfg.Collector, func(t *testing.T) { test(t, open(t, cfg)) })
	}
}

func TestMisuseIsNamed(t *testing.T) {
	other := open(t, heap.Config{MaxSize: 2 << 20})
	foreign := must(other.New(other.node))
	for _, tt := range []struct {
		name string
		want heap.MisuseKind
		use  func(f *fixture, node heap.Ref)
	}{
		{"load from null", heap.NullRef, func(f *fixture, _ heap.Ref) { f.Load(heap.Ref{}, 0) }},
		{"past the references", heap.WrongIndex, func(f *fixture, r heap.Ref) { f.Load(r, 2) }},
		{"negative", heap.WrongIndex, func(f *fixture, r heap.Ref) { f.Store(r, -1, r) }},
		{"past the words", heap.WrongIndex, func(f *fixture, r heap.Ref) { f.SetWord(r, 1, 0) }},
		{"too many to New", heap.WrongIndex, func(f *fixture, r heap.Ref) { must(f.New(f.node, r, r, r)) }},
		{"past an array", heap.WrongIndex, func(f *fixture, _ heap.Ref) { f.Load(must(f.NewArray(f.refs, 3)), 3) }},
		{"past the bytes", heap.WrongIndex, func(f *fixture, _ heap.Ref) { f.WriteBytes(must(f.NewArray(f.bytes, 3)), math.MaxInt, []byte("ab")) }},
		{"negative length", heap.WrongIndex, func(f *fixture, _ heap.Ref) { must(f.NewArray(f.words, -1)) }},
		{"empty stack", heap.WrongIndex, func(f *fixture, _ heap.Ref) { f.Pop() }},
		{"growing by Truncate", heap.WrongIndex, func(f *fixture, _ heap.Ref) { f.Truncate(1) }},
		{"word of a vector", heap.WrongType, func(f *fixture, _ heap.Ref) { f.Word(must(f.NewArray(f.refs, 3)), 0) }},
		{"reference of numbers", heap.WrongType, func(f *fixture, _ heap.Ref) { f.Load(must(f.NewArray(f.words, 3)), 0) }},
		{"length of a struct", heap.WrongType, func(f *fixture, r heap.Ref) { f.Len(r) }},
		{"bytes of a struct", heap.WrongType, func(f *fixture, r heap.Ref) { f.ReadBytes(r, 0, nil) }},
		{"not weak", heap.WrongType, func(f *fixture, r heap.Ref) { f.Deref(r) }},
		{"New of an array", heap.WrongType, func(f *fixture, _ heap.Ref) { must(f.New(f.refs)) }},
		{"nil type", heap.WrongType, func(f *fixture, _ heap.Ref) { must(f.New(nil)) }},
		{"negative fields", heap.WrongType, func(f *fixture, _ heap.Ref) { f.heap.Struct("s", -1, 0) }},
		{"foreign object", heap.WrongHeap, func(f *fixture, _ heap.Ref) { f.Load(foreign, 0) }},
		{"foreign value", heap.WrongHeap, func(f *fixture, r heap.Ref) { f.Store(r, 0, foreign) }},
		{"foreign type", heap.WrongHeap, func(f *fixture, _ heap.Ref) { must(f.New(other.node)) }},
		{"foreign handle", heap.WrongHeap, func(f *fixture, _ heap.Ref) { f.Get(other.NewHandle(foreign)) }},
		{"stale object", heap.StaleRef, func(f *fixture, r heap.Ref) { f.Collect(); f.Word(r, 0) }},
		{"stale value", heap.StaleRef, func(f *fixture, r heap.Ref) { f.Collect(); must(f.New(f.node, r)) }},
		{"released handle", heap.WrongState, func(f *fixture, r heap.Ref) { h := f.NewHandle(r); h.Release(); f.Get(h) }},
		{"while blocking", heap.WrongState, func(f *fixture, r heap.Ref) { f.Blocking(func() { f.Load(r, 0) }) }},
		{"closed mutator", heap.WrongState, func(f *fixture, _ heap.Ref) { f.Close(); f.Push(heap.Ref{}) }},
		{"closed heap", heap.WrongState, func(f *fixture, r heap.Ref) { _ = f.heap.Close(); f.Load(r, 0) }},
		{"New in a closed heap", heap.WrongState, func(f *fixture, _ heap.Ref) { _ = f.heap.Close(); must(f.New(f.node)) }},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := open(t, heap.Config{MaxSize: 2 << 20})
			defer func() {
				cause := recover()
				if misuse, ok := cause.(*heap.Misuse); !ok || misuse.Kind != tt.want {
					t.Errorf("panic = %v, want %s", cause, tt.want)
				}
			}()
			tt.use(f, must(f.New(f.node)))
		})
	}
}

func TestContentsSurvive(t *testing.T) {
	eachCollector(t, heap.Config{MaxSize: 2 << 20, Stress: true}, func(t *testing.T, f *fixture) {
		vector := f.NewHandle(must(f.NewArray(f.refs, 2)))
		hash := f.Hash(f.Get(vector))
		text := must(f.NewArray(f.bytes, 5))
		f.WriteBytes(text, 1, []byte("abcd"))
		f.Store(f.Get(vector), 0, text)
		numbers := must(f.NewArray(f.words, 3))
		f.SetWord(numbers, 2, math.MaxUint64)
		node := must(f.New(f.node, heap.Ref{}, numbers))
		f.Store(f.Get(vector), 1, node)
		f.Collect()

		got, v := make([]byte, 3), f.Get(vector)
		f.ReadBytes(f.Load(v, 0), 2, got)
		if n := f.Word(f.Load(f.Load(v, 1), 1), 2); string(got) != "bcd" || n != math.MaxUint64 || f.Hash(v) != hash || f.Len(v) != 2 {
			t.Errorf("text %q, number %d, hash %d (was %d), length %d", got, n, f.Hash(v), hash, f.Len(v))
		}
	})
}

func TestWeakReferences(t *testing.T) {
	eachCollector(t, heap.Config{MaxSize: 4 << 20}, func(t *testing.T, f *fixture) {
		kept := f.Push(must(f.New(f.node)))
		toKept := f.Push(must(f.NewWeak(f.At(kept))))
		toLost := f.Push(must(f.NewWeak(must(f.New(f.node)))))
		f.Collect()
		if f.Deref(f.At(toKept)) != f.At(kept) || !f.Deref(f.At(toLost)).IsNull() {
			t.Error("only the weak reference to the lost object should be clear")
		}
		for range 400_000 { // more than the heap holds, if those that are cleared stay
			must(f.NewWeak(must(f.New(f.node))))
		}
	})
}

func TestOutOfMemoryIsAnError(t *testing.T) {
	events := 0
	eachCollector(t, heap.Config{MaxSize: 2 << 20, OnEvent: func(heap.Event) { events++ }}, func(t *testing.T, f *fixture) {
		events = 0
		var list heap.Ref
		var err error
		for err == nil {
			list, err = f.New(f.node, list)
		}
		if !errors.Is(err, heap.ErrOutOfMemory) {
			t.Errorf("error = %v", err)
		}
		must(f.NewArray(f.bytes, 100_000)) // the list is garbage now
		if s := f.heap.Stats(); events == 0 || s.Collections == 0 || s.Allocated < 500_000 || s.Used > s.Max {
			t.Errorf("%d events, %+v", events, s)
		}
	})
}

func TestMutatorsShareAHeap(t *testing.T) {
	eachCollector(t, heap.Config{MaxSize: 4 << 20}, func(t *testing.T, f *fixture) {
		const mutators, depth = 4, 8
		results := f.NewHandle(must(f.NewArray(f.refs, mutators)))
		var all sync.WaitGroup
		for i := range mutators {
			all.Go(func() {
				m, node := f.heap.NewMutator(), f.heap.Struct("own node", 2, 0)
				defer m.Close()
				for range 300 {
					tree := heapTree(m, node, depth)
					m.Store(m.Get(results), i, tree)
				}
			})
		}
		f.Blocking(all.Wait)
		for i := range mutators {
			if n := heapCount(f.Mutator, f.Load(f.Get(results), i)); n != 2<<depth-1 {
				t.Errorf("tree %d has %d nodes", i, n)
			}
		}
	})
}
