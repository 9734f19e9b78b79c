package vm

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// An Engine runs register code.
type Engine interface {
	// Run continues from the stack's position until it reaches an [ir.Exit],
	// or until an error has unwound the stack to there.
	Run(*Stack) error
	// Prepare resolves as much of a method's code as it can without the program
	// noticing, so that it can be compiled before it has run.
	Prepare(*Thread, *ir.Code) error
}

// A Position is where a frame stands.
//
//	     caller's registers   return   call   entry   arguments, locals, operands
//	... ┴──────────────────┴────────┴──────┴───────┴───────────────────────────── ...
//	    ^ caller's FP       FP-24    FP-16  FP-8    ^ FP = caller's FP + 8 × call.B
//
// call is the address of the calling instruction, and entry that of the
// method's [class.Entry] within the space. return belongs to the [Compiler].
type Position struct {
	FP      unsafe.Pointer
	PC      *ir.Instr
	Calling bool    // PC is a call whose arguments the callee has taken
	Machine uintptr // in place of PC, the return address of a compiled frame
}

// The offsets of a frame's header from its FP.
const (
	ReturnOffset = -24
	CallOffset   = -16
	EntryOffset  = -8
)

// Register returns one of the frame's registers.
func (p Position) Register(r uint16) *Value { return (*Value)(unsafe.Add(p.FP, uintptr(r)*8)) }

func (p Position) entry() class.Address {
	return class.Address(*(*uint64)(unsafe.Add(p.FP, EntryOffset)))
}

func (p Position) belowCall() Position {
	call := *(**ir.Instr)(unsafe.Add(p.FP, CallOffset))
	return Position{FP: unsafe.Add(p.FP, -8*int(call.B)), PC: call, Calling: true}
}

// Return pops the top frame, whose caller is interpreted or a stub, and gives
// the caller its result.
func (s *Stack) Return(result Value) {
	call := *(**ir.Instr)(unsafe.Add(s.FP, CallOffset))
	s.FP, s.PC = unsafe.Add(s.FP, -8*int(call.B)), (*ir.Instr)(unsafe.Add(unsafe.Pointer(call), 2*ir.InstrSize))
	*s.Register(call.A) = result
}

// Advance moves on to the next instruction.
func (p *Position) Advance() { p.PC = (*ir.Instr)(unsafe.Add(unsafe.Pointer(p.PC), ir.InstrSize)) }

// A Stack is the part of a thread that its engine works on. The position is
// that of the top frame, and must be up to date at every safepoint.
type Stack struct {
	Position
	Limit     unsafe.Pointer // no frame ends beyond it
	Countdown int            // of calls and loop iterations, to the next [Stack.Poll]
	Ticks     int64          // see [Compiler.Tick]
	Locks     []Lock         // the monitors held, in the order of entry
	Mutator   *core.Mutator
	Thread    *Thread
	Jump      uintptr // if not 0, the machine code in which the top frame is to go on

	frameLocks []frameLock // outermost first
	base       unsafe.Pointer
	space      unsafe.Pointer // the classes', which is six loads away through the VM
	upcalls    []Position     // where Java stood at each call from Go, outermost first
}

// pollInterval keeps the wait for a safepoint to about a tenth of a millisecond.
// It is prime, so that a loop does not stop at the same one of its calls every time.
const pollInterval = 8191

// The interpreter stops for the compiler once in so many calls of a method, and
// trips round a loop.
const (
	CallsPerNotice = 256
	TripsPerNotice = 256
)

// These are guesses at a thread's work. A tick is about the time that 256 interpreted instructions take.
const (
	tripInstructions = 16
	stepsPerTick     = 64 // calls and trips, in either engine
	bytesPerTick     = 16 // of a class file that is loaded and linked
)

func callInstructions(m *class.Method) int { return 10 + min(len(m.Code.Bytes)/4, 200) }

// Looped runs a Loop or Poll instruction at which the interpreter stopped.
func (s *Stack) Looped() error {
	if s.Countdown <= 0 {
		if err := s.Notice(); err != nil {
			return err
		}
	}
	if compiler := s.Thread.vm.compiler; compiler != nil && *s.PC.Trips()%TripsPerNotice == 0 {
		compiler.Tick(s, tripInstructions)
		compiler.Looped(s, s.Top().code)
	}
	if s.PC.Op == ir.Loop {
		s.PC = (*ir.Instr)(unsafe.Add(unsafe.Pointer(s.PC), s.PC.X))
	} else {
		s.Advance()
	}
	return nil
}

// Poll lets other threads run and a pause happen, and notices that the VM has halted or the call is cancelled.
func (s *Stack) Poll() error {
	s.Ticks += int64(pollInterval-s.Countdown) / stepsPerTick
	s.Countdown = pollInterval
	s.Thread.takeTurns()
	s.Mutator.Poll()
	s.Thread.obeySuspension()
	if s.Thread.vm.halted.Load() {
		return ErrHalted
	}
	if s.Thread.watch.due() {
		return s.Thread.nextStage(false)
	}
	return nil
}

