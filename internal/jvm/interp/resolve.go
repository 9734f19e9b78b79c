package interp

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/order"
)

// resolve replaces a Resolve instruction with the operation that it stands
// for. While this thread is still initialising the class concerned, other
// threads must wait at the instruction; so it stays, and its work is done here.
func (s *step) resolve() error {
	f, in := s.bytecode()
	switch { // a test of null resolves nothing
	case in.Op == bytecode.Instanceof && s.ref(s.PC.B) == object.Null:
		return s.produce(0)
	case in.Op == bytecode.Checkcast && s.ref(s.PC.B) == object.Null:
		return s.finish(nil)
	}
	return s.replace(f, in)
}

func (s *step) replace(f vm.Frame, in bytecode.Instruction) error {
	caller, index := f.Method.Version, uint16(in.Index)
	switch in.Op {
	case bytecode.Ldc, bytecode.Ldc2W:
		return s.resolveConstant(caller, index)
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		return s.resolveField(f.Method, index, in.Op)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		return s.resolveCall(f, index, in.Op)
	case bytecode.Newarray:
		const kinds, firstCode = "ZCFDBSIJ", 4
		return s.resolveNewArray(s.in.vm.Primitive(class.Kind(kinds[in.Value-firstCode])))
	}
	c, err := s.t.Linking.ResolveClass(caller, index)
	if err != nil {
		return err
	}
	switch in.Op {
	case bytecode.Anewarray:
		return s.resolveNewArray(c)
	case bytecode.Checkcast:
		return s.quicken(ir.CheckCast, 0, c)
	case bytecode.Instanceof:
		return s.quicken(ir.InstanceOf, 0, c)
	}
	if c.Flags.Has(classfile.Abstract | classfile.Interface) {
		return class.Errorf("InstantiationError", "%s", c.JavaName())
	}
	if err := s.t.Linking.Initialize(c); err != nil {
		return err
	}
	if c.Name != "java/lang/Class" {
		if isReadyFor(f.Method, c) {
			return s.quicken(ir.New, c.Size, c)
		}
		s.PC.Y = uint32(c.ID)
		s.Note(ir.Early)
	}
	return s.produceObject(s.t.New(c))
}

// isReadyFor reports whether no thread that runs m will have to wait for c's initializer. That holds
// even while it runs, if m is a static method of c: every caller of one initialises c first, so no
// other thread can have entered it.
func isReadyFor(m *class.Method, c *class.Class) bool {
	return c.IsInitialized() || m.Class == c && m.IsStatic()
}

func (s *step) quicken(op ir.Op, x uintptr, c *class.Class) error {
	s.PC.X, s.PC.Y = int32(x), uint32(c.ID)
	s.PC.Quicken(op)
	return nil
}

func (s *step) resolveNewArray(component *class.Class) error {
	c, err := s.t.Loading.ArrayOf(component)
	if err != nil {
		return err
	}
	return s.quicken(ir.NewArray, component.Kind.Size(), c)
}

func (s *step) resolveConstant(caller *class.Version, index uint16) error {
	k, err := s.t.Linking.ResolveConstant(caller, index)
	switch {
	case err != nil:
		return err
	case k.Class != nil:
		return s.quicken(ir.Mirror, 0, k.Class)
	case k.Kind == class.Reference:
		return s.quicken(ir.Constant, uintptr(k.Index), caller.Class)
	}
	s.PC.SetConst(k.Value.Long())
	s.PC.Quicken(ir.Const)
	return nil
}

// fieldOps are the operations for one kind of field.
type fieldOps struct{ get, put, getStatic, putStatic ir.Op }

func opsFor(k class.Kind) fieldOps {
	switch k {
	case class.Boolean:
		return fieldOps{ir.Get8, ir.PutBool, ir.GetStatic8, ir.PutStaticBool}
	case class.Byte:
		return fieldOps{ir.Get8, ir.Put8, ir.GetStatic8, ir.PutStatic8}
	case class.Char:
		return fieldOps{ir.GetChar, ir.Put16, ir.GetStaticChar, ir.PutStatic16}
	case class.Short:
		return fieldOps{ir.GetShort, ir.Put16, ir.GetStaticShort, ir.PutStatic16}
	case class.Long, class.Double:
		return fieldOps{ir.Get64, ir.Put64, ir.GetStatic64, ir.PutStatic64}
	case class.Reference:
		return fieldOps{ir.GetRef, ir.PutRef, ir.GetStaticRef, ir.PutStaticRef}
	}
	return fieldOps{ir.Get32, ir.Put32, ir.GetStatic32, ir.PutStatic32}
}

