//go:build linux || (windows && amd64)

package jni

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/misc"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
	"github.com/tenure/tenure/internal/platform/files"
)

// The class library keeps each loader's libraries, and unloads them once it has died.

const (
	librariesClass = "jdk/internal/loader/NativeLibraries"
	libraryType    = "L" + librariesClass + "$NativeLibraryImpl;"
)

func libraryNatives() []native.Set {
	return []native.Set{
		native.Class(librariesClass,
			native.Func1("findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;", findBuiltIn),
			native.Func4("load("+libraryType+"Ljava/lang/String;ZZ)Z", func(t *vm.Thread, lib, name vm.Handle, builtIn, last bool) (bool, error) {
				return load(t, lib, name, builtIn, last || t.VM().JavaVersion() > 17) // later, the last only says whether to throw
			}),
			native.Func5("load("+libraryType+"Ljava/lang/String;ZZZ)Z", func(t *vm.Thread, lib, name vm.Handle, builtIn, isJNI, _ bool) (bool, error) {
				return load(t, lib, name, builtIn, isJNI)
			}),
			native.Proc4("unload(Ljava/lang/String;ZZJ)V", func(t *vm.Thread, _ vm.Handle, _, isJNI bool, handle int64) error { return unload(t, handle, isJNI) }),
			native.Proc3("unload(Ljava/lang/String;ZJ)V", func(t *vm.Thread, _ vm.Handle, _ bool, handle int64) error { return unload(t, handle, true) }),
			native.Func2("findEntry0("+libraryType+"Ljava/lang/String;)J", func(t *vm.Thread, lib, name vm.Handle) (int64, error) {
				return findEntry(t, t.Field(lib, library.NativeLibraryHandle).Long(), name)
			}),
		),
		native.Class("jdk/internal/loader/NativeLibrary", native.Func2("findEntry0(JLjava/lang/String;)J", findEntry)),
		native.Class("jdk/internal/loader/RawNativeLibraries",
			native.Func2("load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z", loadRaw),
			native.Proc2("unload0(Ljava/lang/String;J)V", func(t *vm.Thread, _ vm.Handle, handle int64) error { return unload(t, handle, false) }),
		),
	}
}

// findBuiltIn lets the real awt be loaded, which fonts and images need. A guest keeps the
// empty one: only one VM of a process could have it, and all need it for the likes of Color.
func findBuiltIn(t *vm.Thread, file vm.Handle) (vm.Handle, error) {
	if t.GoString(file) == files.Library("awt") && t.VM().NativeCode().(*support).ownsProcess {
		return vm.Null, nil
	}
	return misc.FindBuiltIn(t, file)
}

// open returns 0 and the loader's words if it cannot.
func (e *env) open(path string) (handle uint64, refusal, err error) {
	err = e.within(nil, 0, func() { handle, refusal = cabi.Open(path) })
	return handle, refusal, err
}

func loadRaw(t *vm.Thread, lib, name vm.Handle) (bool, error) {
	e, err := envOf(t)
	if err != nil {
		return false, err
	}
	handle, _, err := e.open(t.GoString(name))
	t.SetField(lib, library.RawLibraryHandle, vm.Value(handle))
	return handle != 0, err
}

func load(t *vm.Thread, lib, name vm.Handle, builtIn, isJNI bool) (bool, error) {
	path := t.GoString(name)
	if _, err := os.Stat(path); builtIn || err != nil {
		return misc.LoadBuiltIn(t, lib, name, builtIn)
	}
	e, err := envOf(t)
	if err != nil {
		return false, err
	}
	handle, refusal, err := e.open(path)
	switch {
	case err != nil:
		return false, err
	case refusal != nil:
		return false, class.Errorf("UnsatisfiedLinkError", "%s: %v", path, refusal)
	case isJNI && !process.claim(handle, e.bridge):
		t.Blocking(func() { cabi.Close(handle) })
		return false, class.Errorf("UnsatisfiedLinkError", "Native Library %s already loaded by another VM of this process", path)
	case isJNI:
		version, err := e.initialize(handle, path)
		if err != nil {
			process.release(handle)
			t.Blocking(func() { cabi.Close(handle) })
			return false, err
		}
		t.SetField(lib, library.NativeLibraryVersion, vm.Int(int32(version)))
	}
	t.SetField(lib, library.NativeLibraryHandle, vm.Value(handle))
	return true, nil
}

func (e *env) close(handle uint64) error { return e.within(nil, 0, func() { cabi.Close(handle) }) }

// initialize runs JNI_OnLoad, and returns the version that the library needs.
func (e *env) initialize(handle uint64, path string) (version uint32, err error) {
	if err := e.initializeEncoding(handle); err != nil {
		return 0, err
	}
	result, found, err := e.notify(handle, "JNI_OnLoad")
	if version = uint32(result); !found {
		return version1, err
	} else if err == nil && !e.bridge.supports(version) {
		err = class.Errorf("UnsatisfiedLinkError", "unsupported JNI version 0x%08X required by %s", version, path)
	}
	return version, err
}

