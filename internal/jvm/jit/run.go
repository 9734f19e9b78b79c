package jit

import (
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Run implements [vm.Compiler].
func (c *Compiler) Run(s *vm.Stack) error {
	ctx := backend.Context{Stack: s, Thread: s.CurrentThread()}
	for {
		switch {
		case s.Jump != 0:
			address := s.Jump
			s.Jump = 0
			if c.target.Start(&ctx, s.FP, address); ctx.Stop == backend.Returned && ctx.FP == uintptr(s.FP) {
				s.Return(vm.Value(ctx.Value)) // as most calls from the interpreter end
				return nil
			}
		case s.PC.Op == ir.Resume: // the callee's header has the return address, then the result
			c.target.Resume(&ctx, unsafe.Add(s.FP, -vm.ReturnOffset), uintptr(*s.Register(0)), uint64(*s.Register(1)), nil)
		default:
			return nil
		}
		if err := c.serve(s, &ctx); err != nil {
			return err
		}
	}
}

// Proceed implements [vm.Compiler].
func (c *Compiler) Proceed(s *vm.Stack) error {
	u, exit := c.exitAt(s.Machine)
	if u.invalid {
		return c.leaveInvalid(s, 0)
	}
	ctx := backend.Context{Stack: s, Thread: s.CurrentThread()}
	c.target.Resume(&ctx, s.FP, s.Machine, 0, unsafe.Add(s.FP, exit.FrameBytes))
	if err := c.serve(s, &ctx); err != nil {
		return err
	}
	return c.Run(s)
}

// WayOut implements [vm.Compiler].
func (c *Compiler) WayOut() uintptr { return c.target.WayOut }

// Room implements [vm.Compiler].
func (c *Compiler) Room(address uintptr) uintptr { return c.cache.unitAt(address).stack }

// serve does what machine code stopped for, until the position is the interpreter's.
func (c *Compiler) serve(s *vm.Stack, ctx *backend.Context) error {
	var probe probe
	for {
		fp := unsafe.Add(s.Limit, int(ctx.FP-uintptr(s.Limit)))
		if probe.goesOn(ctx) {
			s.Countdown = 1
			c.target.Resume(ctx, fp, ctx.Address, 0, unsafe.Add(fp, probe.frameBytes))
			continue
		}
		switch ctx.Stop {
		case backend.Returned:
			s.Position = vm.Position{FP: fp}
			s.Return(vm.Value(ctx.Value))
			return nil
		case backend.Calling:
			entry := class.Address(ctx.Value)
			if ctx.Leaf = atomic.LoadUint32(&c.vm.Classes.Space.Entry(entry).Leaf); ctx.Leaf != 0 {
				c.target.ServeLeaf(ctx)
				continue
			}
			return c.call(s, fp, entry, class.Address(ctx.Resolved))
		case backend.Failed:
			return s.LeafFailed(ctx.Err)
		case backend.Faulted:
			u := c.cache.unitAt(ctx.Address)
			if u == nil { // a routine, which so declines
				return s.Arrive(fp, class.Address(ctx.Value))
			}
			c.target.Resume(ctx, fp, u.recovery(ctx.Address), 0, s.Limit)
			continue
		case backend.Diverted:
			s.Position = vm.Position{FP: unsafe.Add(fp, -int(c.SafepointAt(ctx.Address).FrameBytes)), Machine: ctx.Address}
			return c.leaveInvalid(s, vm.Value(ctx.Value))
		}
		s.Position = vm.Position{FP: fp, Machine: ctx.Address}
		u, exit := c.exitAt(ctx.Address)
		switch exit.Op {
		case ssa.Trap:
			if exit.Reason == ssa.OuterLoop {
				hasten(&exit.Scope.Code.Instrs[exit.Scope.Index])
			}
			c.trapped(u, exit)
			return c.Deoptimize(s)
		case ssa.Throw:
			return (&waiting{c, s, u, exit}).throw()
		}
		c.slow.noteExit(exit)
		mark := s.Thread.Mark()
		result, err := (&waiting{c, s, u, exit}).work()
		if s.Thread.Release(mark); err != nil {
			return err
		} else if u.invalid && exit.Resume != ssa.NoResume {
			return c.leaveInvalid(s, 0)
		} else if exit.Op == ssa.Poll && c.polled(s, u, exit, &probe) {
			return c.Deoptimize(s)
		}
		c.target.Resume(ctx, fp, ctx.Address, result, unsafe.Add(fp, exit.FrameBytes))
	}
}

// recovery returns where the code goes on after a fault.
func (u *unit) recovery(address uintptr) uintptr {
	offset, expected := u.recoveries[uint32(address-u.address)]
	if !expected {
		panic("a bus error in the code of " + nameOf(u.code.Method))
	}
	return u.address + uintptr(offset)
}

// call starts a method that has no machine code, or whose code cannot start.
func (c *Compiler) call(s *vm.Stack, fp unsafe.Pointer, entry, resolved class.Address) error {
	if entry != 0 {
		c.slow.noteCall(c.vm, entry)
		return s.Arrive(fp, entry)
	}
	classes, callee := c.vm.Classes, vm.Position{FP: fp}
	m, err := classes.Space.Dispatch(s.Leaf().ClassOf(object.Ref(*callee.Register(0))), classes.CallAt(resolved))
	if err != nil {
		callee.Machine = *callee.ReturnAddress() // any address marks the frame as compiled
		s.Position = c.vm.Caller(callee)
		return err
	}
	return s.Arrive(fp, m.Entry)
}

// waiting is a compiled frame, on top of the stack, at one of its exits.
type waiting struct {
	c    *Compiler
	s    *vm.Stack
	unit *unit
	exit *regalloc.Exit
}

// value reads an operand that is not a removed object. A reference is raw.
func (w *waiting) value(o regalloc.Operand) vm.Value {
	source, index := o.Split()
	if source == regalloc.Constant {
		return vm.Long(w.unit.exits.Constants[index])
	}
	switch word := *w.s.Register(uint16(index)); source {
	case regalloc.IntWord:
		return word.Narrow(class.Int)
	case regalloc.ReferenceWord:
		return vm.Value(object.Ref(word))
	default:
		return word
	}
}

func (w *waiting) ref(arg int) object.Ref     { return object.Ref(w.value(w.exit.Args[arg])) }
func (w *waiting) handle(arg int) vm.Handle   { return w.s.Leaf().Handle(w.ref(arg)) }
func (w *waiting) class(arg int) *class.Class { return w.s.Leaf().ClassOf(w.ref(arg)) }

// work is the slow path of the exit's operation.
func (w *waiting) work() (result uint64, err error) {
	s, t, exit := w.s, w.s.Thread, w.exit
	switch exit.Op {
	case ssa.Poll:
		if err = s.Notice(); err == nil {
			w.c.Tick(s, 0)
		}
		return 0, err
	case ssa.New, ssa.NewArray, ssa.NewMultiArray:
		return w.allocate()
	case ssa.Raise:
		return 0, w.raise()
	case ssa.Finalize:
		return 0, t.RegisterFinalizer(w.handle(0))
	case ssa.Lock:
		return 0, s.EnterMonitor(w.handle(0))
	case ssa.Unlock:
		return 0, t.Monitors.Unlock(w.handle(0))
	case ssa.Store:
		s.Mutator.Store(w.ref(0), uintptr(exit.Offset), w.ref(1))
	case ssa.StoreElement:
		s.Mutator.Store(w.ref(0), vm.ElementOffset(class.Reference, int(w.value(exit.Args[2]))), w.ref(1))
	case ssa.CheckStore:
		return w.subtype(w.class(1), w.class(0).Component), nil
	default:
		return w.subtype(w.class(0), exit.Class), nil
	}
	return 0, nil
}

func (w *waiting) subtype(have, want *class.Class) uint64 {
	_ = w.c.vm.Classes.Space.RememberSubtype(have, want) // without room, it is only asked again
	if have.IsSubtypeOf(want) {
		return uint64(class.IsSubtype)
	}
	return uint64(class.NotSubtype)
}

func (w *waiting) allocate() (_ uint64, err error) {
	t, c := w.s.Thread, w.exit.Class
	var obj vm.Handle
	switch w.exit.Op {
	case ssa.New:
		if obj, err = t.New(c); err == nil { // the code writes its first fields without marking cards
			start := uintptr(w.s.Leaf().Ref(obj)) * object.WordSize
			w.c.vm.Heap.Barrier().WroteRange(start, start+c.Size)
		}
	case ssa.NewArray:
		obj, err = t.NewArray(c.Component, int(w.value(w.exit.Args[0])))
	default:
		lengths := make([]int32, len(w.exit.Args))
		for i, arg := range w.exit.Args {
			lengths[i] = w.value(arg).Int()
		}
		obj, err = t.NewMultiArray(c, lengths)
	}
	return uint64(w.s.Leaf().Ref(obj)), err
}
