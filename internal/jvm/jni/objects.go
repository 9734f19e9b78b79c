//go:build linux || (windows && amd64)

package jni

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/natives/offheap"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// The functions for classes, references, exceptions, monitors and direct buffers.

func truth(v bool) (uint64, error) { return uint64(vm.Bool(v)), nil }

func status(err error) (uint64, error) {
	if err != nil {
		return failure, err
	}
	return ok, nil
}

func getVersion(e *env, _ *cabi.Frame) (uint64, error) {
	return uint64(slices.Max(e.bridge.versions())), nil
}

func getJavaVM(e *env, f *cabi.Frame) (uint64, error) {
	*cabi.At[uint64](f.Int[1]) = e.bridge.javaVM
	return ok, nil
}

func defineClass(e *env, f *cabi.Frame) (uint64, error) {
	loader := vm.Null
	if f.Int[2] != 0 {
		loader = e.instance(f.Int[2], "loader", "java/lang/ClassLoader")
	}
	bytes := slices.Clone(cabi.Slice[byte](f.Int[3], max(int(int32(f.Int[4])), 0)))
	return e.mirror(e.t.Loading.DefineClass(vm.Definition{Loader: e.t.Loading.LoaderOf(loader), Name: cabi.String(f.Int[1]), Bytes: bytes}))
}

func findClass(e *env, f *cabi.Frame) (uint64, error) {
	if f.Int[1] == 0 {
		return 0, class.Errorf("NoClassDefFoundError", "No class name given")
	}
	loader, err := e.callersLoader()
	if err != nil {
		return 0, err
	}
	name := cabi.String(f.Int[1])
	if len(name) > 2 && name[0] == 'L' && name[len(name)-1] == ';' { // HotSpot takes a descriptor too
		name = name[1 : len(name)-1]
	}
	c, err := e.t.Loading.LoadClass(loader, name)
	if err == nil {
		err = e.initializeClass(c)
	}
	return e.mirror(c, err)
}

func (e *env) initializeClass(c *class.Class) error {
	if c.File == nil {
		return nil
	}
	return e.t.Linking.Initialize(c)
}

// callersLoader returns the native method's loader, or that of the class which loads the library.
func (e *env) callersLoader() (*class.Loader, error) {
	t := e.t
	for f := range t.Walker.Frames() {
		if f.Method.Class.Name != librariesClass {
			return f.Method.Class.Loader, nil
		}
		from, err := t.CallLibrary(librariesClass, "getFromClass")
		if err != nil {
			return nil, err
		} else if c := t.FromMirror(from.Handle()); c != nil {
			return c.Loader, nil
		}
		break
	}
	return t.SystemLoader()
}

func getSuperclass(e *env, f *cabi.Frame) (uint64, error) {
	if c := e.class(f.Int[1]); !c.IsInterface() {
		return e.mirror(c.Super, nil)
	}
	return 0, nil
}

func isAssignableFrom(e *env, f *cabi.Frame) (uint64, error) {
	return truth(e.class(f.Int[1]).IsSubtypeOf(e.class(f.Int[2])))
}

func getModule(e *env, f *cabi.Frame) (uint64, error) {
	switch mirror := e.object(f.Int[1]); {
	case mirror == vm.Null:
		return 0, class.Errorf("NullPointerException", "class is null")
	case e.t.ClassOf(mirror).Name != "java/lang/Class":
		return 0, class.Errorf("IllegalArgumentException", "Invalid class")
	default:
		return e.local(e.t.Field(mirror, library.ClassModule).Handle()), nil
	}
}

func getObjectClass(e *env, f *cabi.Frame) (uint64, error) {
	return e.mirror(e.t.ClassOf(e.needed(f.Int[1], "object")), nil)
}

func isInstanceOf(e *env, f *cabi.Frame) (uint64, error) {
	h := e.object(f.Int[1])
	return truth(h == vm.Null || e.t.IsInstance(h, e.class(f.Int[2])))
}

func isSameObject(e *env, f *cabi.Frame) (uint64, error) {
	return truth(e.t.Same(e.object(f.Int[1]), e.object(f.Int[2])))
}

func isVirtualThread(e *env, f *cabi.Frame) (uint64, error) {
	h := e.object(f.Int[1])
	return truth(h != vm.Null && e.t.ClassOf(h).Extends("java/lang/BaseVirtualThread"))
}

func (e *env) allocate(c *class.Class) (vm.Handle, error) {
	if c.File == nil {
		return vm.Null, class.Errorf("InstantiationException", "%s", c.JavaName())
	}
	return e.t.New(c)
}

