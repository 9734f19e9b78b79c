package vm

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// A Native is a method written in Go. Its functions get one value for each parameter,
// the receiver first. Bound to a method that has bytecode, it is an intrinsic.
//
// A function may return [ErrDeclined] before it changes anything. The call then goes
// from Leaf to Func, if both are set, and at last to the bytecode.
type Native struct {
	Leaf func(Leaf, []Value) (Value, error)
	Func func(*Thread, []Value) (Value, error)
	// Wanted, if not nil, says whether a VM has a use for an intrinsic.
	Wanted func(*VM) bool
}

// ErrDeclined passes a call on; see [Native].
var ErrDeclined = errors.New("the intrinsic declined the call")

// Natives finds the Go code for the JDK's methods.
type Natives interface {
	// Lookup returns the Go code for a method, or nil.
	Lookup(m *class.Method) *Native
}

// A body is how a method runs.
type body struct {
	traits *class.Traits
	native *Native
	code   atomic.Pointer[ir.Code]
}

func (vm *VM) bodySlot(m *class.Method) *atomic.Pointer[body] {
	return &vm.linksOf(m.Version).bodies[m.Index]
}

func (vm *VM) bodyOf(m *class.Method) *body {
	slot := vm.bodySlot(m)
	if b := slot.Load(); b != nil {
		return b
	}
	b := &body{traits: m.Traits()}
	if !m.Edited {
		b.native = vm.goCode(m)
	}
	if b.native == nil && m.Flags.Has(classfile.Native) {
		if plain := vm.Unprefixed(m); plain != nil {
			b.native = vm.goCode(plain)
		}
	}
	slot.CompareAndSwap(nil, b)
	return slot.Load()
}

func (vm *VM) goCode(m *class.Method) *Native {
	if m.Class.Loader.Privileged || m.Class.IsJDKTool() {
		if n := vm.libraryNative(m); n != nil && (n.Wanted == nil || n.Wanted(vm)) {
			return n
		}
	} else if vm.config.Hooks.Natives != nil && m.Flags.Has(classfile.Native) {
		return vm.config.Hooks.Natives.Lookup(m)
	}
	return nil
}

// Bind gives Go code to a native method, from its next call on.
func (vm *VM) Bind(m *class.Method, code *Native) {
	vm.rebind(m.Latest(), &body{traits: m.Traits(), native: code})
}

// Enter starts the method whose frame stands at [ir.Enter]. A native runs to
// its end, leaving the position after the call.
func (s *Stack) Enter() error {
	switch e := s.entryAt(s.entry()); {
	case s.Countdown <= 0:
	case e.Start == startsCompiled:
		if s.takeCode(e) {
			return nil
		}
	case e.Leaf != 0 && e.Heat%CallsPerNotice != 0:
		return s.enterLeaf(atomic.LoadUint32(&e.Leaf))
	}
	return s.enterSlowly()
}

// enterSlowly is Enter for any method. Machine code that has refused to start is tried again, unless the stack is short.
func (s *Stack) enterSlowly() error {
	vm := s.Thread.vm
	m := vm.Classes.MethodAt(s.entry())
	if m.IsPolymorphic() { // before any safepoint, since m does not describe the arguments
		var err error
		if m, err = s.enterHandle(m); err != nil {
			return err
		}
	}
	if s.Countdown <= 0 {
		if err := s.Notice(); err != nil {
			return err
		} else if vm.compiler != nil {
			vm.compiler.Tick(s, 0)
		}
		m = m.Latest()
	}
	if vm.compiler != nil && vm.Classes.Space.Entry(m.Entry).Heat%CallsPerNotice == 0 {
		vm.compiler.Tick(s, callInstructions(m))
		m = m.Latest()
	}
	b := vm.bodyOf(m)
	if b.native == nil && m.Flags.Has(classfile.Native) {
		var err error
		if b, err = s.Thread.linkNative(m); err != nil {
			return err
		}
	}
	if b.native != nil && b.native.Leaf != nil {
		if vm.Classes.Space.Entry(m.Entry).Leaf == 0 {
			vm.numberLeaf(m, b)
		}
		s.PC = vm.stubs.native
		result, err := b.native.Leaf(s.Leaf(), s.arguments(b))
		if err = s.leaveNative(result.Narrow(b.traits.Result), err); err != ErrDeclined {
			return err
		}
	}
	return s.start(m, b)
}