// notify calls one of a library's two hooks, if it has that.
func (e *env) notify(handle uint64, hook string) (result uint64, found bool, err error) {
	function := find(e.t, handle, hook)
	if function != 0 {
		var loading *class.Method
		for f := range e.t.Walker.Frames() {
			loading = f.Method
			break
		}
		err = e.within(loading, function, func() { result = cabi.Call(function, e.bridge.javaVM, 0) })
	}
	return result, function != 0, err
}

// initializeEncoding is for the JDK's own libraries, which convert names through helpers in its
// library java. HotSpot's boot tells that the encoding.
func (e *env) initializeEncoding(handle uint64) error {
	t := e.t
	function := find(t, withHelpers(handle), "InitializeEncoding")
	if path, _ := cabi.Locate(function); filepath.Base(path) != files.Library("java") || e.bridge.encoded.Load() {
		return nil
	}
	key, err := t.NewString("sun.jnu.encoding")
	if err != nil {
		return err
	}
	value, err := t.CallLibrary("java/lang/System", "getProperty(Ljava/lang/String;)Ljava/lang/String;", key.Value())
	if err != nil {
		return err
	}
	name, err := newText([]byte(t.GoString(value.Handle())))
	if err != nil {
		return err
	}
	defer cabi.Free(name)
	defer e.bridge.encoded.Store(true)
	return e.within(nil, function, func() { cabi.Call(function, e.address, name) })
}

func unload(t *vm.Thread, handle int64, isJNI bool) error {
	if handle == misc.BuiltInHandle {
		return nil
	}
	e, err := envOf(t)
	if err != nil {
		return err
	}
	if isJNI {
		if _, _, err = e.notify(uint64(handle), "JNI_OnUnload"); t.VM().Halted() {
			return err
		}
		process.release(uint64(handle))
		if err != nil {
			if _, err := t.Catch(err); err != nil { // the cleaner would ignore it
				return err
			}
		}
	}
	return e.close(uint64(handle))
}

// find may have to wait for another thread's library to load.
func find(t *vm.Thread, handle uint64, symbol string) (address uint64) {
	t.Blocking(func() { address = cabi.Find(handle, symbol) })
	return address
}

func findEntry(t *vm.Thread, handle int64, name vm.Handle) (int64, error) {
	if handle == misc.BuiltInHandle {
		return 0, nil
	}
	return int64(find(t, uint64(handle), t.Symbol(name))), nil
}

// Link implements [vm.NativeCode]. Of java.base, what is not written in Go is left out: its C needs HotSpot.
func (*support) Link(t *vm.Thread, m *class.Method) (*vm.Native, error) {
	if m.Class.Module().Name == "java.base" {
		return nil, nil
	}
	short := "Java_" + mangle(m.Class.Name) + "_" + mangle(m.Name)
	for _, symbol := range []string{short, short + "__" + mangle(m.Descriptor[1:strings.IndexByte(m.Descriptor, ')')])} {
		if function, err := findNative(t, m, symbol); err != nil {
			return nil, err
		} else if function != 0 {
			return bind(m, function), nil
		}
	}
	return nil, nil
}

// findInJDK opens a library that passes for built in, for a native that is not written in Go.
func findInJDK(t *vm.Thread, name, symbol string) (uint64, error) {
	e, err := envOf(t)
	if err != nil {
		return 0, err
	}
	handle, _, err := e.open(libraryOfJDK(t.VM().JavaHome(), name))
	if handle != 0 && err == nil {
		err = e.initializeEncoding(handle)
	}
	if handle == 0 || err != nil {
		return 0, err
	}
	return find(t, handle, symbol), nil
}

func findNative(t *vm.Thread, m *class.Method, symbol string) (uint64, error) {
	if library := partlyBuiltIn(m.Class.Module().Name); library != "" {
		return findInJDK(t, library, symbol)
	}
	name, err := t.NewString(symbol)
	if err != nil {
		return 0, err
	}
	const loaderClass = "java/lang/ClassLoader"
	args := []vm.Value{t.Loading.LoaderObject(m.Class.Loader).Value(), name.Value()}
	if finder := t.VM().Classes.Boot.Find(loaderClass).MethodNamed("findNative"); len(finder.Traits().Params) > len(args) {
		method, err := t.NewString(m.Name) // for the warning about native access
		if err != nil {
			return 0, err
		}
		args = []vm.Value{args[0], t.Mirror(m.Class).Value(), name.Value(), method.Value()}
	}
	address, err := t.CallLibrary(loaderClass, "findNative", args...)
	return uint64(address), err
}

// mangle spells a name as part of a C identifier.
func mangle(name string) string {
	var out strings.Builder
	for _, c := range classfile.DecodeUTF16(name) {
		switch escape := strings.IndexRune("_;[", rune(c)); {
		case c == '/':
			out.WriteByte('_')
		case escape >= 0:
			fmt.Fprintf(&out, "_%d", escape+1)
		case 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9':
			out.WriteByte(byte(c))
		default:
			fmt.Fprintf(&out, "_0%04x", c)
		}
	}
	return out.String()
}
