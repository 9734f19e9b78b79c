package tenure

import (
	"context"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Func0 returns a static method as a Go function. Its types choose among overloads, once,
// and a call boxes no number, bool or string. R is as for [Object.Decode], or any for void.
func Func0[R any](ctx context.Context, v *VM, class, method string) (func(context.Context) (R, error), error) {
	f, err := bindTyped[R](ctx, v, class, method)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		return callTyped[R](ctx, f, func(*vm.Thread) (x, y, z vm.Value, err error) { return })
	}, nil
}

// Func1 is [Func0] for a method with one parameter.
func Func1[A, R any](ctx context.Context, v *VM, class, method string) (func(context.Context, A) (R, error), error) {
	f, err := bindTyped[R](ctx, v, class, method, reflect.TypeFor[A]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A) (R, error) {
		return callTyped[R](ctx, f, func(t *vm.Thread) (x, y, z vm.Value, err error) {
			x, err = pass(t, f, 0, a, nil)
			return
		})
	}, nil
}

// Func2 is [Func0] for a method with two parameters.
func Func2[A, B, R any](ctx context.Context, v *VM, class, method string) (func(context.Context, A, B) (R, error), error) {
	f, err := bindTyped[R](ctx, v, class, method, reflect.TypeFor[A](), reflect.TypeFor[B]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B) (R, error) {
		return callTyped[R](ctx, f, func(t *vm.Thread) (x, y, z vm.Value, err error) {
			x, err = pass(t, f, 0, a, nil)
			y, err = pass(t, f, 1, b, err)
			return
		})
	}, nil
}

// Func3 is [Func0] for a method with three parameters.
func Func3[A, B, C, R any](ctx context.Context, v *VM, class, method string) (func(context.Context, A, B, C) (R, error), error) {
	f, err := bindTyped[R](ctx, v, class, method, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		return callTyped[R](ctx, f, func(t *vm.Thread) (x, y, z vm.Value, err error) {
			x, err = pass(t, f, 0, a, nil)
			y, err = pass(t, f, 1, b, err)
			z, err = pass(t, f, 2, c, err)
			return
		})
	}, nil
}

// A typedMethod is a static method, with the kinds of the Go values that are its Java
// values bit for bit. The others are Invalid, and take the general path.
type typedMethod struct {
	vm        *VM
	overloads *overloads
	*overload
	direct       [mostTyped]reflect.Kind
	result       class.Kind
	directResult reflect.Kind
}

const mostTyped = 3

func directKind(goType reflect.Type, to *class.Class) reflect.Kind {
	switch k := goType.Kind(); {
	case k == reflect.String && to.Name == "java/lang/String",
		k == reflect.Int && (to.Kind == class.Int || to.Kind == class.Long),
		to.IsPrimitive() && kindOf(k) == to.Kind && goType.Size() == to.Kind.Size() && k != reflect.Uint64 && k != reflect.Uint:
		return k
	}
	return reflect.Invalid
}

func bindTyped[R any](ctx context.Context, v *VM, className, method string, params ...reflect.Type) (*typedMethod, error) {
	m, err := v.Method(ctx, className, method)
	if err != nil {
		return nil, err
	}
	f, zeros := &typedMethod{vm: v, overloads: m.overloads}, make([]any, len(params))
	for i, p := range params {
		zeros[i] = reflect.Zero(p).Interface()
	}
	return f, v.enter(ctx, func(t *vm.Thread) (err error) {
		if f.overload, err = f.overloads.widestFor(params).choose(t, zeros); err != nil {
			return err
		}
		for i, p := range params {
			if d, err := distance(t, zeros[i], f.params[i], 0); err != nil {
				return err
			} else if d >= misfit && p.Kind() != reflect.Interface {
				return f.overloads.misfit(zeros)
			}
			f.direct[i] = directKind(p, f.params[i])
		}
		if f.result = f.Traits().Result; f.result == class.Reference {
			if reflect.TypeFor[R]().Kind() == reflect.String {
				f.directResult = reflect.String
			}
			if fits, err := mayReturn(t, f.Method, reflect.TypeFor[R]()); err != nil {
				return err
			} else if !fits {
				return badCall("the result of %s is no %s", f.Method, reflect.TypeFor[R]())
			}
		} else {
			if _, fits := assign(v.toGo(t, f.result, 0), reflect.TypeFor[R]()); !fits {
				return badCall("the result of %s is no %s", f.Method, reflect.TypeFor[R]())
			}
			f.directResult = directKind(reflect.TypeFor[R](), t.VM().Primitive(f.result))
		}
		return t.Linking.Initialize(f.Class)
	})
}

