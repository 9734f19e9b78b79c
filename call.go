package tenure

import (
	"context"
	"errors"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Call calls a static method of a class, such as "java.lang.Math". The method is
// a name, for which the arguments choose among overloads, or a name with its
// descriptor, such as "max(JJ)J". Variable arguments are passed as a slice.
//
// If ctx ends, the call is interrupted and, failing that, made to throw, and its error
// is the context's. The other errors are [*Exception], [ErrArgument] and that of [VM.Err].
func (v *VM) Call(ctx context.Context, class, method string, args ...any) (any, error) {
	m, err := v.Method(ctx, class, method)
	if err != nil {
		return nil, err
	}
	return m.Call(ctx, args...)
}

// A Method is a static method that has been looked up, for calls in a hot path.
type Method struct {
	vm        *VM
	overloads *overloads
}

// Method looks up what [VM.Call] would call.
func (v *VM) Method(ctx context.Context, class, method string) (*Method, error) {
	key := methodKey{className: class, name: method, static: true}
	if m, ok := v.methods.Load(key); ok {
		return m.(*Method), nil
	}
	m := &Method{vm: v}
	err := v.enter(ctx, func(t *vm.Thread) error {
		c, err := findClass(t, class)
		if err == nil {
			m.overloads, err = findOverloads(t, c, method, true)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	v.methods.Store(key, m)
	return m, nil
}

// Call is [VM.Call] without the look-up.
func (m *Method) Call(ctx context.Context, args ...any) (any, error) {
	return m.vm.result(ctx, func(t *vm.Thread) (any, error) { return m.vm.invoke(t, m.overloads, vm.Null, args) })
}

// result is enter for work that has one.
func (v *VM) result(ctx context.Context, work func(*vm.Thread) (any, error)) (result any, err error) {
	err = v.enter(ctx, func(t *vm.Thread) (err error) {
		result, err = work(t)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// NewObject constructs an instance of a class. The arguments choose the constructor.
func (v *VM) NewObject(ctx context.Context, class string, args ...any) (*Object, error) {
	var object *Object
	err := v.enter(ctx, func(t *vm.Thread) error {
		c, err := findClass(t, class)
		if err != nil {
			return err
		}
		constructors, err := v.members(t, c, "<init>")
		if errors.Is(err, ErrArgument) && c.Flags.Has(classfile.Abstract) {
			return badCall("%s is abstract", c.JavaName())
		} else if err != nil {
			return err
		}
		instance, err := t.New(c)
		if err == nil {
			_, err = v.invoke(t, constructors, instance, args)
		}
		if err == nil {
			object = v.hold(t, instance)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return object, nil
}

// enter runs work as a Java thread, and turns its error into one of the package's.
func (v *VM) enter(ctx context.Context, work func(*vm.Thread) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	caught := func(t *vm.Thread) error {
		if err := work(t); err != nil {
			return v.catch(t, err)
		}
		return nil
	}
	var err error
	if caller, _ := ctx.Value(v).(*loan); caller != nil && caller.lent.TryLock() {
		defer caller.lent.Unlock()
		err = caller.thread.Reenter(ctx, caught)
	} else {
		err = v.machine.Enter(ctx, caught)
	}
	if v.streams.pending() {
		v.streams.flush(ctx)
	}
	if ended := ctx.Err(); ended != nil {
		return ended
	}
	if err == nil {
		return nil
	}
	return v.outcome(err)
}

func findClass(t *vm.Thread, name string) (*class.Class, error) {
	loader, err := t.SystemLoader()
	if err != nil {
		return nil, err
	}
	c, err := t.Loading.FindClass(loader, strings.ReplaceAll(name, ".", "/"))
	if c == nil && err == nil {
		err = vm.Throwf("java/lang/ClassNotFoundException", "%s", name)
	}
	return c, err
}

// invoke calls the overload that suits the arguments. The receiver is Null for a static one.
func (v *VM) invoke(t *vm.Thread, methods *overloads, receiver vm.Handle, args []any) (any, error) {
	m, err := methods.choose(t, args)
	if err != nil {
		return nil, err
	}
	values := make([]vm.Value, 0, 8)
	if receiver != vm.Null {
		values = append(values, receiver.Value())
	}
	for i, arg := range args {
		value, err := toJava(t, arg, m.params[i], 0)
		if err == errMisfit {
			return nil, methods.misfit(args)
		} else if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if receiver == vm.Null {
		if err := t.Linking.Initialize(m.Class); err != nil {
			return nil, err
		}
	}
	result, err := t.Call(m.Method, values...)
	if err != nil {
		return nil, err
	}
	return v.toGo(t, m.Traits().Result, result), nil
}
