package backend

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Where machine code finds Go's fields.
const (
	ContextStack    = int32(unsafe.Offsetof(Context{}.Stack))
	ContextThread   = int32(unsafe.Offsetof(Context{}.Thread))
	ContextFP       = int32(unsafe.Offsetof(Context{}.FP))
	ContextAddress  = int32(unsafe.Offsetof(Context{}.Address))
	ContextValue    = int32(unsafe.Offsetof(Context{}.Value))
	ContextResolved = int32(unsafe.Offsetof(Context{}.Resolved))
	ContextStop     = int32(unsafe.Offsetof(Context{}.Stop))
	ContextLeaf     = int32(unsafe.Offsetof(Context{}.Leaf))
	ContextSaved    = int32(unsafe.Offsetof(Context{}.Saved))
	ContextGoFrame  = int32(unsafe.Offsetof(Context{}.GoFrame))

	StackLimit     = int32(unsafe.Offsetof(vm.Stack{}.Limit))
	StackCountdown = int32(unsafe.Offsetof(vm.Stack{}.Countdown))
	StackMutator   = int32(unsafe.Offsetof(vm.Stack{}.Mutator))
	StackLocks     = int32(unsafe.Offsetof(vm.Stack{}.Locks))
	LocksLength    = StackLocks + 8
	LocksCapacity  = StackLocks + 16
	LockSize       = unsafe.Sizeof(vm.Lock{})
	LockCount      = int32(unsafe.Offsetof(vm.Lock{}.Count))

	MutatorCursor = int32(unsafe.Offsetof(core.Mutator{}.Cursor))
	MutatorLimit  = int32(unsafe.Offsetof(core.Mutator{}.Limit))
	MutatorSite   = int32(unsafe.Offsetof(core.Mutator{}.Site))
	MutatorLog    = int32(unsafe.Offsetof(core.Mutator{}.Log))
	LogMarking    = MutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Marking))
	LogCount      = MutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Count))
	LogSlots      = MutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Slots))
	LogOld        = MutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Old))

	EntrySelector = int32(unsafe.Offsetof(class.Entry{}.Selector))
	EntryMachine  = int32(unsafe.Offsetof(class.Entry{}.Machine))
	EntryLeaf     = int32(unsafe.Offsetof(class.Entry{}.Leaf))

	RecordDisplay     = int32(unsafe.Offsetof(class.Record{}.Display))
	RecordDepth       = int32(unsafe.Offsetof(class.Record{}.Depth))
	RecordSerial      = int32(unsafe.Offsetof(class.Record{}.Serial))
	RecordComponent   = int32(unsafe.Offsetof(class.Record{}.Component))
	RecordFinalizable = int32(unsafe.Offsetof(class.Record{}.Finalizable))
	RecordElementSize = int32(unsafe.Offsetof(class.Record{}.ElementSize))
	RecordReferences  = int32(unsafe.Offsetof(class.Record{}.References))
	RecordSlots       = int32(unsafe.Offsetof(class.Record{}.Slots))
	RecordShift       = 7
)

// Where machine code finds a recorded mutator's world.Births.
const (
	BirthCounters = int32(core.BirthsOffset + unsafe.Offsetof(world.Births{}.Counters))
	BirthsLogged  = int32(core.BirthsOffset + unsafe.Offsetof(world.Births{}.Logged))
	BirthLog      = int32(core.BirthsOffset + unsafe.Offsetof(world.Births{}.Log))

	CounterSize    = int32(unsafe.Sizeof(world.BirthCounter{}))
	CounterKey     = int32(unsafe.Offsetof(world.BirthCounter{}.Key))
	CounterObjects = int32(unsafe.Offsetof(world.BirthCounter{}.Objects))
	CounterBytes   = int32(unsafe.Offsetof(world.BirthCounter{}.ArrayBytes))

	BirthSize    = unsafe.Sizeof(world.Birth{})
	BirthObject  = int32(unsafe.Offsetof(world.Birth{}.Object))
	BirthCounter = int32(unsafe.Offsetof(world.Birth{}.Counter))
)

var _ [class.RecordSize]byte = [1 << RecordShift]byte{}
