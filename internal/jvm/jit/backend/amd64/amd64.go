// Package amd64 is the back end for x86-64.
//
// A method pops its return address into its frame's header and pushes it back
// to return, which keeps returns predictable.
//
//	BP   the frame          R13  the countdown     AX, DX, X15  scratch
//	R15  the heap's base    R14  the Mutator       SP           see atLimit
//
// A call has the callee's [class.Entry] in DX, and gets its result in AX. The
// upper half of a register that holds an int or a reference is zero.
package amd64

import (
	"golang.org/x/sys/cpu"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

const (
	frame     = x64.BP
	countdown = x64.R13
	mutator   = x64.R14
	heap      = x64.R15

	ax, dx, spareVector = x64.AX, x64.DX, x64.X15

	// resolvedEntry holds, during a virtual call, what to select if the table misses.
	resolvedEntry = x64.R8
)

var machine = regalloc.Machine{
	General: []regalloc.Register{x64.CX, x64.BX, x64.SI, x64.DI, x64.R8, x64.R9, x64.R10, x64.R11, x64.R12},
	Float:   []regalloc.Register{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30},
}

// The words that a method finds below SP, out of reach of what it pushes. SP
// itself points at the address in Go to return to: so if machine code faults,
// Go's runtime takes that for a bad call from there, and panics as usual.
const (
	atLimit    = -128
	atContext  = -120
	atStack    = -112
	atCards    = -104
	atTemp     = -96
	atUnlogged = -88
)

// A Processor is x86-64 at some level.
type Processor struct {
	Level  x64.Level
	AVX512 bool // as it has been since Ice Lake and Zen 4; before, it slowed the whole core down
}

const avx2Bytes = 32

// widestVector is of a processor that has AVX2.
func (p Processor) widestVector() x64.Size {
	if p.AVX512 {
		return 2 * avx2Bytes
	}
	return avx2Bytes
}

// Host returns the processor that this program runs on. GODEBUG=cpu.avx2=off and its like hide extensions.
func Host() Processor {
	x := &cpu.X86
	switch {
	case !x.HasSSE41 || !x.HasPOPCNT:
		return Processor{Level: x64.V1}
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2:
		return Processor{Level: x64.V2}
	}
	return Processor{x64.V3, x.HasAVX512F && x.HasAVX512VL && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512CD && x.HasAVX512VBMI && x.HasAVX512VPOPCNTDQ}
}

// optional gives the level that each optional operation needs.
var optional = map[ssa.Op]x64.Level{ssa.PopCount: x64.V2, ssa.Rint: x64.V2, ssa.Floor: x64.V2, ssa.Ceil: x64.V2, ssa.MulAdd: x64.V3}

// Has implements [backend.Processor].
func (p Processor) Has(op ssa.Op, _ class.Kind) bool {
	level, isOptional := optional[op]
	return !isOptional || p.Level.Has(level)
}

// Registers implements [backend.Processor].
func (Processor) Registers() regalloc.Machine { return machine }

// callSize is the bytes of a call of an address.
const callSize = 5

// AssembleCall implements [backend.Processor].
func (Processor) AssembleCall(address uintptr) backend.Image {
	a := new(x64.Assembler)
	a.CallAddress(address)
	return a
}

type target struct {
	*backend.Target
	Processor
}

func field(object x64.Reg, offset int32) x64.Operand { return x64.Indexed(heap, object, 8, offset) }
