package gclog

import "github.com/tenure/tenure/internal/gc/world"

// DescribeHeap prints the spaces and metaspace, one line with each call of printf.
func DescribeHeap(e world.Finished, printf world.Printf) {
	e.Dialect.Layout(e, printf)
	m := e.Metaspace
	printf(" Metaspace       used %dK, committed %dK, reserved %dK", m.Used>>10, m.Committed>>10, m.Reserved>>10)
	printf("  class space    used %dK, committed %dK, reserved %dK", m.ClassUsed>>10, m.ClassCommitted>>10, m.ClassReserved>>10)
}
