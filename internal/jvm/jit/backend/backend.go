// Package backend turns an optimised graph into machine code, and runs it. What
// differs between processors is a [Processor], in a folder of its own.
//
// Frames lie on the Java stack, as the interpreter's do, and arguments are
// passed in the callee's frame. The processor's own stack, a goroutine's, is
// used only in passing: a method keeps its return address in its frame's header.
// So machine code can stop for Go anywhere, at any depth, and go on later.
//
// Machine code never calls Go. It fills in a [Context], and returns or jumps to [LeafCaller].
package backend

import (
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Processor is an instruction set, with those of its extensions that may be used.
type Processor interface {
	// Has reports whether it can emit an optional operation on a kind. Parse and the passes ask by [ssa.Func.Has].
	Has(ssa.Op, class.Kind) bool
	Registers() regalloc.Machine
	// IsImmediate reports whether an instruction can take an argument, a constant, as it is.
	IsImmediate(v *ssa.Value, arg int) bool
	NewEmitter(*Emission) Emitter

	// AssembleStubs sets each of the target's [Stubs] to its offset in the code that it returns.
	AssembleStubs(*Target) Image
	// AssembleRoutine returns the code for an intrinsic of the engine [intrinsic.Routine].
	// If it returns nil, the method runs as any other.
	AssembleRoutine(*Target, intrinsic.ID) Image
	// AssembleCall returns a call of an address, to be written over what follows a call in code that will not run
	// again. It must be no longer than the code from one call's return address to the next one's, or to the end.
	AssembleCall(address uintptr) Image
}

// A Vectorizer is a [Processor] that can do some kernels.
type Vectorizer interface {
	Vectorizes(*ssa.Kernel) bool
}

// An Image is assembled code that has no address yet.
type Image interface {
	Len() int
	// Link returns the code as it must be at an address.
	Link(address uintptr) []byte
}

// An Installer places code, and returns its address.
type Installer func(Image) (uintptr, error)

// Stubs are the addresses of the code that all of a VM's methods share.
type Stubs struct {
	Starting, Resuming uintptr // see [Target.Start] and [Target.Resume]
	WayOut             uintptr // the return address of a frame whose caller is interpreted
	Interpret          uintptr // what an entry without machine code leads to
	Wait, Diverted     uintptr // these stop for Go
	Fault              uintptr // and so does this, which a fault calls; 0 if the processor has none
	Claim              uintptr // logs a slot for the coalescing barrier
	Lookup             uintptr // searches a class's table
	Lock, Unlock       uintptr
}

func (s *Stubs) all() []*uintptr {
	return []*uintptr{&s.Starting, &s.Resuming, &s.WayOut, &s.Interpret, &s.Wait, &s.Diverted, &s.Claim, &s.Lookup, &s.Lock, &s.Unlock}
}

// A Target is a processor, and one VM's addresses.
type Target struct {
	Processor Processor
	VM        *vm.VM
	Space     uintptr // of the classes' records and the methods' entries
	Owners    uintptr // the mirror of each type id
	Barrier   barrier.Barrier
	// CatchesFaults says that machine code survives an access to a mapped file that has been cut short.
	CatchesFaults bool
	Stubs

	scratch     *sync.Pool    // apart, since Go keeps what a pool lies in
	allocations atomic.Uint32 // that have been given a counter of births
}

// NewTarget makes the shared code for a VM, whose references are written under a barrier.
func NewTarget(p Processor, machine *vm.VM, writes barrier.Barrier, install Installer) (*Target, error) {
	t := &Target{Processor: p, VM: machine, Space: uintptr(machine.Classes.Space.Base()), Owners: uintptr(machine.Heap.Owners()), Barrier: writes, scratch: new(sync.Pool)}
	base, err := install(p.AssembleStubs(t))
	for _, offset := range t.all() {
		*offset += base
	}
	if t.Fault != 0 {
		t.Fault += base
	}
	return t, err
}

// Routine returns the code for an intrinsic, or nil if the processor has none.
func (t *Target) Routine(id intrinsic.ID) Image { return t.Processor.AssembleRoutine(t, id) }

// Diversion returns what to write at the return address of a call, so that returning there stops for Go.
func (t *Target) Diversion(address uintptr) []byte {
	return t.Processor.AssembleCall(t.Diverted).Link(address)
}

// IsRecorded reports whether allocations must be counted by their sites.
func (t *Target) IsRecorded() bool { return t.VM.Heap.Config().Watcher != nil }

// NextBirthCounter deals counters in turn, so the allocations of one loop have different ones.
func (t *Target) NextBirthCounter() int32 {
	return 1 + int32(t.allocations.Add(1)%(world.BirthCounters-1))
}
