package tenure

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// natives are the functions of [Config.Natives], by their keys.
type natives map[string]boundNative

type boundNative struct {
	*native
	function reflect.Value
}

// A native is how Java calls Go functions of one type.
type native struct {
	vm           *VM
	name         string
	signature    reflect.Type
	params       []reflect.Type // without the context
	skipped      int            // 1 if the receiver is not passed
	takesContext bool
	hasResult    bool
	hasError     bool
}

func bindNatives(v *VM, functions map[string]any) (natives, error) {
	bound := natives{}
	for name, function := range functions {
		f := reflect.ValueOf(function)
		if method, _, _ := strings.Cut(name, "("); !strings.Contains(method, ".") {
			return nil, fmt.Errorf("the native %q is not named as Class.method", name)
		}
		if f.Kind() != reflect.Func || f.IsNil() {
			return nil, fmt.Errorf("the native %s is %T, not a function", name, function)
		}
		n, err := newNative(v, name, f.Type())
		if err != nil {
			return nil, err
		}
		bound[name] = boundNative{n, f}
	}
	return bound, nil
}

func newNative(v *VM, name string, signature reflect.Type) (*native, error) {
	if signature.IsVariadic() {
		return nil, fmt.Errorf("the native %s is %s, not a function with fixed parameters", name, signature)
	}
	n := &native{vm: v, name: name, signature: signature, params: slices.Collect(signature.Ins())}
	if n.takesContext = len(n.params) > 0 && n.params[0] == reflect.TypeFor[context.Context](); n.takesContext {
		n.params = n.params[1:]
	}
	results := signature.NumOut()
	if n.hasError = results > 0 && signature.Out(results-1) == reflect.TypeFor[error](); n.hasError {
		results--
	}
	if n.hasResult = results == 1; results > 1 {
		return nil, fmt.Errorf("the native %s returns more than a value and an error", name)
	}
	return n, nil
}

// Lookup implements [vm.Natives].
func (all natives) Lookup(m *class.Method) *vm.Native {
	name := m.Class.JavaName() + "." + m.Name
	n, found := all[name+m.Descriptor]
	if !found {
		if n, found = all[name]; !found {
			return nil
		}
	}
	return &vm.Native{Func: func(t *vm.Thread, args []vm.Value) (vm.Value, error) { return n.run(t, m, n.function, args) }}
}

func (n *native) suits(m *class.Method) bool {
	return len(m.Traits().Params) == n.skipped+len(n.params) && n.hasResult == (m.Traits().Result != class.Void)
}

func (n *native) mismatch(m *class.Method, why string) error {
	return class.Errorf("UnsatisfiedLinkError", "'%s' is bound to a %s: %s", m, n.signature, why)
}

func (n *native) run(t *vm.Thread, m *class.Method, function reflect.Value, args []vm.Value) (vm.Value, error) {
	if !n.suits(m) {
		return 0, n.mismatch(m, "the parameters or results differ in number")
	}
	args = args[n.skipped:]
	in := make([]reflect.Value, 1, 1+len(args))
	for i, k := range m.Traits().Params[n.skipped:] {
		var arg any
		switch to, h := n.params[i], args[i].Handle(); {
		case k == class.Reference && h != vm.Null && to == reflect.TypeFor[*Object]():
			arg = n.vm.hold(t, h)
		case k == class.Reference && (to.Kind() == reflect.Slice || to.Kind() == reflect.Map) && isCollection(t, h):
			decoded, err := n.vm.decode(t, k, args[i], to)
			if errors.Is(err, ErrArgument) {
				return 0, class.Errorf("ClassCastException", "argument %d of %s: %v", i+1, n.name, err)
			} else if err != nil {
				return 0, err
			}
			arg = decoded.Interface()
		default:
			arg = n.vm.toGo(t, k, args[i])
		}
		defer releaseUnkept(arg)
		value, ok := assign(arg, n.params[i])
		if !ok && arg == nil {
			return 0, class.Errorf("NullPointerException", "argument %d of %s is null", i+1, n.name)
		} else if !ok {
			return 0, n.mismatch(m, fmt.Sprintf("argument %d is a %T", i+1, arg))
		}
		in = append(in, value)
	}
	out, err := n.call(t, function, in)
	if err != nil {
		return 0, n.throw(t, m, err)
	}
	if !n.hasResult {
		return 0, nil
	}
	return n.result(t, m, out[0].Interface())
}

func (n *native) result(t *vm.Thread, m *class.Method, result any) (vm.Value, error) {
	_, descriptor := classfile.SplitMethod(m.Descriptor)
	to, err := t.Loading.TypeOf(m.Class, descriptor)
	if err != nil {
		return 0, err
	}
	value, err := toJava(t, result, to, 0)
	if err == errMisfit || errors.Is(err, ErrArgument) {
		return 0, class.Errorf("ClassCastException", "%s returned a %T for a %s: %v", n.name, result, to.TypeName(), err)
	}
	return value, err
}

