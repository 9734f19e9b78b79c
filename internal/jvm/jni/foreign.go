//go:build linux || (windows && amd64)

package jni

import (
	"runtime"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/shortcut"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// For java.lang.foreign the class library knows the calling convention. It cuts arguments and
// structures into primitives, and names a register or a place on the stack for each. What is
// left for the VM is to move them between those places and Java's arguments.

const (
	abiPackage = "jdk/internal/foreign/abi/"
	abiType    = "L" + abiPackage + "ABIDescriptor;"
	placesType = "[L" + abiPackage + "VMStorage;"
)

func foreignNatives() []native.Set {
	return []native.Set{
		native.Class("jdk/internal/vm/ForeignLinkerSupport", native.Constant("isSupported0()Z", vm.Bool(true))),
		native.Class(abiPackage+"NativeEntryPoint",
			native.Func7("makeDowncallStub(Ljava/lang/invoke/MethodType;"+abiType+placesType+placesType+"ZIZ)J", makeDowncall),
			native.Func1("freeDowncallStub0(J)Z", func(t *vm.Thread, number int64) (bool, error) {
				_, found := vm.State[bridge](t.VM()).stubs.LoadAndDelete(number)
				return found, nil
			})),
		native.Class(abiPackage+"UpcallLinker",
			native.Func5("makeUpcallStub(Ljava/lang/invoke/MethodHandle;"+abiType+"L"+abiPackage+"UpcallLinker$CallRegs;ZJ)J", makeUpcall)),
		native.Class(abiPackage+"UpcallStubs", native.Func1("freeUpcallStub0(J)Z", freeUpcall)),
	}
}

// A place is where C has one value.
type place struct {
	area        area
	index, size int // on the stack, in bytes; otherwise the index is the register's number
}

type area uint8

const (
	intRegister area = iota
	floatRegister
	onStack
	target       // the function's address
	resultBuffer // the address of memory for a result that takes several registers
	stateBuffer  // the address of memory for errno
	heapOffset   // into the array that the argument before it is, or an address if that is null
)

func places(t *vm.Thread, array vm.Handle) []place {
	stack := int32(2) // the library numbers each processor's storage, and x86-64 has one more sort
	if runtime.GOARCH == "amd64" {
		stack++
	}
	list := make([]place, t.Length(array))
	for i := range list {
		storage := t.Element(array, i).Handle()
		if storage == vm.Null {
			list[i].area = heapOffset
			continue
		}
		p := place{index: int(t.Field(storage, library.StorageIndex).Int()), size: int(t.Field(storage, library.StorageSize).Int())}
		switch sort := t.Field(storage, library.StorageType).Int(); {
		case sort < stack:
			p.area = area(sort)
		case sort == stack:
			p.area = onStack
		default:
			p.area = target + area(p.index)
		}
		list[i] = p
	}
	return list
}

// result returns the register for a place among a frame's results.
func (p place) result(f *cabi.Frame) *uint64 {
	if p.area == floatRegister {
		return &f.OutFloat[p.index]
	}
	return &f.Out[cabi.ResultRegister(p.index)]
}

// argument is the same among its arguments.
func (p place) argument(f *cabi.Frame) *uint64 {
	if p.area == floatRegister {
		return &f.Float[p.index]
	}
	return &f.Int[cabi.ArgumentRegister(p.index)]
}

// eachResult pairs the registers of a result with their words in its buffer.
func eachResult(results []place, f *cabi.Frame, buffer uint64, move func(register, word *uint64)) {
	for _, p := range results {
		move(p.result(f), cabi.At[uint64](buffer))
		if buffer += 8; p.area == floatRegister {
			buffer += 8
		}
	}
}

func bytesOf(word *uint64) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(word)), 8) }

// A downcall is one shape of call from Java to C.
type downcall struct {
	arguments, results []place
	words              int // on the stack
}

func makeDowncall(t *vm.Thread, _, _, arguments, results vm.Handle, _ bool, _ int32, _ bool) (int64, error) {
	b, err := bridgeOf(t.VM())
	if err != nil {
		return 0, err
	}
	d := &downcall{arguments: places(t, arguments), results: places(t, results)}
	for _, p := range d.arguments {
		if p.area == onStack {
			d.words = max(d.words, (p.index+p.size+7)/8)
		}
	}
	number := b.lastStub.Add(1)
	b.stubs.Store(number, d)
	return number, nil
}

// Downcall implements [vm.NativeCode].
func (*support) Downcall(t *vm.Thread, descriptor string) (*class.Method, error) {
	b, err := bridgeOf(t.VM())
	if err != nil {
		return nil, err
	}
	m, known := b.downcalls.Load(descriptor)
	if !known {
		made, err := shortcut.NativeMethod(t, "java/lang/invoke/Downcall", "linkToNative", descriptor, &vm.Native{Func: callDown})
		if err != nil {
			return nil, err
		}
		m, _ = b.downcalls.LoadOrStore(descriptor, made)
	}
	return m.(*class.Method), nil
}

