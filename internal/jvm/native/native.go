// Package native is what the class library's native methods are written with.
//
// A native is declared in its class, by name and descriptor, as a Go function
// whose parameters are the receiver, if there is one, and then Java's. Its type
// says whether objects can move:
//
//   - A Leaf function cannot collect, block or call Java. It sees raw references.
//   - A Func or Proc gets a [Thread], which can do all of that. It sees handles.
//
// A method is bound at its first call, so one table serves every JDK: a
// declaration that this JDK has no use for is never looked at. Where this JDK has
// bytecode for the method, that runs, unless package intrinsic says otherwise.
package native

import (
	"fmt"
	"iter"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// What natives are given; package vm documents them.
type (
	Thread = vm.Thread
	Leaf   = vm.Leaf
	Handle = vm.Handle
)

// Null is the handle of the null reference.
const Null = vm.Null

type primitive interface {
	bool | int8 | uint16 | int16 | int32 | int64 | float32 | float64
}

// Safe is a Java value that survives a safepoint.
type Safe interface{ primitive | Handle }

// Raw is a Java value in a leaf.
type Raw interface{ primitive | object.Ref }

// Registers are little-endian, so a narrower value is their first bytes.
func in[T Safe | Raw](v vm.Value) T { return *(*T)(unsafe.Pointer(&v)) }

// out reads the result at its own size: a wider load of a narrow store would stall.
func out[T Safe | Raw](result T, err error) (vm.Value, error) {
	switch p := unsafe.Pointer(&result); unsafe.Sizeof(result) {
	case 1:
		return vm.Value(*(*uint8)(p)), err
	case 2:
		return vm.Value(*(*uint16)(p)), err
	case 4:
		return vm.Value(*(*uint32)(p)), err
	default:
		return *(*vm.Value)(p), err
	}
}

// A Method is Go code for the Java method with a signature, "name(descriptor)".
type Method struct {
	Signature string
	native    vm.Native
	sources   []any // the functions as they were written, for Check
}

// Also returns m under the signatures that other versions of the JDK give it.
func (m Method) Also(signatures ...string) []Method {
	methods := []Method{m}
	for _, m.Signature = range signatures {
		methods = append(methods, m)
	}
	return methods
}

// Renamed returns m also under the name, ending in 0, that later versions of the
// JDK give it.
func Renamed(m Method) []Method {
	return m.Also(strings.Replace(m.Signature, "(", "0(", 1))
}

// When returns an intrinsic that is bound only in the VMs that want it.
func (m Method) When(wanted func(*vm.VM) bool) Method {
	m.native.Wanted = wanted
	return m
}

// Or returns a leaf that leaves what it declines to a native with handles. So the
// common case is quick, and the rare one may allocate or wait. The other needs no signature.
func (m Method) Or(other Method) Method {
	m.native.Func, m.sources = other.native.Func, append(m.sources, other.sources...)
	return m
}

// UnlessNull returns an object as a leaf's result, or declines the call if there is none.
func UnlessNull(r object.Ref) (object.Ref, error) {
	if r == object.Null {
		return r, vm.ErrDeclined
	}
	return r, nil
}

// Nothing binds a void method that has nothing to do on this VM.
func Nothing(signature string) Method {
	return Method{Signature: signature, native: vm.Native{Leaf: func(Leaf, []vm.Value) (vm.Value, error) { return 0, nil }}}
}

// RawLeaf binds a leaf that decodes its own arguments, for a family of methods
// whose descriptors are computed.
func RawLeaf(signature string, f func(Leaf, []vm.Value) (vm.Value, error)) Method {
	return leafMethod(signature, nil, f)
}

// RawFunc is [RawLeaf] with handles.
func RawFunc(signature string, f func(*Thread, []vm.Value) (vm.Value, error)) Method {
	return funcMethod(signature, nil, f)
}

// Constant binds a method whose answer, on this VM, never depends on its arguments.
func Constant(signature string, v vm.Value) Method {
	return Method{Signature: signature, native: vm.Native{Leaf: func(Leaf, []vm.Value) (vm.Value, error) { return v, nil }}}
}

// A Set is Go code for methods of one class.
type Set struct {
	Class   string
	Methods []Method
}

// Class declares natives, and intrinsics, of the class with an internal name.
func Class(name string, methods ...Method) Set { return Set{name, methods} }

// With returns s with more methods.
func (s Set) With(groups ...[]Method) Set {
	for _, methods := range groups {
		s.Methods = append(s.Methods[:len(s.Methods):len(s.Methods)], methods...)
	}
	return s
}

// A Registry finds the Go code for methods.
type Registry struct {
	classes map[string][]Set
	setUp   Method
}

// NewRegistry indexes the natives of several areas.
func NewRegistry(areas ...[]Set) *Registry {
	r := &Registry{classes: map[string][]Set{}, setUp: Nothing("")}
	for _, area := range areas {
		for _, s := range area {
			r.classes[s.Class] = append(r.classes[s.Class], s)
		}
	}
	return r
}

// Methods yields each method that is declared for a class.
func (r *Registry) Methods(className string) iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		for _, s := range r.classes[className] {
			for i := range s.Methods {
				if !yield(&s.Methods[i]) {
					return
				}
			}
		}
	}
}

// Find returns the Go code for a method of a class, or nil.
func (r *Registry) Find(className string, m *classfile.Method) *Method {
	n := len(m.Name)
	for candidate := range r.Methods(className) {
		if s := candidate.Signature; len(s) == n+len(m.Descriptor) && s[:n] == m.Name && s[n:] == m.Descriptor {
			if !m.Flags.Has(classfile.Native) && intrinsic.Of(className, m.Name, m.Descriptor).By&intrinsic.Go == 0 {
				return nil
			}
			return candidate
		}
	}
	if IsSetUp(m) {
		return &r.setUp
	}
	return nil
}

// IsSetUp reports whether a method of the JDK only prepares C code for its work.
func IsSetUp(m *classfile.Method) bool {
	return m.Flags.Has(classfile.Native) && m.Descriptor == "()V" && (m.Name == "registerNatives" || m.Name == "initIDs")
}

// Lookup implements [vm.Natives].
func (r *Registry) Lookup(m *class.Method) *vm.Native {
	if found := r.Find(m.Class.Name, m.Method); found != nil {
		return &found.native
	}
	return nil
}

// Check reports whether the Go function's type suits the Java method.
func (m *Method) Check(java *classfile.Method) error {
	for _, source := range m.sources {
		if source != nil && !suits(reflect.TypeOf(source), java) {
			return fmt.Errorf("%s is bound to a %T", m.Signature, source)
		}
	}
	return nil
}

func suits(f reflect.Type, java *classfile.Method) bool {
	var want []class.Kind
	if !java.Flags.Has(classfile.Static) {
		want = append(want, class.Reference)
	}
	want, result := class.AppendKinds(want, java.Descriptor)
	var got []class.Kind
	for i := 1; i < f.NumIn(); i++ {
		got = append(got, kindOf(f.In(i)))
	}
	returns := class.Void
	if f.NumOut() > 0 {
		returns = kindOf(f.Out(0))
	}
	return string(got) == string(want) && returns == result
}

func kindOf(t reflect.Type) class.Kind {
	return map[reflect.Kind]class.Kind{
		reflect.Bool: class.Boolean, reflect.Int8: class.Byte, reflect.Uint16: class.Char, reflect.Int16: class.Short,
		reflect.Int32: class.Int, reflect.Int64: class.Long, reflect.Float32: class.Float, reflect.Float64: class.Double,
		reflect.Uint32: class.Reference, reflect.Interface: class.Void,
	}[t.Kind()]
}
