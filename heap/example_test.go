package heap_test

import (
	"fmt"
	"log"

	"github.com/tenure/tenure/heap"
)

func Example() {
	h, err := heap.New(heap.Config{Collector: "semispace", MaxSize: 4 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()
	m := h.NewMutator()
	cell := h.Struct("cell", 1, 1) // the next cell, and a number

	var list heap.Ref
	for n := range uint64(3) {
		if list, err = m.New(cell, list); err != nil {
			log.Fatal(err)
		}
		m.SetWord(list, 0, n)
	}

	m.Push(list) // a root
	m.Collect()
	for r := m.Pop(); !r.IsNull(); r = m.Load(r, 0) {
		fmt.Println(m.Word(r, 0))
	}

	defer func() { fmt.Println(recover().(*heap.Misuse).Kind) }()
	m.Word(list, 0) // from before the collection
	// Output:
	// 2
	// 1
	// 0
	// stale reference
}