func allocObject(e *env, f *cabi.Frame) (uint64, error) { return e.made(e.allocate(e.class(f.Int[1]))) }

func newRef(k vm.RefKind) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) { return uint64(e.t.Refs.New(k, e.object(f.Int[1]))), nil }
}

func deleteRef(k vm.RefKind) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		e.t.Refs.Delete(k, vm.NativeRef(f.Int[1]))
		return 0, nil
	}
}

func getObjectRefType(e *env, f *cabi.Frame) (uint64, error) {
	if r := vm.NativeRef(f.Int[1]); e.t.Refs.InUse(r) {
		return uint64(r.Kind()), nil
	}
	return 0, nil
}

// ensureLocalCapacity refuses what HotSpot does, though the table grows as needed.
func ensureLocalCapacity(_ *env, f *cabi.Frame) (uint64, error) {
	if uint32(f.Int[1]) > 1<<16 {
		return failure, nil
	}
	return ok, nil
}

func pushLocalFrame(e *env, f *cabi.Frame) (uint64, error) {
	result, err := ensureLocalCapacity(e, f)
	if result == ok {
		e.t.Refs.Push()
	}
	return result, err
}

func popLocalFrame(e *env, f *cabi.Frame) (uint64, error) {
	kept := e.object(f.Int[1])
	e.t.Refs.Pop()
	return e.local(kept), nil
}

const throwableClass = "java/lang/Throwable"

func throw(e *env, f *cabi.Frame) (uint64, error) {
	return ok, e.t.Throw(e.instance(f.Int[1], "exception", throwableClass))
}

func throwNew(e *env, f *cabi.Frame) (uint64, error) {
	t, c := e.t, e.class(f.Int[1])
	if !c.Extends(throwableClass) {
		misuse("%s is not a Throwable", c.TypeName())
	}
	throwable, err := t.New(c)
	if err != nil {
		return failure, err
	}
	descriptor, args := "()V", []vm.Value{throwable.Value()}
	if f.Int[2] != 0 {
		message, err := t.NewString(cabi.String(f.Int[2]))
		if err != nil {
			return failure, err
		}
		descriptor, args = "(Ljava/lang/String;)V", append(args, message.Value())
	}
	constructor := c.DeclaredMethod("<init>", descriptor)
	if constructor == nil {
		return failure, class.Errorf("NoSuchMethodError", "%s: method '%s' not found", c.JavaName(), class.Describe("<init>", descriptor))
	}
	if _, err := t.Call(constructor, args...); err != nil {
		return failure, err
	}
	return ok, t.Throw(throwable)
}

func exceptionOccurred(e *env, _ *cabi.Frame) (uint64, error) {
	return e.local(e.t.Refs.Pending()), nil
}

func exceptionCheck(e *env, _ *cabi.Frame) (uint64, error) { return truth(e.throwing()) }

func exceptionClear(e *env, _ *cabi.Frame) (uint64, error) {
	e.t.Refs.SetPending(vm.Null)
	return 0, nil
}

func exceptionDescribe(e *env, _ *cabi.Frame) (uint64, error) {
	t, thrown := e.t, e.t.Refs.Pending()
	if thrown == vm.Null {
		return 0, nil
	}
	t.Refs.SetPending(vm.Null)
	return 0, t.PrintUncaught(thrown)
}

func monitor(operate func(*vm.Monitors, vm.Handle) error) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		h := e.object(f.Int[1])
		if h == vm.Null {
			return failure, vm.NullPointer()
		}
		return status(operate(&e.t.Monitors, h))
	}
}

func newDirectByteBuffer(e *env, f *cabi.Frame) (uint64, error) {
	return e.made(offheap.NewDirectBufferAt(e.t, int64(f.Int[1]), int64(f.Int[2])))
}

// directBuffer returns Null for any other object.
func (e *env) directBuffer(word uint64) vm.Handle {
	h := e.object(word)
	if direct := e.t.VM().Classes.Boot.Find("sun/nio/ch/DirectBuffer"); direct == nil || !e.t.IsInstance(h, direct) {
		return vm.Null
	}
	return h
}

func getDirectBufferAddress(e *env, f *cabi.Frame) (uint64, error) {
	if buffer := e.directBuffer(f.Int[1]); buffer != vm.Null {
		return uint64(e.t.Field(buffer, library.BufferAddress)), nil
	}
	return 0, nil
}

func getDirectBufferCapacity(e *env, f *cabi.Frame) (uint64, error) {
	if buffer := e.directBuffer(f.Int[1]); buffer != vm.Null {
		return uint64(e.t.Field(buffer, library.BufferCapacity)), nil
	}
	return failure, nil
}
