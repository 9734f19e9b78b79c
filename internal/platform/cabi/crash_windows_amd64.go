package cabi

import (
	"debug/pe"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/code"
	"github.com/tenure/tenure/internal/platform/dll"
)

// A crash is an exception that C has not handled, so a library may still catch its own. On a
// thread of C's, Windows then calls the process's filter. On one of Go's it cannot unwind that far, so
// every call of C goes through a frame whose handler calls the filter. For Go that is a callback.

//nolint:unused // the assembly jumps to it
var crashCallback uint64

var handlerAddress uintptr

// exception is the start of EXCEPTION_RECORD.
type exception struct {
	code       windows.NTStatus
	_          uint32
	_, pc, _   uint64
	_, address uint64 // of an access
}

func (e *exception) name() string {
	switch e.code {
	case windows.STATUS_ACCESS_VIOLATION:
		return "EXCEPTION_ACCESS_VIOLATION"
	case windows.STATUS_INTEGER_DIVIDE_BY_ZERO:
		return "EXCEPTION_INT_DIVIDE_BY_ZERO"
	case windows.STATUS_ILLEGAL_INSTRUCTION:
		return "EXCEPTION_ILLEGAL_INSTRUCTION"
	case windows.STATUS_STACK_OVERFLOW:
		return "EXCEPTION_STACK_OVERFLOW"
	}
	return fmt.Sprintf("exception %#x", uint32(e.code))
}

// WatchCrashes has report called at a crash, while the thread stands still. If that
// returns, the crash takes its course. It may be called once, before any other thread calls C.
func WatchCrashes(report func(Crash)) (err error) {
	var previous atomic.Uint64
	crashCallback, err = NewCallback(func(f *Frame) {
		e := At[exception](*At[uint64](f.Int[0]))
		report(Crash{Signal: e.name(), Thread: Thread(), PC: e.pc, Access: e.code == windows.STATUS_ACCESS_VIOLATION, Address: e.address})
		if filter := previous.Load(); filter != 0 {
			f.Out[0] = Call(filter, f.Int[0])
		}
	})
	if err != nil {
		return err
	}
	previous.Store(function("kernel32.dll", "SetUnhandledExceptionFilter")(uint64(crashAddress)))
	return guardCalls()
}

var addFunctionTable = dll.Kernel32("RtlAddFunctionTable")

// guardCalls makes that frame. Go's assembler cannot give a function a handler.
func guardCalls() error {
	pages, err := code.Map(pageSize)
	if err != nil {
		return err
	}
	var m image
	jumpToCall, jumpToHandler := m.add(16, thunk(uint64(callAddress), 0)), m.add(16, thunk(uint64(handlerAddress), 0))
	start := m.add(16, []byte{0x48, 0x83, 0xec, 0x28, 0xe8}) // SUBQ $40, SP; CALL
	m.add(1, int32(jumpToCall)-int32(len(m)+4))
	m.add(1, []byte{0x90, 0x48, 0x83, 0xc4, 0x28, 0xc3}) // NOP, so that it returns to no epilogue; ADDQ $40, SP; RET
	end := uint64(len(m))
	// UNWIND_INFO: version 1 with a handler, a prologue of 4 bytes, and one code, for its 40 bytes.
	unwinding := m.add(4, []byte{0x09, 4, 1, 0, 4, 0x42, 0, 0})
	m.add(4, uint32(jumpToHandler))
	table := m.add(4, []uint32{uint32(start), uint32(end), uint32(unwinding)})
	if err := pages.Write(0, m); err != nil {
		return errors.Join(err, pages.Close())
	}
	base := uintptr(unsafe.Pointer(&pages.Bytes()[0]))
	if added, _, _ := addFunctionTable.Call(base+uintptr(table), 1, base); uint8(added) == 0 {
		return errors.Join(windows.ERROR_NOT_ENOUGH_MEMORY, pages.Close())
	}
	callAddress = base + uintptr(start)
	return nil
}

// Abort prints a message and ends the process with java's status for a crash. No destructor runs.
func Abort(message string) {
	fmt.Fprint(os.Stderr, message)
	_ = windows.TerminateProcess(windows.CurrentProcess(), 1) // a process may always end itself
	os.Exit(1)
}

var lookUpFunction = dll.Kernel32("RtlLookupFunctionEntry")

// Locate returns the file whose code lies at an address, and the function with the offset
// in it. Either is empty if it is unknown.
func Locate(address uint64) (path, function string) {
	var region windows.MemoryBasicInformation
	if windows.VirtualQuery(uintptr(address), &region, unsafe.Sizeof(region)) != nil || region.AllocationBase == 0 {
		return "", ""
	}
	base, name := uint64(region.AllocationBase), make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetModuleFileName(windows.Handle(base), &name[0], uint32(len(name))); err != nil {
		return "", ""
	}
	start := address
	if entry, _, _ := lookUpFunction.Call(uintptr(address), uintptr(unsafe.Pointer(new(uint64))), 0); entry != 0 {
		start = base + uint64(*At[uint32](uint64(entry)))
	}
	if exported := exportAt(base, start); exported != "" {
		return windows.UTF16ToString(name), fmt.Sprintf("%s+%#x", exported, address-start)
	}
	return windows.UTF16ToString(name), fmt.Sprintf("offset %#x", address-base)
}

// exportAt returns the name under which a loaded library exports an address, if it does.
func exportAt(base, address uint64) string {
	at := func(offset uint32) uint64 { return base + uint64(offset) }
	header := At[peHeader](at(*At[uint32](at(peHeaderLink))))
	directory := header.Optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress
	if directory == 0 {
		return ""
	}
	exports := At[exportDirectory](at(directory))
	for i := range exports.NameCount {
		ordinal := uint32(*At[uint16](at(exports.Ordinals + 2*i)))
		if at(*At[uint32](at(exports.Functions + 4*ordinal))) == address {
			return String(at(*At[uint32](at(exports.Names + 4*i))))
		}
	}
	return ""
}
