package vm

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// Hooks are how the packages above watch or extend a VM. Any may be nil.
type Hooks struct {
	Code       ir.Hooks
	Observer   Observer
	Escapes    EscapeObserver
	Log        Log
	Exceptions ExceptionLog
	Dumper     Dumper
	Counters   Counters
	Natives    Natives // for the program's own native methods
}

// An Observer is shown the VM at the moments that explain a run. It is called
// with the other threads stopped, and must not allocate, block or call Java.
type Observer interface {
	// OutOfMemory comes before the VM throws that error with the given message,
	// or with "" when Java code makes one.
	OutOfMemory(t *Thread, message string)
	// LastFrameEnding comes before a thread's outermost frame is popped, if its
	// method sets sites and keeps its locals.
	LastFrameEnding()
	// ShuttingDown comes before the shutdown hooks run.
	ShuttingDown()
	// AllocatedOutside comes after memory has been taken outside the heap. Unlike the
	// others it is called while all threads run, and may stop them.
	AllocatedOutside(t *Thread, address int64, bytes uint64)
	// FreeingOutside comes before such memory is given back, also while all threads
	// run. It returns the block's size, if the observer has kept it.
	FreeingOutside(address int64) (bytes uint64)
	// Halting comes last.
	Halting(status int)
}

// An EscapeObserver is told what escape analysis finds of the objects of a site and type.
type EscapeObserver interface {
	// ScalarReplaced says that compiled code allocates none.
	ScalarReplaced(site uint32, id object.TypeID)
	// Escapes says why it must, and at which site: 0 if that is unknown.
	Escapes(site uint32, id object.TypeID, why Escape, at uint32)
}

// An Escape is a reason why compiled code allocates an object.
type Escape uint8

// The reasons.
const (
	NeededWhole Escape = iota // for none of the following
	PassedToCall
	StoredInField
	StoredInArray // or it is an array that is written at a variable index
	ReadAtVariableIndex
	Returned
	Merged
	IsReference
	UnboundedArray
	HasFinalizer
)

// A Log is the log of collections and classes, as a program may switch it.
type Log interface {
	Verbose() bool
	SetVerbose(on bool)
	VerboseClass() bool
	SetVerboseClass(on bool)

	LogsClasses() bool
	ClassLoaded(name, source string)
	ClassUnloaded(name string, id uint64)
}

// A Dumper writes heap dumps. Neither method allocates in the heap or calls Java.
type Dumper interface {
	// Dump writes a new file; with live, after a full collection.
	Dump(t *Thread, path string, live bool) error
	// OutOfMemory comes, with the world stopped, before the VM first throws that error.
	OutOfMemory(t *Thread, message string)
}

// Counters are the VM's figures in the format that jstat reads.
type Counters interface {
	// Memory returns them in mapped memory that is kept fresh, and outlives the VM.
	Memory() ([]byte, error)
}
