package misc

import (
	"os"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

// builtIn lists the JDK's libraries whose natives are written in Go. Of awt there
// are none, but plain values such as Color and Rectangle ask for it.
var builtIn = []string{"java", "jimage", "net", "nio", "zip", "extnet", "management", "management_agent", "management_ext", "prefs", "rmi", "jaas", "instrument", "attach", "sunmscapi", "awt"}

const libraryClass = "Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;"

// A built-in library has no symbols to find, and nothing to release.
var libraries = native.Class("jdk/internal/loader/NativeLibraries",
	native.Func1("findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;", FindBuiltIn),
	native.Func4("load("+libraryClass+"Ljava/lang/String;ZZ)Z", func(t *native.Thread, lib, name native.Handle, isBuiltIn, _ bool) (bool, error) {
		return LoadBuiltIn(t, lib, name, isBuiltIn)
	}),
	native.Func5("load("+libraryClass+"Ljava/lang/String;ZZZ)Z", func(t *native.Thread, lib, name native.Handle, isBuiltIn, _, _ bool) (bool, error) {
		return LoadBuiltIn(t, lib, name, isBuiltIn)
	}),
	native.Constant("findEntry0("+libraryClass+"Ljava/lang/String;)J", vm.Long(0)),
).With(native.Nothing("unload(Ljava/lang/String;ZZJ)V").Also("unload(Ljava/lang/String;ZJ)V"))

var nativeLibrary = native.Class("jdk/internal/loader/NativeLibrary", native.Constant("findEntry0(JLjava/lang/String;)J", vm.Long(0)))

// FindBuiltIn returns the name of the built-in library that a file stands for, or Null.
func FindBuiltIn(t *native.Thread, file native.Handle) (native.Handle, error) {
	wanted := t.GoString(file)
	if i := slices.IndexFunc(builtIn, func(name string) bool { return files.Library(name) == wanted }); i >= 0 {
		return t.NewString(builtIn[i])
	}
	return native.Null, nil
}

// BuiltInHandle is the handle of every built-in library.
const BuiltInHandle = -1

// LoadBuiltIn loads a library if it is built in. It refuses any other, unless that does not exist.
func LoadBuiltIn(t *native.Thread, lib, name native.Handle, isBuiltIn bool) (bool, error) {
	if !isBuiltIn {
		path := t.GoString(name)
		if _, err := os.Stat(path); err != nil {
			return false, nil // the library goes on searching, and words the error
		}
		return false, class.Errorf("UnsatisfiedLinkError", "%s: this build of Tenure cannot load native libraries; that takes the command for Windows or for Linux with glibc, or Config.NativeCode in a Go program", path)
	}
	const jniVersion = 0x10008
	t.SetField(lib, library.NativeLibraryVersion, vm.Int(jniVersion))
	t.SetField(lib, library.NativeLibraryHandle, vm.Long(BuiltInHandle))
	return true, nil
}