func (s *Stack) entryAt(a class.Address) *class.Entry { return (*class.Entry)(unsafe.Add(s.space, a)) }

// Leaf returns raw access to the heap.
func (s *Stack) Leaf() Leaf { return Leaf{s.Thread} }

// stubs are the instructions at which frames stand when they run no bytecode.
type stubs struct {
	enter    *ir.Instr // a method that has not started; its arguments are live
	native   *ir.Instr // a native method; its arguments are in handles
	upcall   *ir.Instr // the call that Go makes; an Exit follows it
	compiled *ir.Instr // the call that compiled code makes; a Resume follows it

	wayOut uintptr // see [Compiler.WayOut]
}

// upcallRegisters is the size of the frame that stands for Go code. Register 0
// takes the result; the rest charges the Java stack for the Go stack.
const upcallRegisters = 32

func (vm *VM) makeStubs() error {
	code := []ir.Instr{
		{Op: ir.Rare},
		{Op: ir.CallStatic, B: upcallRegisters}, {Op: ir.Profile}, {Op: ir.Exit},
		{Op: ir.CallStatic, A: 1, B: ir.HeaderRegisters}, {Op: ir.Profile}, {Op: ir.Resume},
	}
	space := vm.Classes.Space
	address, err := space.Allocate(nil, uintptr(len(code))*ir.InstrSize)
	if err != nil {
		return err
	}
	placed := unsafe.Slice((*ir.Instr)(space.At(address)), len(code))
	copy(placed, code)
	vm.stubs = stubs{enter: (*ir.Instr)(space.At(0)), native: &placed[0], upcall: &placed[1], compiled: &placed[4]}
	vm.engine = vm.parts.NewEngine(vm)
	if vm.parts.NewCompiler != nil {
		vm.compiler, err = vm.parts.NewCompiler(vm)
	}
	if vm.compiler != nil {
		vm.stubs.wayOut = vm.compiler.WayOut()
	}
	return err
}

// Top returns the frame at the stack's position.
func (s *Stack) Top() Frame { return s.Thread.vm.frameAt(s.Position) }

// Note records a mishap at the top frame's instruction.
func (s *Stack) Note(m ir.Mishap) {
	f := s.Top()
	f.code.Note(f.index, m)
}

// ClaimSite charges what the VM allocates next to the top frame's bytecode, if
// that is the program's.
func (s *Stack) ClaimSite() {
	if sites := s.Thread.vm.config.Hooks.Code.Sites; sites != nil {
		if f := s.Top(); f.code != nil && f.code.SetsSites {
			s.Mutator.Site = uint64(sites.SiteOf(f.Method, f.BCI)) << object.SiteShift
		}
	}
}

// end returns the first free address above the top frame.
func (s *Stack) end() unsafe.Pointer {
	if s.FP == nil {
		return s.base
	}
	if s.Machine != 0 {
		return unsafe.Add(s.FP, s.Thread.vm.compiler.SafepointAt(s.Machine).FrameBytes+SavedRegisterBytes)
	}
	f := s.Top()
	if f.code != nil {
		return unsafe.Add(s.FP, f.code.FrameBytes)
	}
	return unsafe.Add(s.FP, 8*len(f.Method.Traits().Params))
}

// Push starts a frame for m as the call instruction at the position would.
func (s *Stack) Push(m *class.Method) {
	callee := Position{FP: unsafe.Add(s.FP, 8*int(s.PC.B)), PC: s.Thread.vm.stubs.enter}
	for i := range ir.InlineArguments {
		*callee.Register(uint16(i)) = *s.Register(s.PC.Argument(i))
	}
	s.PC.Profile().Counts[0].Add()
	s.Thread.vm.Classes.Space.Entry(m.Entry).Heat++
	s.Thread.vm.Link(callee, s.PC, m.Entry)
	s.Position = callee
}

// Arrive starts a frame for an entry, whose arguments compiled code has put at fp.
func (s *Stack) Arrive(fp unsafe.Pointer, entry class.Address) error {
	vm := s.Thread.vm
	s.Position = Position{FP: fp, PC: vm.stubs.enter}
	if *s.ReturnAddress() != vm.stubs.wayOut { // else the interpreter has made the call, and its header
		vm.Link(s.Position, nil, entry)
	}
	e := s.entryAt(entry)
	start := e.Start
	if e.Heat++; class.Address(start) == 0 || e.Heat%CallsPerNotice == 0 || s.Countdown <= 0 || uintptr(fp)+uintptr(start>>32) > uintptr(s.Limit) {
		return s.enterSlowly()
	}
	s.PC = (*ir.Instr)(unsafe.Add(s.space, class.Address(start)))
	return nil
}