// start is Enter after any leaf.
func (s *Stack) start(m *class.Method, b *body) error {
	vm := s.Thread.vm
	if b.native != nil && b.native.Func != nil {
		s.PC = vm.stubs.native
		if err := s.leaveNative(s.Thread.runWithHandles(m, b, s.arguments(b))); err != ErrDeclined {
			return err
		}
	}
	s.PC = vm.stubs.enter
	code := b.code.Load()
	if code == nil {
		var err error
		if code, err = vm.translate(m, b); err == nil && vm.compilesAll() {
			err = vm.engine.Prepare(s.Thread, code)
		}
		if err != nil {
			return err
		} else if m != m.Latest() { // it was redefined meanwhile
			return s.Enter()
		}
	}
	if uintptr(s.FP)+code.FrameBytes > uintptr(s.Limit) {
		return s.Thread.stackOverflow()
	}
	switch s.PC = &code.Instrs[0]; {
	case vm.compiler == nil:
	case b.native == nil:
		vm.compiler.Started(s, code)
	default:
		vm.compiler.Declined(s, code)
	}
	return nil
}

// enterHandle turns the frame of a primitive of method handles into one of its
// target. Only a handle of the primitive itself, as the JDK's interpreter of
// lambda forms uses, makes such a frame.
func (s *Stack) enterHandle(m *class.Method) (_ *class.Method, err error) {
	l, offsets, classes := s.Leaf(), s.Thread.vm.Offsets(), s.Thread.vm.Classes
	become := func(entry class.Address) {
		*(*uint64)(unsafe.Add(s.FP, EntryOffset)) = uint64(entry)
		m = classes.MethodAt(entry)
	}
	for m.IsPolymorphic() {
		primitive, first := m.Name, object.Ref(*s.Register(0))
		var member object.Ref
		if n := classes.CallAt(s.entry()).Arguments; n > 0 {
			member = object.Ref(*s.Register(uint16(n - 1)))
		} else if primitive == "invokeBasic" {
			member = l.Load(l.Load(first, offsets.Form), offsets.Entry)
		} else {
			break
		}
		become(class.Address(l.Read(l.Load(member, offsets.Method), offsets.Target, class.Int)))
		if !m.IsStatic() && first == object.Null {
			return nil, NullPointer()
		} else if primitive == "linkToVirtual" || primitive == "linkToInterface" {
			if m, err = classes.CallAt(s.entry()).Target(l.ClassOf(first)); err != nil {
				return nil, err
			}
			become(m.Entry)
		}
	}
	return m, nil
}

func (vm *VM) translate(m *class.Method, b *body) (*ir.Code, error) {
	switch {
	case m.Flags.Has(classfile.Native) && vm.isLibrary(m.Class):
		return nil, class.Errorf("UnsatisfiedLinkError", "'%s': Tenure leaves out this native method of the JDK", m)
	case m.Flags.Has(classfile.Native):
		return nil, class.Errorf("UnsatisfiedLinkError", "'%s'", m)
	case m.Flags.Has(classfile.Abstract):
		return nil, class.Errorf("AbstractMethodError", "'%s'", m)
	}
	code, err := ir.Translate(m, vm.Classes.Space, vm.config.Hooks.Code)
	if err != nil {
		return nil, err
	}
	if b.code.CompareAndSwap(nil, code) && b.native == nil {
		vm.Publish(code)
	}
	return b.code.Load(), nil
}

func (s *Stack) arguments(b *body) []Value { return unsafe.Slice(s.Register(0), len(b.traits.Params)) }

func (s *Stack) leaveNative(result Value, err error) error {
	if s.Thread.hurry(); err == nil {
		s.Return(result)
	}
	return err
}

func (t *Thread) runWithHandles(m *class.Method, b *body, args []Value) (Value, error) {
	defer t.Release(t.Mark())
	for i, k := range b.traits.Params {
		args[i] = t.wrap(k, args[i])
	}
	if m.Flags.Has(classfile.Synchronized) {
		lock := t.Mirror(m.Class)
		if !m.IsStatic() {
			lock = args[0].Handle()
		}
		if err := t.Monitors.Lock(lock); err != nil {
			return 0, err
		}
		defer func() { _ = t.Monitors.Unlock(lock) }() // a native cannot have released it
	}
	result, err := b.native.Func(t, args)
	if err == ErrDeclined {
		for i, k := range b.traits.Params {
			args[i] = t.unwrap(k, args[i])
		}
		return 0, err
	}
	if err = t.orStop(err); err != nil {
		return 0, err
	}
	return t.unwrap(b.traits.Result, result), nil
}

// maxUpcalls keeps the Go stack within Go's limit whatever -Xss says.
const maxUpcalls = 100_000