// releaseUnkept takes an Object, or slices and maps of them.
func releaseUnkept(arg any) {
	switch x := reflect.ValueOf(arg); x.Kind() {
	case reflect.Pointer:
		if o, _ := arg.(*Object); o != nil && !o.kept.Load() {
			o.Release()
		}
	case reflect.Slice:
		if element := x.Type().Elem().Kind(); element != reflect.String && kindOf(element) == class.Reference {
			for i := range x.Len() {
				releaseUnkept(x.Index(i).Interface())
			}
		}
	case reflect.Map:
		for key, element := range x.Seq2() {
			releaseUnkept(key.Interface())
			releaseUnkept(element.Interface())
		}
	}
}

// assign makes what toGo gave into a parameter, if nothing is lost.
func assign(arg any, to reflect.Type) (_ reflect.Value, ok bool) {
	x, result := reflect.ValueOf(arg), reflect.New(to).Elem()
	switch {
	case arg == nil:
		return result, to.Kind() == reflect.Pointer || to.Kind() == reflect.Interface || to.Kind() == reflect.Slice || to.Kind() == reflect.Map
	case x.Type().AssignableTo(to):
		return x, true
	case x.Kind() == reflect.Slice && to.Kind() == reflect.Slice:
		result = reflect.MakeSlice(to, x.Len(), x.Len())
		for i := range x.Len() {
			element, ok := assign(x.Index(i).Interface(), to.Elem())
			if !ok {
				return result, false
			}
			result.Index(i).Set(element)
		}
		return result, true
	case x.Kind() == reflect.Int8 && to.Kind() == reflect.Uint8,
		x.Kind() == to.Kind() && x.CanConvert(to),
		result.CanInt() && (x.CanInt() && to.Size() >= x.Type().Size() || x.CanUint() && to.Size() > x.Type().Size()),
		result.CanFloat() && x.Kind() == reflect.Float32,
		to.Kind() == reflect.Float64 && x.CanInt() && x.Type().Size() <= 4:
		return x.Convert(to), true
	}
	return result, false
}

// A nativePanic is the error of a native that panicked.
type nativePanic struct {
	value any
	stack []byte
}

func (p *nativePanic) Error() string { return fmt.Sprintf("panic: %v\n\n%s", p.value, p.stack) }

// call runs the function in the blocked state, so that it holds up no
// collection. in[0] is left for the context.
func (n *native) call(t *vm.Thread, function reflect.Value, in []reflect.Value) (out []reflect.Value, err error) {
	caller := &loan{thread: t}
	if n.takesContext {
		ctx, end := caller.context(t.Context(), n.vm)
		defer end()
		in[0] = reflect.ValueOf(ctx)
	} else {
		in = in[1:]
	}
	t.Blocking(func() {
		defer caller.lent.Lock()
		defer func() {
			if value := recover(); value != nil {
				err = &nativePanic{value, debug.Stack()}
			}
		}()
		if out = function.Call(in); n.hasError {
			err, _ = out[len(out)-1].Interface().(error)
		}
	})
	return out, err
}

func nativeErrorOf(t *vm.Thread, throwable vm.Handle) error {
	if last := t.Cause; last.Err != nil && last.Throwable == t.IdentityHash(throwable) {
		return last.Err
	}
	return nil
}

// throw returns the error that throws a native's error in Java.
func (n *native) throw(t *vm.Thread, m *class.Method, cause error) error {
	select {
	case <-t.VM().Done():
		return vm.ErrHalted
	default:
	}
	name, message := "java.lang.RuntimeException", cause.Error()
	switch e := cause.(type) {
	case *Exception:
		name, message = e.Class, e.Message
	case *nativePanic:
		name, message = "java.lang.InternalError", fmt.Sprintf("%s panicked: %v", n.name, e.value)
	}
	c, err := t.Loading.LoadClass(m.Class.Loader, strings.ReplaceAll(name, ".", "/"))
	if err != nil {
		return err
	}
	constructor := c.DeclaredMethod("<init>", "(Ljava/lang/String;)V")
	if constructor == nil || !c.Extends("java/lang/Throwable") {
		return vm.Throwf("java/lang/RuntimeException", "%v", cause)
	}
	throwable, err := t.New(c)
	if err != nil {
		return err
	}
	text, err := newString(t, message)
	if err == nil {
		_, err = t.Call(constructor, throwable.Value(), text.Value())
	}
	if err != nil {
		return err
	}
	t.Cause = vm.Cause{Throwable: t.IdentityHash(throwable), Err: cause}
	return t.Throw(throwable)
}
