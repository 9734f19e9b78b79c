package heap_test

import (
	"runtime/debug"
	"testing"

	"github.com/tenure/tenure/heap"
)

// Binary trees: one tree lives throughout, while trees of each smaller depth are
// built, counted and dropped, about as many nodes for each depth.
const (
	treeDepth  = 18
	treeMemory = 64 << 20
)

func binaryTrees(b *testing.B, keep func(depth int), count func(depth int) int, countKept func() int) {
	keep(treeDepth)
	for depth := 4; depth <= treeDepth; depth += 4 {
		for range 4 << (treeDepth - depth) {
			if n := count(depth); n != 2<<depth-1 {
				b.Fatalf("a tree of depth %d has %d nodes", depth, n)
			}
		}
	}
	if n := countKept(); n != 2<<treeDepth-1 {
		b.Fatalf("the kept tree has %d nodes", n)
	}
}

func heapTree(m *heap.Mutator, node *heap.Type, depth int) heap.Ref {
	if depth == 0 {
		return must(m.New(node))
	}
	m.Push(heapTree(m, node, depth-1))
	right := heapTree(m, node, depth-1)
	return must(m.New(node, m.Pop(), right))
}

func heapCount(m *heap.Mutator, tree heap.Ref) int {
	left := m.Load(tree, 0)
	if left.IsNull() {
		return 1
	}
	return 1 + heapCount(m, left) + heapCount(m, m.Load(tree, 1))
}

type goNode struct{ left, right *goNode }

func goTree(depth int) *goNode {
	if depth == 0 {
		return new(goNode)
	}
	return &goNode{goTree(depth - 1), goTree(depth - 1)}
}

func goCount(tree *goNode) int {
	if tree.left == nil {
		return 1
	}
	return 1 + goCount(tree.left) + goCount(tree.right)
}

func BenchmarkTrees(b *testing.B) {
	b.Run("Go", func(b *testing.B) {
		// Go does best in a given memory if it collects only when that is full.
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(treeMemory))
		for b.Loop() {
			var kept *goNode
			binaryTrees(b, func(depth int) { kept = goTree(depth) },
				func(depth int) int { return goCount(goTree(depth)) },
				func() int { return goCount(kept) })
		}
	})
	for _, collector := range heap.Collectors() {
		b.Run(collector, func(b *testing.B) {
			f := open(b, heap.Config{Collector: collector, MaxSize: treeMemory, InitialSize: treeMemory})
			m, node := f.Mutator, f.heap.Struct("tree", 2, 0)
			for b.Loop() {
				binaryTrees(b, func(depth int) { m.Push(heapTree(m, node, depth)) },
					func(depth int) int { return heapCount(m, heapTree(m, node, depth)) },
					func() int { return heapCount(m, m.Pop()) })
			}
		})
	}
}