func (s *step) resolveField(m *class.Method, index uint16, code bytecode.Op) error {
	f, err := s.t.Linking.ResolveField(m, index, code)
	if err == nil && f.IsStatic() {
		err = s.t.Linking.Initialize(f.Class)
	}
	if err != nil {
		return err
	}
	if f.IsStatic() && !isReadyFor(m, f.Class) {
		s.PC.X, s.PC.Y = int32(f.Offset), uint32(f.Class.ID)
		if s.Note(ir.Early); code == bytecode.Getstatic {
			defer order.Keep()
			return s.produce(s.Leaf().Get(object.Null, f))
		}
		order.Keep()
		s.Leaf().Set(object.Null, f, *s.Register(s.PC.A))
		order.Fence()
		return s.finish(nil)
	}
	ops := opsFor(f.Kind)
	op := [...]ir.Op{ops.getStatic, ops.putStatic, ops.get, ops.put}[code-bytecode.Getstatic]
	if f.Flags.Has(classfile.Volatile) && (op == ops.put || op == ops.putStatic) {
		if op, s.PC.C = ir.PutVolatile, uint16(f.Kind); f.IsStatic() {
			op = ir.PutStaticVolatile
		}
	}
	return s.quicken(op, f.Offset, f.Class)
}

func (s *step) quickenCall(op ir.Op, x uint32) error {
	s.PC.X = int32(x)
	s.PC.Quicken(op)
	return nil
}

func (s *step) resolveCall(f vm.Frame, index uint16, code bytecode.Op) error {
	caller := f.Method.Version
	if ir.TakesAppendix(&caller.File.Pool, code, index) {
		target, appendix, err := s.t.Linking.LinkCall(f, index)
		if err != nil {
			return err
		} else if s.PC.LoadsAppendix() {
			return s.quicken(ir.Constant, uintptr(appendix), caller.Class)
		}
		return s.quickenCall(ir.CallStatic, uint32(target.Entry))
	}
	m, err := s.t.Linking.ResolveMethod(caller, index, code)
	switch {
	case err != nil:
		return err
	case m.IsPolymorphic():
		_, _, descriptor := caller.File.Pool.Member(index)
		return s.resolvePrimitive(m, descriptor)
	case m.IsStatic():
		if err := s.t.Linking.Initialize(m.Class); err != nil {
			return err
		}
		if !isReadyFor(f.Method, m.Class) {
			s.PC.X = int32(m.Entry)
			s.Note(ir.Early)
			s.Push(m)
			return nil
		}
	}
	if code == bytecode.Invokespecial && caller.IsInterface() && !m.IsConstructor() {
		return s.quickenVirtual(caller.Class, m, true)
	}
	named, err := s.t.Linking.ResolveClass(caller, caller.File.Pool.Owner(index))
	switch op := instructionFor(m); {
	case err != nil:
		return err
	case code == bytecode.Invokeinterface: // whatever the method, the receiver must be checked
	case op != ir.Resolve:
		return s.quickenCall(op, 0)
	case m.IsStatic():
		return s.quickenCall(ir.CallStatic, uint32(m.Entry))
	case code == bytecode.Invokespecial || m.IsBound():
		return s.quickenCall(ir.CallDirect, uint32(m.Entry))
	}
	return s.quickenVirtual(named, m, false)
}

func (s *step) quickenVirtual(named *class.Class, m *class.Method, special bool) error {
	call, err := s.in.vm.Classes.CallThrough(named, m, special)
	if err != nil {
		return err
	}
	return s.quickenCall(ir.CallVirtual, uint32(call.Entry))
}

// instructionFor returns the instruction that does all of a method's work, or Resolve.
func instructionFor(m *class.Method) ir.Op {
	switch m.Traits().Intrinsic {
	case intrinsic.GetClass:
		return ir.ClassOf
	case intrinsic.Sqrt:
		return ir.SqrtD
	}
	return ir.Resolve
}

// resolvePrimitive links one of the calls that method handles are built from.
func (s *step) resolvePrimitive(m *class.Method, descriptor string) error {
	var op ir.Op
	switch m.Name {
	case "invokeBasic":
		return s.quickenCall(ir.InvokeBasic, 0)
	case "linkToStatic":
		op = ir.LinkToStatic
	case "linkToSpecial":
		op = ir.LinkToSpecial
	case "linkToVirtual", "linkToInterface":
		op = ir.LinkToVirtual
	default:
		return s.resolveDowncall(m, descriptor)
	}
	params, _ := class.AppendKinds(nil, descriptor)
	return s.quickenCall(op, uint32(s.PC.Argument(len(params)-1)))
}

// resolveDowncall links the primitive that calls a foreign function.
func (s *step) resolveDowncall(m *class.Method, descriptor string) error {
	code := s.in.vm.NativeCode()
	if code == nil || m.Name != "linkToNative" {
		return class.Errorf("UnsatisfiedLinkError", "'%s'", m)
	}
	target, err := code.Downcall(s.t, descriptor)
	if err != nil {
		return err
	}
	return s.quickenCall(ir.CallStatic, uint32(target.Entry))
}
