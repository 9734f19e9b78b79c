package management

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	flagClass   = "com/sun/management/internal/Flag"
	originClass = "com/sun/management/VMOption$Origin"
)

// No flag can be changed while the VM runs, so the library never calls the setters.
var flagSets = []native.Set{native.Class(flagClass,
	native.Nothing("initialize()V"),
	native.Leaf0("getInternalFlagCount()I", func(l native.Leaf) int32 { return int32(len(l.VM().Flags())) }),
	native.Func0("getAllFlagNames()[Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		return arrayOf(t, "java/lang/String", t.VM().Flags(), func(f vm.Flag) (native.Handle, error) { return t.NewString(f.Name) })
	}),
	native.Func3("getFlags([Ljava/lang/String;[L"+flagClass+";I)I", getFlags),
)}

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
	origin := library.OriginDefault
	if f.Set {
		origin = library.OriginCreation
	}
	name, err := t.NewString(f.Name)
	if err != nil {
		return native.Null, err
	}
	value, err := flagValue(t, f.Value)
	if err != nil {
		return native.Null, err
	}
	const writeable, external = false, true
	return t.Construct(flagClass, "(Ljava/lang/String;Ljava/lang/Object;ZZL"+originClass+";)V",
		name.Value(), value.Value(), vm.Bool(writeable), vm.Bool(external), t.Get(native.Null, origins.LibraryField(origin)))
}

// flagValue returns an object that Java prints as it prints HotSpot's value.
func flagValue(t *native.Thread, text string) (native.Handle, error) {
	if x, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		return t.Box(class.Double, vm.Double(x))
	}
	return t.NewString(text)
}