// callDown takes the library's NativeEntryPoint last.
func callDown(t *vm.Thread, args []vm.Value) (vm.Value, error) {
	e, err := envOf(t)
	if err != nil {
		return 0, err
	}
	stub, _ := e.bridge.stubs.Load(t.Field(args[len(args)-1].Handle(), library.DowncallStub).Long())
	c, err := e.begin(nil, 0)
	if err != nil {
		return 0, err
	}
	d, f := stub.(*downcall), &e.frame
	stack := e.stackWords(d.words)
	var results, state uint64
	var held []*heldArray
	for i, p := range d.arguments {
		word := uint64(args[i])
		if i+1 < len(d.arguments) && d.arguments[i+1].area == heapOffset {
			if word = uint64(args[i+1]); args[i].Handle() != vm.Null {
				held = append(held, e.hold(args[i].Handle()))
				word += held[len(held)-1].address - object.ElementsOffset
			}
		}
		switch p.area {
		case intRegister, floatRegister:
			*p.argument(f) = word
		case onStack:
			copy(unsafe.Slice((*byte)(unsafe.Pointer(&stack[0])), 8*len(stack))[p.index:][:p.size], bytesOf(&word))
		case target:
			e.function, f.Target = word, word
		case resultBuffer:
			results = word
		case stateBuffer:
			state = word
		}
	}
	if state != 0 && e.errno == nil {
		e.errno = cabi.Errno()
	}
	if e.run(); state != 0 {
		f.SaveState(state, *e.errno)
	}
	var value vm.Value
	if results != 0 {
		eachResult(d.results, f, results, func(register, word *uint64) { *word = *register })
	} else if len(d.results) > 0 {
		value = vm.Value(*d.results[0].result(f))
	}
	for _, h := range held {
		e.release(h, false)
	}
	return value, e.end(c)
}

// An upcall is a method handle that C can call.
type upcall struct {
	bridge             *bridge
	handle             *world.Global
	kinds              []class.Kind
	arguments, results []place
	resultBytes        int // of the buffer, if it needs one
}

func makeUpcall(t *vm.Thread, handle, _, convention vm.Handle, _ bool, resultBytes int64) (int64, error) {
	b, err := bridgeOf(t.VM())
	if err != nil {
		return 0, err
	}
	u := &upcall{
		bridge: b, resultBytes: int(resultBytes),
		arguments: places(t, t.Field(convention, library.UpcallArguments).Handle()), results: places(t, t.Field(convention, library.UpcallResults).Handle()),
	}
	typ, err := t.CallMethod(handle, "type()Ljava/lang/invoke/MethodType;")
	if err != nil {
		return 0, err
	}
	params := t.Field(typ.Handle(), library.MethodTypeParameters).Handle()
	for i := range t.Length(params) {
		u.kinds = append(u.kinds, t.FromMirror(t.Element(params, i).Handle()).Kind)
	}
	address, err := cabi.NewCallback(u.serve)
	if err != nil {
		return 0, class.Errorf("OutOfMemoryError", "Failed to allocate upcall stub: %v", err)
	}
	u.handle = t.NewGlobal(handle, "an upcall stub whose arena is open")
	b.upcalls.Store(address, u)
	return int64(address), nil
}

func freeUpcall(t *vm.Thread, address int64) (bool, error) {
	u, found := vm.State[bridge](t.VM()).upcalls.LoadAndDelete(uint64(address))
	if found {
		cabi.FreeCallback(uint64(address))
		u.(*upcall).handle.Release()
	}
	return found, nil
}

// serve attaches a thread of C's own for the rest of its life.
func (u *upcall) serve(f *cabi.Frame) {
	e := u.bridge.current()
	if e == nil {
		if e = u.bridge.attach("", 0, true); e == nil {
			if !u.bridge.vm.Halted() {
				cabi.Abort("A thread of native code cannot call Java: there is no memory for another Java thread.\n")
			}
			return
		}
	}
	e.enter(f, "an upcall", func() error {
		err := u.call(e, f)
		if err == nil {
			return nil
		}
		thrown, err := e.t.Catch(err)
		if err == nil { // C cannot ask for an exception, and would go on with a result of 0
			process.fatal("an upcall could not start: " + e.t.Describe(thrown))
		}
		return err
	})
}

func (u *upcall) call(e *env, f *cabi.Frame) (err error) {
	t := e.t
	handle := t.Local(u.handle)
	if e.unwinding != nil || handle == vm.Null {
		return e.unwinding
	}
	var buffer uint64
	args := append(make([]vm.Value, 0, 8), handle.Value())
	for i, p := range u.arguments {
		var word uint64
		switch p.area {
		case onStack:
			copy(bytesOf(&word), cabi.Slice[byte](f.Stack+uint64(p.index), p.size))
		case resultBuffer:
			if buffer, err = allocate(u.resultBytes); err != nil {
				return err
			}
			defer cabi.Free(buffer)
			word = buffer
		default:
			word = *p.argument(f)
		}
		args = append(args, primitive(u.kinds[i], word))
	}
	entry := t.Field(t.Field(handle, library.HandleForm).Handle(), library.FormEntry).Handle()
	value, err := t.Call(t.Linking.MemberMethod(entry), args...) // the library ends the process if the target throws
	if err == nil && buffer != 0 {
		eachResult(u.results, f, buffer, func(register, word *uint64) { *register = *word })
	} else if err == nil && len(u.results) > 0 {
		*u.results[0].result(f) = uint64(value)
	}
	return err
}
