// Package interp runs register code.
//
// One loop, run, does everything that is common. It makes no Go call, so that
// its state stays in machine registers; Java calls only move its frame pointer.
// For anything else it stores its position and returns the reason. The slow
// path then throws, or does the work and moves on, or repairs the cause
// (resolves a name, fills a table, lets a pause happen) so that the same
// instruction can be run again.
package interp

import (
	"math"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// An interpreter holds what every thread's loop reads.
type interpreter struct {
	heap      unsafe.Pointer
	space     unsafe.Pointer
	owners    unsafe.Pointer // the Class objects, by type id
	cards     unsafe.Pointer // nil unless the barrier marks cards
	unlogged  unsafe.Pointer // nil unless it coalesces
	cardsOnly bool           // it marks cards and logs nothing
	offsets   *vm.Offsets
	vm        *vm.VM

	// As constants, Go would load these into registers again after every instruction.
	leastInt, greatestInt, leastLong float64
	greatestLong                     int64
}

// New returns the interpreter of a VM.
func New(machine *vm.VM) vm.Engine { return newInterpreter(machine, machine.Heap.Barrier()) }

func newInterpreter(machine *vm.VM, b barrier.Barrier) *interpreter {
	return &interpreter{
		heap: machine.Heap.Memory().Base(), space: machine.Classes.Space.Base(), owners: machine.Heap.Owners(),
		cards: b.Cards, unlogged: b.Unlogged, cardsOnly: b.MarksCards() && !b.Logs(),
		offsets: machine.Offsets(), vm: machine,
		leastInt: math.MinInt32, greatestInt: math.MaxInt32, leastLong: math.MinInt64, greatestLong: math.MaxInt64,
	}
}

// A reason says why the loop stopped.
type reason uint8

const (
	entering reason = iota // a method that the loop could not start
	finished
	looping
	resuming
	landed // an exception has come to a handler in compiled code
	unresolved
	rare
	nullPointer
	outOfBounds
	divisionByZero
	allocating
	finalizable
	unknownTarget  // the receiver's table lacks the selector
	unknownSubtype // an object's table does not say whether it fits
	notSubtype
	volatileWrite
	logging // a write that needs the barrier's slow path
	throwing
	locking
	unlocking
)

// Run implements [vm.Engine].
func (in *interpreter) Run(s *vm.Stack) error {
	for {
		var err error
		why := landed
		if s.Machine == 0 {
			why = in.run(s)
		}
		switch why {
		case finished:
			return nil
		case entering:
			err = s.Enter()
		case looping:
			err = s.Looped()
		case resuming:
			err = in.vm.Compiler().Run(s)
		case landed:
			err = in.vm.Compiler().Proceed(s)
		default:
			mark := s.Thread.Mark()
			s.ClaimSite()
			err = (&step{in: in, Stack: s, t: s.Thread}).slowPath(why)
			s.Thread.Release(mark)
		}
		if s.Jump != 0 {
			err = in.vm.Compiler().Run(s)
		}
		if err != nil {
			if err = s.Unwind(err); err != nil {
				return err
			}
		}
	}
}

// The loop is so large that Go inlines only the tiniest functions into it:
// these, which are each one expression.

type frame struct{ p unsafe.Pointer }

func (f frame) long(r uint16) int64     { return *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) int(r uint16) int32      { return *(*int32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) ref(r uint16) uintptr    { return *(*uintptr)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) float(r uint16) float32  { return *(*float32)(unsafe.Add(f.p, uintptr(r)*8)) }
func (f frame) double(r uint16) float64 { return *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) }

func (f frame) set(r uint16, v int64)         { *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) = v }
func (f frame) setInt(r uint16, v int32)      { *(*int64)(unsafe.Add(f.p, uintptr(r)*8)) = int64(v) }
func (f frame) setDouble(r uint16, v float64) { *(*float64)(unsafe.Add(f.p, uintptr(r)*8)) = v }

func floatBits(v float32) int32 { return *(*int32)(unsafe.Pointer(&v)) }

type heap struct{ p unsafe.Pointer }

func (h heap) at(ref, offset uintptr) unsafe.Pointer { return unsafe.Add(h.p, ref*8+offset) }

func (h heap) load(ref, offset uintptr) uintptr {
	return uintptr(*(*uint32)(unsafe.Add(h.p, ref*8+offset)))
}

func (h heap) typeOf(ref uintptr) object.TypeID {
	return *(*object.TypeID)(unsafe.Add(h.p, ref*8+object.TypeOffset))
}

func (h heap) length(ref uintptr) uintptr {
	return uintptr(*(*uint32)(unsafe.Add(h.p, ref*8+object.LengthOffset)))
}

func (in *interpreter) mirror(id uint32) uintptr {
	return uintptr(*(*object.Ref)(unsafe.Add(in.owners, uintptr(id)*4)))
}

func (in *interpreter) record(id object.TypeID) *class.Record {
	return (*class.Record)(unsafe.Add(in.space, uintptr(id)*class.RecordSize))
}

func (in *interpreter) markCard(address uintptr) {
	*(*byte)(unsafe.Add(in.cards, address>>barrier.CardShift)) = barrier.DirtyCard
}
