package management

import (
	"sync"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/mem"
)

// What each system's own beans are written with.

// SystemGetter binds a method of a bean that gives one of the machine's figures.
func SystemGetter[R native.Raw](signature string, f func() R) native.Method {
	return native.Leaf1(signature, func(native.Leaf, object.Ref) R { return f() })
}

// ProcessTime returns all the processor time that the process has used.
func ProcessTime() time.Duration {
	user, system := mem.CPUTime()
	return user + system
}

// A ProcessorTime counts from the machine's start.
type ProcessorTime struct{ Busy, Total time.Duration }

// loadSamples holds the times that Load last saw.
type loadSamples struct{ sync.Map }

// Load returns the busy share of the time since it was last asked about the same
// thing, or at first since the machine started.
func Load(m *vm.VM, whose int, now ProcessorTime) float64 {
	last, _ := vm.State[loadSamples](m).Swap(whose, now)
	before, _ := last.(ProcessorTime)
	if now.Total <= before.Total {
		return 0
	}
	return min(max(float64(now.Busy-before.Busy)/float64(now.Total-before.Total), 0), 1)
}

// DumpHeap writes a heap dump. It leaves an error of the system's for the caller to throw.
func DumpHeap(t *native.Thread, path string, live bool) error {
	dumper := t.VM().Hooks().Dumper
	if dumper == nil {
		return vm.Throwf("java/lang/UnsupportedOperationException", "this virtual machine writes no heap dumps")
	}
	return dumper.Dump(t, path, live)
}
