package reflect

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var (
	invokeNative      = native.Func3("invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", invoke)
	newInstanceNative = native.Func2("newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", newInstance)
)

func invoke(t *native.Thread, method, receiver, arguments native.Handle) (native.Handle, error) {
	m := MethodOf(t, method)
	if err := t.Linking.Initialize(m.Class); err != nil {
		return native.Null, err
	}
	call := t.Call
	var args []vm.Value
	if !m.IsStatic() {
		if receiver == native.Null {
			return native.Null, vm.NullPointer()
		}
		if !t.IsInstance(receiver, m.Class) {
			return native.Null, illegalArgument("object is not an instance of declaring class")
		}
		call, args = t.CallVirtual, append(args, receiver.Value())
	}
	args, err := appendArguments(t, args, method, arguments)
	if err != nil {
		return native.Null, err
	}
	result, err := call(m, args...)
	if err != nil {
		return native.Null, targetFailed(t, err)
	}
	return t.Box(m.Traits().Result, result)
}

func newInstance(t *native.Thread, constructor, arguments native.Handle) (native.Handle, error) {
	m := MethodOf(t, constructor)
	object, err := t.New(m.Class)
	if err != nil {
		return native.Null, err
	}
	args, err := appendArguments(t, []vm.Value{object.Value()}, constructor, arguments)
	if err != nil {
		return native.Null, err
	}
	if _, err := t.Call(m, args...); err != nil {
		return native.Null, targetFailed(t, err)
	}
	return object, nil
}

func targetFailed(t *native.Thread, err error) error {
	thrown, err := t.Catch(err)
	if err != nil {
		return err
	}
	return t.ThrowNew("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", thrown.Value())
}

// appendArguments converts an Object[], which may be null, to an executable's parameter types.
func appendArguments(t *native.Thread, args []vm.Value, executable, arguments native.Handle) ([]vm.Value, error) {
	types, count := t.Field(executable, library.ExecutableParameters).Handle(), 0
	if arguments != native.Null {
		count = t.Length(arguments)
	}
	if count != t.Length(types) {
		return nil, illegalArgument("wrong number of arguments")
	}
	for i := range count {
		want, argument := t.FromMirror(t.Element(types, i).Handle()), t.Element(arguments, i)
		var err error
		if want.IsPrimitive() {
			argument, err = unbox(t, argument.Handle(), want.Kind)
		} else if h := argument.Handle(); h != native.Null && !t.IsInstance(h, want) {
			err = illegalArgument(typeMismatch)
		}
		if err != nil {
			return nil, err
		}
		args = append(args, argument)
	}
	return args, nil
}

const typeMismatch = "argument type mismatch"

func unbox(t *native.Thread, box native.Handle, to class.Kind) (vm.Value, error) {
	if box == native.Null {
		return 0, illegalArgument("")
	}
	from, v := t.Unbox(box)
	return widen(v, from, to)
}

// widen applies a widening primitive conversion (JLS 5.1.2), or none.
func widen(v vm.Value, from, to class.Kind) (vm.Value, error) {
	switch {
	case from == to:
		return v, nil
	case !from.WidensTo(to):
		return 0, illegalArgument(typeMismatch)
	case from == class.Float:
		return vm.Double(float64(v.Float())), nil
	case to == class.Float:
		return vm.Float(float32(v.Narrow(from).Long())), nil
	case to == class.Double:
		return vm.Double(float64(v.Narrow(from).Long())), nil
	}
	return v.Narrow(from), nil
}
