package interp

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// RunFast runs only the loop, under any barrier, and reports whether it needed no slow path.
func RunFast(machine *vm.VM, b barrier.Barrier, s *vm.Stack) bool {
	return newInterpreter(machine, b).run(s) == finished
}
