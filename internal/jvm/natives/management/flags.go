package management

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	flagClass   = "com/sun/management/internal/Flag"
	originClass = "com/sun/management/VMOption$Origin"
)

var flagSets = []native.Set{native.Class(flagClass,
	native.Nothing("initialize()V"),
	native.Leaf0("getInternalFlagCount()I", func(l native.Leaf) int32 { return int32(len(l.VM().Flags())) }),
	native.Func0("getAllFlagNames()[Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		return arrayOf(t, "java/lang/String", t.VM().Flags(), func(f vm.Flag) (native.Handle, error) { return t.NewString(f.Name) })
	}),
	native.Func3("getFlags([Ljava/lang/String;[L"+flagClass+";I)I", getFlags),
	native.Proc2("setLongValue(Ljava/lang/String;J)V", setValue[int64]),
	native.Proc2("setDoubleValue(Ljava/lang/String;D)V", setValue[float64]),
	native.Proc2("setBooleanValue(Ljava/lang/String;Z)V", setValue[bool]),
	native.Proc2("setStringValue(Ljava/lang/String;Ljava/lang/String;)V", func(t *native.Thread, name, value native.Handle) error {
		return setValue(t, name, t.GoString(value))
	}),
)}

func setValue[T any](t *native.Thread, name native.Handle, value T) error {
	f, _ := t.VM().Flag(t.GoString(name))
	if !f.Writeable {
		return vm.Throwf("java/lang/IllegalArgumentException", "This flag is not writeable.")
	}
	if err := t.SetFlag(f.Name, fmt.Sprint(value), vm.ByManagement); err != nil {
		return vm.Throwf("java/lang/IllegalArgumentException", "%v", err)
	}
	return nil
}

// getFlags stores the named flags that exist or, given no names, all of them.
func getFlags(t *native.Thread, names, result native.Handle, _ int32) (int32, error) {
	flags := t.VM().Flags()
	if names != native.Null {
		var wanted []string
		for i := range t.Length(names) {
			wanted = append(wanted, t.GoString(t.Element(names, i).Handle()))
		}
		flags = slices.DeleteFunc(slices.Clone(flags), func(f vm.Flag) bool { return !slices.Contains(wanted, f.Name) })
	}
	if err := checkRoom(t, result, len(flags)); err != nil {
		return 0, err
	}
	for i, f := range flags {
		object, err := newFlag(t, f)
		if err != nil {
			return 0, err
		}
		t.SetElement(result, i, object.Value())
	}
	return int32(len(flags)), nil
}

func newFlag(t *native.Thread, f vm.Flag) (native.Handle, error) {
	origins, err := t.Loading.InitializedClass(originClass)
	if err != nil {
		return native.Null, err
	}
	origin := map[vm.Origin]*library.Field{
		vm.ByDefault: library.OriginDefault, vm.ByCommandLine: library.OriginCreation, vm.ByEnvironment: library.OriginEnvironment,
		vm.ByFlagsFile: library.OriginFile, vm.ByErgonomics: library.OriginErgonomic, vm.ByManagement: library.OriginManagement,
		vm.ByAttach: library.OriginAttach,
	}[f.Origin]
	name, err := t.NewString(f.Name)
	if err != nil {
		return native.Null, err
	}
	value, err := flagValue(t, f)
	if err != nil {
		return native.Null, err
	}
	const external = true
	return t.Construct(flagClass, "(Ljava/lang/String;Ljava/lang/Object;ZZL"+originClass+";)V",
		name.Value(), value.Value(), vm.Bool(f.Writeable), vm.Bool(external), t.Get(native.Null, origins.LibraryField(origin)))
}

// flagValue boxes a value. The library checks a new value against the box's class.
func flagValue(t *native.Thread, f vm.Flag) (native.Handle, error) {
	switch f.Kind {
	case vm.ToggleFlag:
		return t.Box(class.Boolean, vm.Bool(f.Value == "true"))
	case vm.DoubleFlag:
		x, _ := strconv.ParseFloat(f.Value, 64)
		return t.Box(class.Double, vm.Double(x))
	case vm.IntegerFlag:
		n, err := strconv.ParseInt(f.Value, 10, 64)
		if err != nil { // the largest wrap, as on HotSpot
			unsigned, _ := strconv.ParseUint(f.Value, 10, 64)
			n = int64(unsigned)
		}
		return t.Box(class.Long, vm.Long(n))
	}
	return t.NewString(f.Value)
}
