package tenure

import (
	"context"
	"reflect"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const objectType = "Ljava/lang/Object;"

// collectionFor returns the class of the collection that a slice or map becomes as
// a Java type, or nil if it becomes none. As an Object, a slice is an array.
func collectionFor(t *vm.Thread, k reflect.Kind, to *class.Class) (*class.Class, error) {
	candidates := []string{"java/util/HashMap"}
	if k == reflect.Slice {
		if candidates = []string{"java/util/ArrayList", "java/util/LinkedHashSet"}; !to.Loader.Privileged || class.PackageOf(to.Name) != "java/util" && to.Name != "java/lang/Iterable" {
			return nil, nil
		}
	}
	for _, name := range candidates {
		if c, err := t.Loading.BootClass(name); err != nil || c.IsSubtypeOf(to) {
			return c, err
		}
	}
	return nil, nil
}

// newCollection copies a slice or a map.
func newCollection(t *vm.Thread, x reflect.Value, c *class.Class, depth int) (vm.Handle, error) {
	collection, err := t.Construct(c.Name, "()V")
	if err != nil {
		return vm.Null, err
	}
	signature := "put(" + objectType + objectType + ")" + objectType
	if x.Kind() == reflect.Slice {
		signature = "add(" + objectType + ")Z"
	}
	insert, err := vm.MethodOf(c, signature)
	if err != nil {
		return vm.Null, err
	}
	for key, element := range x.Seq2() {
		mark, args, parts := t.Mark(), []vm.Value{collection.Value()}, []reflect.Value{key, element}
		if x.Kind() == reflect.Slice {
			parts = parts[1:]
		}
		for _, part := range parts {
			value, err := elementToJava(t, part.Interface(), depth+1)
			if err != nil {
				return vm.Null, err
			}
			args = append(args, value)
		}
		if _, err := t.Call(insert, args...); err != nil {
			return vm.Null, err
		}
		t.Release(mark)
	}
	return collection, nil
}

// elementToJava makes a slice within a collection a List, unless it is of bytes.
func elementToJava(t *vm.Thread, element any, depth int) (_ vm.Value, err error) {
	to := t.VM().ObjectClass()
	if x := reflect.ValueOf(element); x.Kind() == reflect.Slice && x.Type().Elem().Kind() != reflect.Uint8 {
		if to, err = t.Loading.BootClass("java/util/List"); err != nil {
			return 0, err
		}
	}
	return toJava(t, element, to, depth)
}

// Decode copies a Collection or an array to the slice, or a Map to the map, that into
// points to, with those within it. As an any, they become []any and map[string]any,
// or map[any]any if a key is no String.
func (o *Object) Decode(ctx context.Context, into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return badCall("Decode takes a pointer, not %T", into)
	}
	_, err := o.use(ctx, "Decode", func(t *vm.Thread, h vm.Handle) (any, error) {
		decoded, err := o.vm.decode(t, class.Reference, h.Value(), target.Type().Elem())
		if err == nil {
			target.Elem().Set(decoded)
		}
		return nil, err
	})
	return err
}

func implements(t *vm.Thread, h vm.Handle, name string) bool {
	return h != vm.Null && slices.ContainsFunc(t.ClassOf(h).Superinterfaces(), func(c *class.Class) bool { return c.Name == name })
}

func isCollection(t *vm.Thread, h vm.Handle) bool {
	return implements(t, h, "java/util/Collection") || implements(t, h, "java/util/Map")
}

// decode converts a Java value to a Go type.
func (v *VM) decode(t *vm.Thread, k class.Kind, value vm.Value, to reflect.Type) (reflect.Value, error) {
	return (&decoder{v, t.VM().Heap.Usage().Max / uint64(class.Reference.Size())}).decode(t, k, value, to, 0)
}

// A decoder copies what collections share each time, so a few of them could fill Go's memory.
type decoder struct {
	*VM
	room uint64 // for values: at first, as many as the heap could refer to
}