// mayReturn reports whether a method's reference can ever be of a Go type that stands for a string or a wrapper.
func mayReturn(t *vm.Thread, m *class.Method, goType reflect.Type) (bool, error) {
	_, descriptor := classfile.SplitMethod(m.Descriptor)
	declared, err := t.Loading.TypeOf(m.Class, descriptor)
	switch {
	case err != nil:
		return false, err
	case goType.Kind() == reflect.String:
		return t.VM().Classes.Boot.Find("java/lang/String").IsSubtypeOf(declared), nil
	case kindOf(goType.Kind()) != class.Reference:
		return strings.ContainsFunc(widening+"Z", func(k rune) bool { return t.VM().Wrapper(class.Kind(k)).IsSubtypeOf(declared) }), nil
	}
	return true, nil
}

// pass converts an argument, unless an earlier one has failed.
func pass[T any](t *vm.Thread, f *typedMethod, i int, x T, earlier error) (value vm.Value, err error) {
	if earlier != nil {
		return 0, earlier
	}
	switch p := unsafe.Pointer(&x); f.direct[i] {
	case reflect.Bool, reflect.Int8, reflect.Uint8: // the call narrows each
		return vm.Value(*(*uint8)(p)), nil
	case reflect.Int16, reflect.Uint16:
		return vm.Value(*(*uint16)(p)), nil
	case reflect.Int32, reflect.Float32:
		return vm.Value(*(*uint32)(p)), nil
	case reflect.Int64, reflect.Float64:
		return *(*vm.Value)(p), nil
	case reflect.String:
		h, err := newString(t, *(*string)(p))
		return h.Value(), err
	case reflect.Int:
		if value = vm.Value(*(*int)(p)); value.Narrow(f.params[i].Kind) != value {
			err = errMisfit
		}
	default:
		value, err = toJava(t, x, f.params[i], 0)
	}
	if err == errMisfit {
		err = badCall("argument %d does not fit %s", i+1, f.Method)
	}
	return value, err
}

// callTyped takes the arguments as results, which travel in registers and cannot escape.
func callTyped[R any](ctx context.Context, f *typedMethod, convert func(*vm.Thread) (x, y, z vm.Value, err error)) (result R, err error) {
	err = f.vm.enter(ctx, func(t *vm.Thread) error {
		x, y, z, err := convert(t)
		if err != nil {
			return err
		}
		value, err := t.Call(f.Method, []vm.Value{x, y, z}[:len(f.params)]...)
		if err != nil || f.store(t, unsafe.Pointer(&result), value) {
			return err
		}
		decoded, err := f.vm.decode(t, f.result, value, reflect.TypeFor[R]())
		if err == nil {
			result, _ = reflect.TypeAssert[R](decoded.Convert(reflect.TypeFor[R]())) // it fails only for a nil interface
		}
		return err
	})
	if err != nil {
		var zero R
		return zero, err
	}
	return result, nil
}

// store writes a result, if that needs no conversion.
func (f *typedMethod) store(t *vm.Thread, p unsafe.Pointer, value vm.Value) (stored bool) {
	switch f.directResult {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		*(*uint8)(p) = uint8(value)
	case reflect.Int16, reflect.Uint16:
		*(*uint16)(p) = uint16(value)
	case reflect.Int32, reflect.Float32:
		*(*uint32)(p) = uint32(value)
	case reflect.Int:
		*(*int)(p) = int(value.Narrow(f.result))
	case reflect.Int64, reflect.Float64:
		*(*vm.Value)(p) = value
	case reflect.String:
		if value.Handle() == vm.Null || t.ClassOf(value.Handle()).Name != "java/lang/String" {
			return false
		}
		*(*string)(p) = t.GoString(value.Handle())
	default:
		return f.result == class.Void
	}
	return true
}
