package tenure

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// overloads are the methods that a name can mean in one class. An instance
// method is the one that a virtual call would reach.
type overloads struct {
	name    string // with the class
	methods []overload
}

type overload struct {
	*class.Method
	params []*class.Class
}

type methodKey struct {
	className string       // for a static method
	class     *class.Class // for the others
	name      string
	static    bool
}

// members returns the instance methods or constructors of that name.
func (v *VM) members(t *vm.Thread, c *class.Class, name string) (*overloads, error) {
	key := methodKey{class: c, name: name}
	if m, ok := v.methods.Load(key); ok {
		return m.(*Method).overloads, nil
	}
	found, err := findOverloads(t, c, name, false)
	if err == nil && !c.Unloadable {
		v.methods.Store(key, &Method{v, found})
	}
	return found, err
}

// findOverloads sees all of the program's methods, and the public ones of the JDK.
func findOverloads(t *vm.Thread, c *class.Class, signature string, static bool) (*overloads, error) {
	name, _, exact := strings.Cut(signature, "(")
	found := &overloads{name: c.JavaName() + "." + name}
	declarers := []*class.Class{c}
	if name != "<init>" {
		if declarers = superclasses(c); !static {
			declarers = append(declarers, c.Superinterfaces()...)
		}
	}
	for _, declarer := range declarers {
		for i := range declarer.Methods {
			m := &declarer.Methods[i]
			if m.Name != name || m.IsStatic() != static || !callable(m) ||
				exact && m.Descriptor != signature[len(name):] || !exact && m.Flags.Has(classfile.Synthetic) {
				continue
			}
			if err := found.add(t, c, m); err != nil {
				return nil, err
			}
		}
	}
	if len(found.methods) == 0 {
		return nil, badCall("%s has no %s method %s", c.JavaName(), memberKind(static), signature)
	}
	return found, nil
}

// superclasses begins with c.
func superclasses(c *class.Class) (all []*class.Class) {
	for ; c != nil; c = c.Super {
		all = append(all, c)
	}
	return all
}

func memberKind(static bool) string {
	if static {
		return "static"
	}
	return "instance"
}

func callable(m *class.Method) bool {
	return m.Name != "<clinit>" && !m.IsPolymorphic() && (m.Flags.Has(classfile.Public) || !m.Class.Loader.Privileged)
}

// add leaves out a method that an earlier one overrides.
func (o *overloads) add(t *vm.Thread, receiver *class.Class, m *class.Method) (err error) {
	descriptors, _ := classfile.SplitMethod(m.Descriptor)
	params := make([]*class.Class, len(descriptors))
	for i, d := range descriptors {
		if params[i], err = t.Loading.TypeOf(m.Class, d); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(o.methods, func(earlier overload) bool { return slices.Equal(earlier.params, params) }) {
		return nil
	}
	if !m.IsBound() {
		if m, err = receiver.Select(m); err != nil {
			return err
		}
	}
	o.methods = append(o.methods, overload{m, params})
	return nil
}

// choose returns the overload that the arguments are nearest to, and of those
// the one with the most specific parameters.
func (o *overloads) choose(t *vm.Thread, args []any) (*overload, error) {
	if len(o.methods) == 1 && len(o.methods[0].params) == len(args) {
		return &o.methods[0], nil // converting the arguments checks them
	}
	var nearest []*overload
	least := misfit
	for i := range o.methods {
		m, total := &o.methods[i], 0
		if len(m.params) != len(args) {
			continue
		}
		for j, arg := range args {
			d, err := distance(t, arg, m.params[j], 0)
			if err != nil {
				return nil, err
			}
			total += d
		}
		if total < least {
			least, nearest = total, append(nearest[:0], m)
		} else if total == least && total < misfit {
			nearest = append(nearest, m)
		}
	}
	for _, m := range nearest {
		if !slices.ContainsFunc(nearest, func(other *overload) bool { return !m.asSpecificAs(other) }) {
			return m, nil
		}
	}
	if len(nearest) > 0 {
		return nil, badCall("%s%s is ambiguous: name one of %s", o.name, goTypes(args), o.signatures())
	}
	return nil, o.misfit(args)
}

// widestFor leaves out each overload that another outdoes, where a Go type can stand for any object.
func (o *overloads) widestFor(params []reflect.Type) *overloads {
	isOpen := func(i int) bool {
		return params[i].Kind() == reflect.Interface || params[i] == reflect.TypeFor[*Object]()
	}
	outdoes := func(wide, narrow overload) bool {
		if len(wide.params) != len(params) || wide.Method == narrow.Method || !narrow.asSpecificAs(&wide) {
			return false
		}
		for i, p := range wide.params {
			if p != narrow.params[i] && !isOpen(i) {
				return false
			}
		}
		return true
	}
	return &overloads{o.name, slices.DeleteFunc(slices.Clone(o.methods), func(m overload) bool {
		return slices.ContainsFunc(o.methods, func(other overload) bool { return outdoes(other, m) })
	})}
}

func (m *overload) asSpecificAs(other *overload) bool {
	return slices.EqualFunc(m.params, other.params, func(a, b *class.Class) bool { return a == b || !a.IsPrimitive() && a.IsSubtypeOf(b) })
}

func (o *overloads) misfit(args []any) error {
	hint := ""
	for i := 0; i < len(args) && hint == ""; i++ {
		hint = unpassable(reflect.ValueOf(args[i]), fmt.Sprint("; argument ", i+1), 0)
	}
	return badCall("%s cannot take these values of %s: there is %s%s", o.name, goTypes(args), o.signatures(), hint)
}

// unpassable finds a part of a value that no Java type takes, or returns "".
func unpassable(x reflect.Value, name string, depth int) string {
	if x.Kind() == reflect.Interface {
		x = x.Elem()
	}
	switch k := x.Kind(); {
	case k == reflect.Struct && depth == 0 && reflect.PointerTo(x.Type()).NumMethod() > x.NumMethod():
		return fmt.Sprintf("%s has some methods only as a *%s", name, x.Type())
	case depth == deepest:
		outermost, _, _ := strings.Cut(name, "[")
		return fmt.Sprintf("%s contains itself, or is more than %d deep", outermost, deepest)
	case k == reflect.Map, k == reflect.Slice && kindOf(x.Type().Elem().Kind()) == class.Reference:
		for key, element := range x.Seq2() {
			if hint := unpassable(element, fmt.Sprintf("%s[%#v]", name, key), depth+1); hint != "" {
				return hint
			}
		}
	case depth > 0 && x.IsValid() && k != reflect.Slice && k != reflect.String && kindOf(k) == class.Reference && x.Type() != reflect.TypeFor[*Object]():
		return fmt.Sprintf("%s is a %s, which has no form in Java", name, x.Type())
	}
	return ""
}

func (o *overloads) signatures() string {
	list := make([]string, len(o.methods))
	for i, m := range o.methods {
		list[i] = m.Name + m.Descriptor
	}
	return strings.Join(list, ", ")
}

func goTypes(args []any) string {
	names := make([]string, len(args))
	for i, arg := range args {
		if names[i] = fmt.Sprint(reflect.TypeOf(arg)); arg == nil {
			names[i] = "nil"
		} else if o, ok := arg.(*Object); ok && o != nil {
			names[i] = o.class
		}
	}
	return "(" + strings.Join(names, ", ") + ")"
}
