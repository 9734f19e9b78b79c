package interp

import (
	"math"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/order"
)

// A step is the slow path of the instruction at the stack's position. The
// collector updates the operands in the frame, so they are read from there
// after whatever may collect.
type step struct {
	*vm.Stack
	in *interpreter
	t  *vm.Thread
}

func (s *step) ref(r uint16) object.Ref       { return object.Ref(*s.Register(r)) }
func (s *step) handle(r uint16) vm.Handle     { return s.Leaf().Handle(s.ref(r)) }
func (s *step) classOf(r uint16) *class.Class { return s.Leaf().ClassOf(s.ref(r)) }

// named returns the class whose id the instruction holds.
func (s *step) named() *class.Class { return s.in.vm.Classes.ByID(object.TypeID(s.PC.Y)) }

// finish moves on, unless the work failed.
func (s *step) finish(err error) error {
	if err == nil {
		s.Advance()
	}
	return err
}

func (s *step) produce(v vm.Value) error {
	*s.Register(s.PC.A) = v
	return s.finish(nil)
}

func (s *step) produceObject(h vm.Handle, err error) error {
	if err != nil {
		return err
	}
	return s.produce(vm.Value(s.Leaf().Ref(h)))
}

func (s *step) slowPath(why reason) error {
	pc := s.PC
	switch why {
	case unresolved:
		return s.resolve()
	case rare:
		return s.rare()
	case nullPointer:
		return vm.NullPointer()
	case outOfBounds:
		return vm.OutOfBounds(int(s.Register(pc.C).Int()), int(s.Leaf().Length(s.ref(pc.B))))
	case divisionByZero:
		return vm.DivisionByZero()
	case allocating:
		if pc.Op == ir.New {
			return s.produceObject(s.t.New(s.named()))
		}
		return s.produceObject(s.t.NewArray(s.named().Component, int(s.Register(pc.B).Int())))
	case finalizable:
		return s.finish(s.t.RegisterFinalizer(s.handle(pc.B)))
	case unknownTarget:
		return s.selectTarget()
	case unknownSubtype:
		if pc.Op == ir.StoreRef {
			return s.in.vm.Classes.Space.RememberSubtype(s.classOf(pc.A), s.classOf(pc.B).Component)
		}
		return s.in.vm.Classes.Space.RememberSubtype(s.classOf(pc.B), s.named())
	case notSubtype:
		if pc.Op == ir.StoreRef {
			return vm.CannotStore(s.classOf(pc.A))
		}
		return vm.CannotCast(s.classOf(pc.B), s.named())
	case volatileWrite:
		object := s.ref(pc.B)
		if pc.Op == ir.PutStaticVolatile {
			object = s.Leaf().Mirror(s.named())
		}
		order.Keep()
		s.Leaf().Write(object, uintptr(pc.X), class.Kind(pc.C), *s.Register(pc.A))
		order.Fence()
		return s.finish(nil)
	case logging:
		s.storeRef()
		return s.finish(nil)
	case throwing:
		return s.t.Throw(s.handle(pc.B))
	case locking:
		return s.finish(s.EnterMonitor(s.handle(pc.B)))
	}
	return s.finish(s.t.Monitors.Unlock(s.handle(pc.B)))
}

// storeRef does a write whose checks have passed.
func (s *step) storeRef() {
	switch pc, value := s.PC, s.ref(s.PC.A); pc.Op {
	case ir.PutStaticRef:
		s.Mutator.Store(object.Ref(s.in.mirror(pc.Y)), uintptr(pc.X), value)
	case ir.StoreRef:
		s.Mutator.Store(s.ref(pc.B), elements+uintptr(s.Register(pc.C).Int())*object.RefSize, value)
	default:
		s.Mutator.Store(s.ref(pc.B), uintptr(pc.X), value)
	}
}

// bytecode returns the top frame, and the bytecode that its instruction came from.
func (s *step) bytecode() (vm.Frame, bytecode.Instruction) {
	f := s.Top()
	in, _ := bytecode.Decode(f.Method.Code.Bytes, f.BCI) // it was decoded once before
	return f, in
}

func (s *step) rare() error {
	pc := s.PC
	switch pc.Op {
	case ir.EnterChecked:
		return s.finish(s.EnterChecked(s.handle(pc.B)))
	case ir.ExitChecked:
		return s.finish(s.ExitChecked(s.ref(pc.B)))
	case ir.CheckReleased:
		return s.finish(s.CheckReleased())
	}
	f, in := s.bytecode()
	switch in.Op {
	case bytecode.Return:
		s.Leaving()
		return s.finish(nil)
	case bytecode.Frem:
		return s.produce(vm.Float(float32(math.Mod(float64(s.Register(pc.B).Float()), float64(s.Register(pc.C).Float())))))
	case bytecode.Drem:
		return s.produce(vm.Double(math.Mod(s.Register(pc.B).Double(), s.Register(pc.C).Double())))
	}
	c, err := s.t.Linking.ResolveClass(f.Method.Version, uint16(in.Index))
	if err != nil {
		return err
	}
	lengths := make([]int32, in.Value)
	for i := range lengths {
		lengths[i] = s.Register(pc.B + uint16(i)).Int()
	}
	return s.produceObject(s.t.NewMultiArray(c, lengths))
}

// selectTarget fills in the receiver's table for the call at the position.
func (s *step) selectTarget() error {
	classes, entry := s.in.vm.Classes, class.Address(s.PC.X)
	if s.PC.Op == ir.LinkToVirtual {
		entry = s.t.Linking.MemberEntry(s.handle(uint16(s.PC.X)))
	}
	_, err := classes.Space.Dispatch(s.classOf(s.PC.C), classes.CallAt(entry))
	return err
}
