package ssa

import (
	"fmt"
	"io"
)

// passes run in this order.
var passes = []struct {
	name string
	run  func(*Func) error
}{
	{"order", func(f *Func) error { f.branchFolded = true; return f.settle() }},
	{"number", (*Func).number},
	{"trips", (*Func).estimateTrips}, // while each branch has its own counts
	{"thread", (*Func).thread},
	{"expand", (*Func).expand},            // before escape, to which it gives constant indexes
	{"escape", (*Func).removeAllocations}, // after number, which folds the checks on new objects
	{"hoist", (*Func).hoist},              // after escape, which leaves fewer stores in loops
	{"locks", (*Func).coarsenLocks},       // after hoist, which shows that a loop has one lock
	{"unswitch", (*Func).unswitch},
	{"promote", (*Func).promote},
	{"select", (*Func).selectValues},
	{"strip", (*Func).mineStrips},
	{"prove", (*Func).prove}, // after all that moves code
	{"divide", (*Func).expandDivisions},
	{"sites", (*Func).trimSites},
	{"unused", (*Func).dropUnused},
}

// Optimize runs the passes. If verify is set it checks the graph after each;
// if dump is not nil it writes the graph there.
func (f *Func) Optimize(verify bool, dump io.Writer) error {
	for _, pass := range passes {
		if err := pass.run(f); err != nil {
			return err
		}
		if dump != nil {
			_, _ = fmt.Fprintf(dump, "after %s:\n%s", pass.name, f)
		}
		if verify {
			if err := f.Check(); err != nil {
				panic(fmt.Sprintf("the compiler's pass %q broke the graph: %v\n%s", pass.name, err, f))
			}
		}
	}
	return nil
}
