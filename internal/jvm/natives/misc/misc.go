// Package misc has the natives of the JDK's internal packages: Unsafe, system
// properties, signals, built-in libraries and access control.
package misc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/offheap"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the natives of this area.
var Sets = []native.Set{
	unsafeAccess, unsafeMemory, unsafeRuntime, properties, signals, accessController, machine, sharing, libraries, perf,
	native.Class("java/util/concurrent/atomic/AtomicLong", native.Constant("VMSupportsCS8()Z", vm.Bool(true))),
	native.Class("jdk/internal/vm/ForeignLinkerSupport", native.Constant("isSupported0()Z", vm.Bool(false))),
	native.Class("jdk/internal/misc/PreviewFeatures",
		native.Leaf0("isPreviewEnabled()Z", func(l native.Leaf) bool { return l.VM().Config.Preview })),
	native.Class("jdk/internal/vm/VMSupport",
		native.Func1("initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;", initAgentProperties),
		native.Func0("getVMTemporaryDirectory()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) { return t.NewString(tempDir) })),
	native.Class("jdk/internal/jimage/NativeImageBuffer",
		native.Func1("getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;", imageBuffer)),
}

// imageBuffer shares the VM's mapping of its own image; Java maps any other itself.
func imageBuffer(t *native.Thread, path native.Handle) (native.Handle, error) {
	if t.GoString(path) != filepath.Join(t.VM().Config.JavaHome, "lib", "modules") {
		return native.Null, nil
	}
	return offheap.NewDirectBuffer(t, t.VM().Image.Bytes())
}

func processID(signature string, id func() int) native.Method {
	return native.Leaf0(signature, func(native.Leaf) int64 { return int64(id()) })
}

var machine = native.Class("jdk/internal/misc/VM",
	native.Nothing("initialize()V"),
	processID("getuid()J", os.Getuid), processID("geteuid()J", os.Geteuid),
	processID("getgid()J", os.Getgid), processID("getegid()J", os.Getegid),
	native.Leaf1("getNanoTimeAdjustment(J)J", func(_ native.Leaf, seconds int64) int64 {
		now := time.Now()
		if elapsed := now.Unix() - seconds; elapsed > -1<<32 && elapsed < 1<<32 {
			return elapsed*int64(time.Second) + int64(now.Nanosecond())
		}
		return -1 // the caller must choose a nearer offset
	}),
	native.Func0("getRuntimeArguments()[Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		return t.NewStrings(t.VM().Config.Arguments)
	}),
	native.Func0("latestUserDefinedLoader0()Ljava/lang/ClassLoader;", func(t *native.Thread) (native.Handle, error) {
		for f := range t.Frames() {
			if c := f.Method.Class; !c.Loader.Privileged && !c.Extends("jdk/internal/reflect/MagicAccessorImpl") {
				return t.LoaderObject(c.Loader), nil
			}
		}
		return native.Null, nil
	}),
)

// hashSalt orders Set.of and Map.of. It is fixed so that runs repeat.
const hashSalt = 0x74656e757265

// There is no class data sharing: nothing is archived, and nothing is being dumped.
var sharing = native.Class("jdk/internal/misc/CDS",
	native.Constant("isDumpingClassList0()Z", vm.Bool(false)),
	native.Constant("isDumpingArchive0()Z", vm.Bool(false)),
	native.Constant("isSharingEnabled0()Z", vm.Bool(false)),
	native.Constant("getCDSConfigStatus()I", vm.Int(0)),
	native.Constant("getRandomSeedForDumping()J", vm.Long(hashSalt)),
	native.Nothing("initializeFromArchive(Ljava/lang/Class;)V"),
)

// builtIn lists the JDK's libraries whose natives are written in Go.
var builtIn = []string{"java", "jimage", "net", "nio", "zip", "extnet", "management", "management_ext", "prefs"}

const libraryClass = "Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;"

var libraries = native.Class("jdk/internal/loader/NativeLibraries",
	native.Func1("findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;", func(t *native.Thread, file native.Handle) (native.Handle, error) {
		if name := strings.TrimSuffix(strings.TrimPrefix(t.GoString(file), "lib"), ".so"); slices.Contains(builtIn, name) {
			return t.NewString(name)
		}
		return native.Null, nil
	}),
	native.Func4("load("+libraryClass+"Ljava/lang/String;ZZ)Z", func(t *native.Thread, library, name native.Handle, isBuiltIn, _ bool) (bool, error) {
		return loadLibrary(t, library, name, isBuiltIn)
	}),
	native.Func5("load("+libraryClass+"Ljava/lang/String;ZZZ)Z", func(t *native.Thread, library, name native.Handle, isBuiltIn, _, _ bool) (bool, error) {
		return loadLibrary(t, library, name, isBuiltIn)
	}),
)

func loadLibrary(t *native.Thread, library, name native.Handle, isBuiltIn bool) (bool, error) {
	if !isBuiltIn {
		path := t.GoString(name)
		if _, err := os.Stat(path); err != nil {
			return false, nil // the library goes on searching, and words the error
		}
		return false, class.Errorf("UnsatisfiedLinkError", "%s: Tenure cannot load native libraries", path)
	}
	const jniVersion = 0x10008
	t.SetField(library, "jniVersion", vm.Int(jniVersion))
	t.SetField(library, "handle", vm.Long(-1))
	return true, nil
}

var perf = native.Class("jdk/internal/perf/Perf",
	native.Func5("createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", newCounter),
	native.Leaf1("highResCounter()J", func(l native.Leaf, _ core.Ref) int64 { return int64(time.Since(l.VM().Started)) }),
	native.Constant("highResFrequency()J", vm.Long(int64(time.Second))),
)

func newCounter(t *native.Thread, _, _ native.Handle, _, _ int32, value int64) (native.Handle, error) {
	address := offheap.Allocate(t.VM(), 8)
	if address == 0 {
		return native.Null, class.Errorf("OutOfMemoryError", "")
	}
	*(*int64)(native.Pointer(address)) = value
	return offheap.NewDirectBuffer(t, native.Bytes(address, 8))
}
