package vm

import "sync/atomic"

type outputUses struct{ atomic.Uint64 }

// OutputUses returns a counter that a system's natives raise after each use of
// standard output or error. It tells a host when there may be something to flush.
func (vm *VM) OutputUses() *atomic.Uint64 { return &State[outputUses](vm).Uint64 }