// Call runs exactly the method m, with the receiver first among the arguments.
// It initialises no class and checks no type.
func (t *Thread) Call(m *class.Method, args ...Value) (Value, error) {
	s, traits := &t.stack, m.Traits()
	if len(args) != len(traits.Params) {
		panic(fmt.Sprintf("%d arguments for %s", len(args), m))
	}
	boundary := Position{FP: s.end()}
	callee := Position{FP: unsafe.Add(boundary.FP, 8*upcallRegisters), PC: t.vm.stubs.enter}
	if uintptr(callee.FP)+8*uintptr(len(args)) > uintptr(s.Limit) || len(s.upcalls) >= maxUpcalls {
		return 0, t.stackOverflow()
	}
	for i, k := range traits.Params {
		*callee.Register(uint16(i)) = t.unwrap(k, args[i])
	}
	s.upcalls = append(s.upcalls, s.Position)
	t.vm.Link(callee, t.vm.stubs.upcall, m.Entry)
	s.Position = callee
	s.skipEnter(m)
	err := s.run()
	s.Position, s.upcalls = s.upcalls[len(s.upcalls)-1], s.upcalls[:len(s.upcalls)-1]
	if err != nil || traits.Result == class.Void {
		return 0, err
	}
	return t.wrap(traits.Result, *boundary.Register(0)), nil
}

// skipEnter counts a call from Go, and starts the method as the interpreter's fast path would.
func (s *Stack) skipEnter(m *class.Method) {
	space := s.Thread.vm.Classes.Space
	e := space.Entry(m.Entry)
	e.Heat++
	if start := atomic.LoadUint64(&e.Start); s.Countdown > 0 && e.Heat%CallsPerNotice != 0 && uintptr(s.FP)+uintptr(start>>32) <= uintptr(s.Limit) {
		s.PC = (*ir.Instr)(space.At(class.Address(start)))
	}
}

// CallVirtual runs the method that the receiver, args[0], has for m.
func (t *Thread) CallVirtual(m *class.Method, args ...Value) (Value, error) {
	if args[0].Handle() == Null {
		return 0, NullPointer()
	}
	selected, err := t.ClassOf(args[0].Handle()).Select(m)
	if err != nil {
		return 0, err
	}
	return t.Call(selected, args...)
}

// MethodOf finds a method by its signature: "name(descriptor)", or only the
// name where c declares it and versions of the JDK differ in the descriptor.
func MethodOf(c *class.Class, signature string) (*class.Method, error) {
	var m *class.Method
	if i := strings.IndexByte(signature, '('); i >= 0 {
		m = c.FindMethod(signature[:i], signature[i:])
	} else {
		m = c.MethodNamed(signature)
	}
	if m == nil {
		return nil, class.Errorf("NoSuchMethodError", "%s.%s", c.JavaName(), signature)
	}
	return m, nil
}

func (t *Thread) libraryMethod(className, signature string) (*class.Method, error) {
	c, err := t.Loading.InitializedClass(className)
	if err != nil {
		return nil, err
	}
	return MethodOf(c, signature)
}

// CallLibrary initialises a class of the boot loader and runs exactly its
// method, static or not; see [MethodOf] for the signature.
func (t *Thread) CallLibrary(className, signature string, args ...Value) (Value, error) {
	m, err := t.libraryMethod(className, signature)
	if err != nil {
		return 0, err
	}
	return t.Call(m, args...)
}

// CallMethod runs the method that the receiver's class has for "name(descriptor)".
func (t *Thread) CallMethod(receiver Handle, signature string, args ...Value) (Value, error) {
	if receiver == Null {
		return 0, NullPointer()
	}
	m, err := MethodOf(t.ClassOf(receiver), signature)
	if err != nil {
		return 0, err
	}
	return t.Call(m, append([]Value{receiver.Value()}, args...)...)
}

// Construct makes an instance of a class of the boot loader, with the
// constructor that has the descriptor.
func (t *Thread) Construct(className, descriptor string, args ...Value) (Handle, error) {
	c, err := t.Loading.BootClass(className)
	if err != nil {
		return Null, err
	}
	return t.construct(c, descriptor, args...)
}

func (t *Thread) construct(c *class.Class, descriptor string, args ...Value) (Handle, error) {
	constructor := c.DeclaredMethod("<init>", descriptor)
	if constructor == nil {
		return Null, class.Errorf("NoSuchMethodError", "%s.<init>%s", c.JavaName(), descriptor)
	}
	object, err := t.New(c)
	if err == nil {
		_, err = t.Call(constructor, append([]Value{object.Value()}, args...)...)
	}
	return object, err
}
