package tenure

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/shortcut"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Implement returns a Java object whose interface, such as "java.util.Comparator", a Go
// value implements. That is a function if the interface has one abstract method, or else
// has a method for each, with a capital first letter. They are as for [Config.Natives],
// without the receiver. Such a value can also be passed wherever the interface is expected.
func (v *VM) Implement(ctx context.Context, javaInterface string, value any) (*Object, error) {
	return As[*Object](v.result(ctx, func(t *vm.Thread) (any, error) {
		c, err := findClass(t, javaInterface)
		if err != nil {
			return nil, err
		}
		h, err := implement(t, reflect.ValueOf(value), c)
		if err != nil {
			return nil, err
		}
		return v.hold(t, h), nil
	}))
}

// implementations are the Go values that Java holds. Each has an object with its number,
// of a class that is made for its type and interface.
type implementations struct {
	vm      *VM
	classes sync.Map // implementationKey → *class.Class

	mu      sync.Mutex
	values  map[int64]implementer
	last    int64
	sweepAt int
}

type implementationKey struct {
	goType reflect.Type
	of     *class.Class
}

type implementer struct {
	value reflect.Value
	weak  *world.Global // a WeakReference to its object
}

// mayImplement reports whether a Go value is of a kind that stands for an interface.
func mayImplement(x reflect.Value, to *class.Class) bool {
	return to.IsInterface() && x.IsValid() && (x.Kind() == reflect.Func || x.NumMethod() > 0)
}

// A binding is the Go code for one method of an interface.
type binding struct {
	method *class.Method
	index  int // of the Go method; negative for a function
	native *native
}

// bind matches a Go type to an interface, or says why it cannot.
func bind(v *VM, goType reflect.Type, of *class.Class) (bindings []binding, _ error) {
	all := append([]*class.Class{of}, of.Superinterfaces()...)
	for _, declarer := range all {
		for i := range declarer.Methods {
			m := &declarer.Methods[i]
			if m.IsStatic() || m.Flags.Has(classfile.Private|classfile.Synthetic) || isRedeclared(m, all) ||
				slices.ContainsFunc(bindings, func(b binding) bool { return b.method.Name == m.Name && b.method.Descriptor == m.Descriptor }) {
				continue
			}
			required := m.Flags.Has(classfile.Abstract) && v.machine.ObjectClass().DeclaredMethod(m.Name, m.Descriptor) == nil
			b, err := bindMethod(v, goType, m, required)
			if err == nil {
				bindings = append(bindings, b)
			} else if required {
				return nil, badCall("a %s cannot implement %s: %v", goType, of.JavaName(), err)
			}
		}
	}
	if len(bindings) == 0 || slices.ContainsFunc(bindings, func(b binding) bool { return b.index < 0 && b.method.Name != bindings[0].method.Name }) {
		return nil, badCall("a %s cannot implement %s, which has no single abstract method", goType, of.JavaName())
	}
	return bindings, nil
}

// isRedeclared reports whether a subinterface among some has its own form of a method.
func isRedeclared(m *class.Method, among []*class.Class) bool {
	return slices.ContainsFunc(among, func(c *class.Class) bool {
		return c != m.Class && c.IsSubtypeOf(m.Class) && c.DeclaredMethod(m.Name, m.Descriptor) != nil
	})
}

func bindMethod(v *VM, goType reflect.Type, m *class.Method, required bool) (b binding, err error) {
	first, size := utf8.DecodeRuneInString(m.Name)
	name, signature := string(unicode.ToUpper(first))+m.Name[size:], goType
	b = binding{method: m, index: -1}
	if method, ok := goType.MethodByName(name); ok {
		b.index, signature = method.Index, reflect.Zero(goType).Method(method.Index).Type()
	} else if goType.Kind() != reflect.Func || !required {
		return b, errors.New("it has no method " + name)
	}
	if b.native, err = newNative(v, m.Class.JavaName()+"."+m.Name, signature); err != nil {
		return b, err
	} else if b.native.skipped = 1; !b.native.suits(m) {
		return b, errors.New("its parameters or results differ in number from those of " + m.String())
	}
	return b, nil
}

func implement(t *vm.Thread, x reflect.Value, of *class.Class) (vm.Handle, error) {
	if !of.IsInterface() {
		return vm.Null, badCall("%s is no interface", of.JavaName())
	} else if !mayImplement(x, of) || x.Kind() == reflect.Func && x.IsNil() {
		return vm.Null, badCall("only a function or a value with methods can implement %s", of.JavaName())
	}
	all := vm.State[implementations](t.VM())
	c, err := all.classFor(t, x.Type(), of)
	if err == nil {
		err = all.sweep(t)
	}
	if err != nil {
		return vm.Null, err
	}
	object, err := t.New(c)
	if err != nil {
		return vm.Null, err
	}
	weak, err := t.Construct("java/lang/ref/WeakReference", "("+objectType+")V", object.Value())
	if err != nil {
		return vm.Null, err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.last++
	all.values[all.last] = implementer{x, t.NewGlobal(weak, "a weak reference to an interface that Go implements")}
	t.Set(object, &c.Fields[0], vm.Long(all.last))
	return object, nil
}

func (all *implementations) classFor(t *vm.Thread, goType reflect.Type, of *class.Class) (*class.Class, error) {
	key := implementationKey{goType, of}
	if c, ok := all.classes.Load(key); ok {
		return c.(*class.Class), nil
	}
	bindings, err := bind(all.vm, goType, of)
	if err != nil {
		return nil, err
	}
	methods := make([]*class.Method, len(bindings))
	for i, b := range bindings {
		methods[i] = b.method
	}
	c, err := shortcut.Implementation(t, of, methods)
	if err != nil {
		return nil, err
	}
	for i, b := range bindings {
		m := &c.Methods[i]
		t.VM().Bind(m, &vm.Native{Func: func(t *vm.Thread, args []vm.Value) (vm.Value, error) {
			all.mu.Lock()
			function := all.values[t.Get(args[0].Handle(), &c.Fields[0]).Long()].value
			all.mu.Unlock()
			if !function.IsValid() {
				return 0, class.Errorf("IllegalStateException", "Go has let go of this %s, which only a finalizer held", of.JavaName())
			} else if b.index >= 0 {
				function = function.Method(b.index)
			}
			return b.native.run(t, m, function, args)
		}})
	}
	all.classes.Store(key, c) // it is unloaded only with the interface, which no call can then name
	return c, nil
}

// sweep forgets the values whose objects Java has collected, whenever their number has doubled.
func (all *implementations) sweep(t *vm.Thread) error {
	const fewest = 64
	all.mu.Lock()
	var known map[int64]implementer
	if len(all.values) >= all.sweepAt {
		known, all.sweepAt = maps.Clone(all.values), 2*len(all.values)+fewest
	}
	all.mu.Unlock()
	for id, i := range known {
		mark := t.Mark()
		if weak := t.Local(i.weak); weak != vm.Null { // or another sweep was first
			cleared, err := t.CallMethod(weak, "refersTo("+objectType+")Z", vm.Null.Value())
			if err != nil {
				return err
			} else if cleared.Bool() {
				i.weak.Release()
				all.mu.Lock()
				delete(all.values, id)
				all.sweepAt = 2*len(all.values) + fewest
				all.mu.Unlock()
			}
		}
		t.Release(mark)
	}
	return nil
}
