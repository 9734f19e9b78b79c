package tenure

import (
	"context"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/order"
)

// Get reads a static field or an enum's constant. The field "class" is the Class object.
func (v *VM) Get(ctx context.Context, class, field string) (any, error) {
	return v.result(ctx, func(t *vm.Thread) (any, error) {
		c, err := findClass(t, class)
		if err != nil {
			return nil, err
		} else if field == "class" {
			return v.hold(t, t.Mirror(c)), nil
		}
		return v.get(t, c, vm.Null, field)
	})
}

// Set writes a static field that is not final.
func (v *VM) Set(ctx context.Context, class, field string, value any) error {
	return v.enter(ctx, func(t *vm.Thread) error {
		c, err := findClass(t, class)
		if err != nil {
			return err
		}
		return set(t, c, vm.Null, field, value)
	})
}

// Get reads a field.
func (o *Object) Get(ctx context.Context, field string) (any, error) {
	return o.use(ctx, field, func(t *vm.Thread, h vm.Handle) (any, error) { return o.vm.get(t, t.ClassOf(h), h, field) })
}

// Set writes a field that is not final.
func (o *Object) Set(ctx context.Context, field string, value any) error {
	_, err := o.use(ctx, field, func(t *vm.Thread, h vm.Handle) (any, error) { return nil, set(t, t.ClassOf(h), h, field, value) })
	return err
}

// findField sees the fields that findOverloads would, if they were methods. The holder is Null for a static one.
func findField(t *vm.Thread, c *class.Class, holder vm.Handle, name string) (*class.Field, error) {
	static := holder == vm.Null
	for _, declarer := range append(superclasses(c), c.Superinterfaces()...) {
		for i := range declarer.Fields {
			f := &declarer.Fields[i]
			if f.Name != name || f.IsStatic() != static || f.Injected || declarer.Loader.Privileged && !f.Flags.Has(classfile.Public) {
				continue
			} else if static {
				return f, t.Linking.Initialize(declarer)
			}
			return f, nil
		}
	}
	return nil, badCall("%s has no %s field %s", c.JavaName(), memberKind(static), name)
}

func (v *VM) get(t *vm.Thread, c *class.Class, holder vm.Handle, name string) (any, error) {
	f, err := findField(t, c, holder, name)
	if err != nil {
		return nil, err
	}
	value := t.Get(holder, f)
	order.Fence() // it may be volatile
	return v.toGo(t, f.Kind, value), nil
}

func set(t *vm.Thread, c *class.Class, holder vm.Handle, name string, x any) error {
	f, err := findField(t, c, holder, name)
	if err != nil {
		return err
	} else if f.Flags.Has(classfile.Final) {
		return badCall("%s.%s is final", c.JavaName(), name)
	}
	to, err := t.Loading.TypeOf(f.Class, f.Descriptor)
	if err != nil {
		return err
	}
	value, err := toJava(t, x, to, 0)
	if err == errMisfit {
		return badCall("%s.%s is a %s, and cannot take this value of %s", c.JavaName(), name, to.TypeName(), goTypes([]any{x}))
	} else if err != nil {
		return err
	}
	order.Keep()
	t.Set(holder, f, value)
	order.Fence()
	return nil
}