func (v *decoder) decode(t *vm.Thread, k class.Kind, value vm.Value, to reflect.Type, depth int) (none reflect.Value, err error) {
	if depth > deepest {
		return none, badCall("the collections contain themselves, or are more than %d deep", deepest)
	} else if v.room--; v.room == 0 {
		return none, badCall("the collections share so much that a copy has more elements than the heap could hold")
	} else if err := t.Step(); err != nil {
		return none, err
	}
	defer t.Release(t.Mark())
	h, anything := vm.Null, to == reflect.TypeFor[any]()
	if k == class.Reference {
		h = value.Handle()
	}
	switch {
	case h != vm.Null && to == reflect.TypeFor[*Object]():
		return reflect.ValueOf(v.hold(t, h)), nil
	case (anything || to.Kind() == reflect.Map) && implements(t, h, "java/util/Map"):
		return v.decodeMap(t, h, to, depth)
	case (anything || to.Kind() == reflect.Slice) && (holdsReferences(t, h) || implements(t, h, "java/util/Collection")):
		return v.decodeSlice(t, h, to, depth)
	}
	x := v.toGo(t, k, value)
	decoded, ok := assign(x, to)
	if !ok {
		releaseUnkept(x)
		return none, badCall("%s is no %s", goTypes([]any{x}), to)
	}
	return decoded, nil
}

// elementsOf returns a collection's elements as an array, or an array itself.
func elementsOf(t *vm.Thread, h vm.Handle) (vm.Handle, error) {
	if holdsReferences(t, h) {
		return h, nil
	}
	array, err := callLibraryInterface(t, h, "java/util/Collection", "toArray()["+objectType)
	if err == nil && array == vm.Null {
		err = vm.NullPointer()
	}
	return array, err
}

func callLibraryInterface(t *vm.Thread, receiver vm.Handle, name, signature string) (vm.Handle, error) {
	c, err := t.Loading.BootClass(name)
	if err != nil {
		return vm.Null, err
	} else if !t.IsInstance(receiver, c) {
		return vm.Null, class.Errorf("ClassCastException", "a collection gave something that is no %s", c.JavaName())
	}
	m, err := vm.MethodOf(c, signature)
	if err != nil {
		return vm.Null, err
	}
	result, err := t.CallVirtual(m, receiver.Value())
	return result.Handle(), err
}

func (v *decoder) decodeSlice(t *vm.Thread, h vm.Handle, to reflect.Type, depth int) (none reflect.Value, _ error) {
	array, err := elementsOf(t, h)
	if err != nil {
		return none, err
	} else if to.Kind() == reflect.Interface {
		to = reflect.TypeFor[[]any]()
	}
	slice := reflect.MakeSlice(to, t.Length(array), t.Length(array))
	for i := range slice.Len() {
		mark := t.Mark()
		element, err := v.decode(t, class.Reference, t.Element(array, i), to.Elem(), depth+1)
		if t.Release(mark); err != nil {
			return none, err
		}
		slice.Index(i).Set(element)
	}
	return slice, nil
}

func (v *decoder) decodeMap(t *vm.Thread, h vm.Handle, to reflect.Type, depth int) (none reflect.Value, _ error) {
	entries, err := callLibraryInterface(t, h, "java/util/Map", "entrySet()Ljava/util/Set;")
	if err == nil {
		entries, err = elementsOf(t, entries)
	}
	if err != nil {
		return none, err
	}
	chooses := to.Kind() == reflect.Interface
	if chooses {
		to = reflect.TypeFor[map[any]any]()
	}
	decoded, byName := reflect.MakeMapWithSize(to, t.Length(entries)), map[string]any{}
	part := func(i int, getter string, to reflect.Type) (reflect.Value, error) {
		defer t.Release(t.Mark())
		h, err := callLibraryInterface(t, t.Element(entries, i).Handle(), "java/util/Map$Entry", getter+"()"+objectType)
		if err != nil {
			return none, err
		}
		return v.decode(t, class.Reference, h.Value(), to, depth+1)
	}
	for i := range t.Length(entries) {
		key, err := part(i, "getKey", to.Key())
		if err != nil {
			return none, err
		} else if key.Kind() != reflect.Interface && !key.Comparable() {
			return none, badCall("a %s cannot be a key in Go", key.Type())
		}
		element, err := part(i, "getValue", to.Elem())
		if err != nil {
			return none, err
		}
		if decoded.SetMapIndex(key, element); decoded.Len() != i+1 {
			return none, badCall("two keys are both %v in Go", key)
		} else if chooses && key.Kind() == reflect.String {
			byName[key.String()] = element.Interface()
		}
	}
	if chooses && len(byName) == decoded.Len() {
		return reflect.ValueOf(byName), nil
	}
	return decoded, nil
}

// As gives a call's result a type, if that loses nothing: As[string](vm.Call(...)).
func As[T any](result any, err error) (typed T, _ error) {
	if err != nil {
		return typed, err
	}
	value, ok := assign(result, reflect.TypeFor[T]())
	if !ok {
		return typed, badCall("the result %s is no %s", goTypes([]any{result}), reflect.TypeFor[T]())
	}
	reflect.ValueOf(&typed).Elem().Set(value)
	return typed, nil
}
