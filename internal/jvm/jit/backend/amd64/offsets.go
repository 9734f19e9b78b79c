package amd64

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Where machine code finds Go's fields.
const (
	contextStack    = int32(unsafe.Offsetof(Context{}.Stack))
	contextThread   = int32(unsafe.Offsetof(Context{}.Thread))
	contextFP       = int32(unsafe.Offsetof(Context{}.FP))
	contextAddress  = int32(unsafe.Offsetof(Context{}.Address))
	contextValue    = int32(unsafe.Offsetof(Context{}.Value))
	contextResolved = int32(unsafe.Offsetof(Context{}.Resolved))
	contextStop     = int32(unsafe.Offsetof(Context{}.Stop))
	contextSaved    = int32(unsafe.Offsetof(Context{}.saved))
	contextGoBP     = int32(unsafe.Offsetof(Context{}.goBP))

	stackLimit     = int32(unsafe.Offsetof(vm.Stack{}.Limit))
	stackCountdown = int32(unsafe.Offsetof(vm.Stack{}.Countdown))
	stackMutator   = int32(unsafe.Offsetof(vm.Stack{}.Mutator))
	stackLocks     = int32(unsafe.Offsetof(vm.Stack{}.Locks))
	locksLength    = stackLocks + 8
	locksCapacity  = stackLocks + 16
	lockSize       = unsafe.Sizeof(vm.Lock{})
	lockCount      = int32(unsafe.Offsetof(vm.Lock{}.Count))

	mutatorCursor = int32(unsafe.Offsetof(core.Mutator{}.Cursor))
	mutatorLimit  = int32(unsafe.Offsetof(core.Mutator{}.Limit))
	mutatorSite   = int32(unsafe.Offsetof(core.Mutator{}.Site))
	mutatorLog    = int32(unsafe.Offsetof(core.Mutator{}.Log))
	logMarking    = mutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Marking))
	logCount      = mutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Count))
	logSlots      = mutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Slots))
	logOld        = mutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Old))

	entrySelector   = int32(unsafe.Offsetof(class.Entry{}.Selector))
	entryMachine    = int32(unsafe.Offsetof(class.Entry{}.Machine))
	entryOverridden = int32(unsafe.Offsetof(class.Entry{}.Overridden))

	recordDisplay     = int32(unsafe.Offsetof(class.Record{}.Display))
	recordDepth       = int32(unsafe.Offsetof(class.Record{}.Depth))
	recordSerial      = int32(unsafe.Offsetof(class.Record{}.Serial))
	recordComponent   = int32(unsafe.Offsetof(class.Record{}.Component))
	recordFinalizable = int32(unsafe.Offsetof(class.Record{}.Finalizable))
	recordElementSize = int32(unsafe.Offsetof(class.Record{}.ElementSize))
	recordReferences  = int32(unsafe.Offsetof(class.Record{}.References))
	recordShift       = 6

	// resolvedEntry holds, during a virtual call, what to select if the table misses.
	resolvedEntry = x64.R8
)

var _ [class.RecordSize]byte = [1 << recordShift]byte{}

func field(object x64.Reg, offset int32) x64.Operand { return x64.Indexed(heap, object, 8, offset) }
