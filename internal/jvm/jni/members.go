//go:build linux || (windows && amd64)

package jni

import (
	"math"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/natives/reflect"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
	"github.com/tenure/tenure/internal/platform/order"
)

// The ID of a method or a field is that of its class, above its index there plus one.

func memberID(c *class.Class, index int) uint64 { return uint64(c.ID)<<32 | uint64(index+1) }

func member[M any](e *env, id uint64, what string, of func(*class.Class) []M) *M {
	if index := uint32(id) - 1; id>>32 < object.MaxTypes {
		if c := e.t.VM().Classes.ByID(object.TypeID(id >> 32)); c != nil && int(index) < len(of(c)) {
			return &of(c)[index]
		}
	}
	misuse("%#x is not the ID of a %s", id, what)
	return nil
}

func (e *env) method(id uint64) *class.Method {
	return member(e, id, "method", func(c *class.Class) []class.Method { return c.Methods })
}

func (e *env) field(id uint64) *class.Field {
	return member(e, id, "field", func(c *class.Class) []class.Field { return c.Fields })
}

func findMethod(c *class.Class, name, descriptor string) *class.Method {
	if name == "<init>" || name == "<clinit>" {
		return c.DeclaredMethod(name, descriptor)
	}
	if m := c.FindMethod(name, descriptor); m != nil && m.Descriptor == descriptor {
		return m
	}
	return nil
}

func getMethodID(static bool) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		c, name, descriptor := e.class(f.Int[1]), cabi.String(f.Int[2]), cabi.String(f.Int[3])
		if f.Int[2] == 0 {
			name = "<init>"
		}
		if err := e.initializeClass(c); err != nil {
			return 0, err
		}
		m, prefix := findMethod(c, name, descriptor), ""
		if m != nil && m.IsStatic() == static {
			return memberID(m.Class, m.Index), nil
		} else if m == nil && c.MethodNamed(name) == nil {
			return 0, class.Errorf("NoSuchMethodError", "%s", name)
		} else if static {
			prefix = "static "
		}
		return 0, class.Errorf("NoSuchMethodError", "%s%s.%s%s", prefix, c.Descriptor(), name, descriptor)
	}
}

func getFieldID(static bool) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		c, name, descriptor := e.class(f.Int[1]), cabi.String(f.Int[2]), cabi.String(f.Int[3])
		if err := e.initializeClass(c); err != nil {
			return 0, err
		}
		for within := c; within != nil; within = within.Super { // one of the other sort hides nothing
			if field := within.FindField(name, descriptor); field != nil && field.IsStatic() == static {
				return memberID(field.Class, field.Index), nil
			}
		}
		if static {
			return 0, class.Errorf("NoSuchFieldError", "%s", name)
		}
		return 0, class.Errorf("NoSuchFieldError", "%s.%s %s", c.JavaName(), name, descriptor)
	}
}

func fromReflectedMethod(e *env, f *cabi.Frame) (uint64, error) {
	m := reflect.MethodOf(e.t, e.instance(f.Int[1], "method", "java/lang/reflect/Executable"))
	return memberID(m.Class, m.Index), e.initializeClass(m.Class)
}

func fromReflectedField(e *env, f *cabi.Frame) (uint64, error) {
	field := reflect.FieldOf(e.t, e.instance(f.Int[1], "field", "java/lang/reflect/Field"))
	return memberID(field.Class, field.Index), e.initializeClass(field.Class)
}

func toReflectedMethod(e *env, f *cabi.Frame) (uint64, error) {
	return e.made(reflect.NewExecutable(e.t, e.method(f.Int[2])))
}

func toReflectedField(e *env, f *cabi.Frame) (uint64, error) {
	return e.made(reflect.NewField(e.t, e.field(f.Int[2])))
}

// access returns a field, and the object that has it unless it is static.
func (e *env) access(f *cabi.Frame, k class.Kind) (holder vm.Handle, field *class.Field) {
	if field = e.field(f.Int[2]); (field.Kind == class.Reference) != (k == class.Reference) {
		misuse("the field %s.%s is a %s", field.Class.JavaName(), field.Name, classfile.JavaName(field.Descriptor))
	}
	if !field.IsStatic() {
		if holder = e.needed(f.Int[1], "object"); !e.t.IsInstance(holder, field.Class) {
			misuse("a %s has no field %s.%s", e.t.ClassOf(holder).TypeName(), field.Class.JavaName(), field.Name)
		}
	}
	return holder, field
}

func getField(k class.Kind) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		v := e.t.Get(e.access(f, k))
		order.Keep()
		return e.toC(k, v), nil
	}
}

func setField(k class.Kind) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		holder, field := e.access(f, k)
		if err := e.t.ExpectWrite(field); err != nil {
			return 0, err
		}
		word := f.Int[3]
		if isFloat(k) {
			word = f.FirstFloat(3)
		}
		order.Keep() // for a volatile field; the thread fences as it blocks again
		e.t.Set(holder, field, e.fromC(k, word))
		return 0, nil
	}
}

// arguments are those that C has for a Java method: a variable list, or an array of jvalue.
type arguments struct {
	list    cabi.Arguments
	inArray bool
	array   uint64
}

func (a *arguments) next(k class.Kind) uint64 {
	switch {
	case a.inArray:
		a.array += 8
		return *cabi.At[uint64](a.array - 8)
	case k == class.Float: // C has widened it
		return uint64(vm.Float(float32(math.Float64frombits(a.list.Double()))))
	case k == class.Double:
		return a.list.Double()
	}
	return a.list.Int()
}

// invoke calls a method with the receiver, unless that is Null, and C's arguments.
func (e *env) invoke(m *class.Method, receiver vm.Handle, a arguments) (vm.Value, error) {
	if e.unwinding != nil {
		return 0, e.unwinding
	}
	args := make([]vm.Value, 0, 8)
	if receiver != vm.Null {
		args = append(args, receiver.Value())
	}
	for _, k := range m.Traits().Params[len(args):] {
		args = append(args, e.fromC(k, a.next(k)))
	}
	return e.t.Call(m, args...)
}

func (e *env) callMethod(target uint64, m *class.Method, virtual bool, a arguments, wanted class.Kind) (_ uint64, err error) {
	receiver := vm.Null
	if m.IsStatic() { // C may have got the id while the initializer ran
		if err := e.initializeClass(m.Class); err != nil {
			return 0, err
		}
	} else {
		if receiver = e.object(target); receiver == vm.Null {
			return 0, vm.NullPointer()
		}
		c := e.t.ClassOf(receiver)
		if !c.IsSubtypeOf(m.Class) {
			misuse("a %s has no method %s", c.TypeName(), m)
		}
		if virtual && !m.IsBound() {
			if m, err = c.Select(m); err != nil {
				return 0, err
			}
		}
	}
	v, err := e.invoke(m, receiver, a)
	if has := m.Traits().Result; err == nil && has != class.Void && (has == class.Reference) == (wanted == class.Reference) {
		return e.toC(has, v), nil
	}
	return 0, err
}

func newObject(e *env, f *cabi.Frame, a arguments) (uint64, error) {
	c, constructor := e.class(f.Int[1]), e.method(f.Int[2])
	if constructor.IsStatic() || !c.IsSubtypeOf(constructor.Class) {
		misuse("%s is not a constructor for a %s", constructor, c.TypeName())
	}
	object, err := e.allocate(c)
	if err == nil {
		_, err = e.invoke(constructor, object, a)
	}
	return e.made(object, err)
}
