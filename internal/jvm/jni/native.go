//go:build linux || (windows && amd64)

package jni

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// A binding is a native method and its function in C.
type binding struct {
	method   *class.Method
	function uint64
	traits   *class.Traits
	words    int // of arguments on the stack
}

func bind(m *class.Method, function uint64) *vm.Native {
	b := &binding{method: m, function: function, traits: m.Traits()}
	ints, floats := 1, 0
	if m.IsStatic() {
		ints++
	}
	for _, k := range b.traits.Params {
		if isFloat(k) && !cabi.Positional {
			floats++
		} else {
			ints++
		}
	}
	b.words = max(ints-cabi.IntArguments, 0) + max(floats-cabi.FloatArguments, 0)
	return &vm.Native{Func: b.call}
}

func (b *binding) call(t *vm.Thread, args []vm.Value) (vm.Value, error) {
	e, err := envOf(t)
	if err != nil {
		return 0, err
	}
	c, err := e.begin(b.method, b.function)
	if err != nil {
		return 0, err
	}
	f, kinds, stack := &e.frame, b.traits.Params, e.stackWords(b.words)
	f.Int[0] = e.address
	if b.method.IsStatic() {
		f.Int[1] = uint64(t.Refs.Take(t.Mirror(b.method.Class)))
	} else { // its handle stays, since the method may be synchronized
		f.Int[1], args, kinds = e.local(args[0].Handle()), args[1:], kinds[1:]
	}
	ints, floats := f.Int[2:cabi.IntArguments], f.Float[:]
	for i, k := range kinds {
		word, place := uint64(args[i]), &ints
		if k == class.Reference {
			word = uint64(t.Refs.Take(args[i].Handle()))
		} else if isFloat(k) && !cabi.Positional {
			place = &floats
		}
		if len(*place) == 0 {
			place = &stack
		}
		(*place)[0], *place = word, (*place)[1:]
	}
	if cabi.Positional { // the callee looks only at the register of the right sort
		copy(f.Float[:], f.Int[:cabi.IntArguments])
	}
	e.run()
	value := primitive(b.traits.Result, result(f, b.traits.Result))
	if b.traits.Result == class.Reference {
		h, valid := t.Refs.Get(vm.NativeRef(value))
		if !valid && !e.throwing() { // with an exception, C may return anything
			process.fatal(b.method.Name + " has returned what is not a reference, or a local one that has ended")
		}
		value = h.Value()
	}
	return value, e.end(c)
}

func (e *env) throwing() bool { return e.unwinding != nil || e.t.Refs.Pending() != vm.Null }

func registerNatives(e *env, f *cabi.Frame) (uint64, error) {
	c := e.class(f.Int[1])
	for _, entry := range cabi.Slice[struct{ name, descriptor, function uint64 }](f.Int[2], max(int(int32(f.Int[3])), 0)) {
		name, descriptor := cabi.String(entry.name), cabi.String(entry.descriptor)
		switch m := e.t.VM().Unwrapped(findMethod(c, name, descriptor)); {
		case m == nil:
			return failure, class.Errorf("NoSuchMethodError", "Method %s.%s%s not found", c.JavaName(), name, descriptor)
		case !m.Flags.Has(classfile.Native):
			return failure, class.Errorf("NoSuchMethodError", "Method '%s' is not declared as native", m)
		case entry.function == 0:
			e.t.VM().Unbind(m)
		default:
			e.t.VM().Bind(m, bind(m, entry.function))
		}
	}
	return ok, nil
}

func unregisterNatives(e *env, f *cabi.Frame) (uint64, error) {
	c := e.class(f.Int[1])
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Flags.Has(classfile.Native) && !m.Class.Hidden {
			e.t.VM().Unbind(m)
		}
	}
	return ok, nil
}
