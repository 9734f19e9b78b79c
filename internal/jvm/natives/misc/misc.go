// Package misc has the natives of the JDK's internal packages: Unsafe, system
// properties, signals, built-in libraries and access control.
package misc

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/offheap"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/files"
)

// Sets are the natives of this area.
var Sets = []native.Set{
	unsafeAccess, unsafeMemory, unsafeRuntime, signalNatives, accessController, machine, sharing, libraries, nativeLibrary, perf, perfAttach,
	scopes, vectors,
	native.Class("java/util/concurrent/atomic/AtomicLong", native.Constant("VMSupportsCS8()Z", vm.Bool(true))),
	native.Class("jdk/internal/vm/ForeignLinkerSupport", native.Constant("isSupported0()Z", vm.Bool(false))),
	native.Class("jdk/internal/misc/PreviewFeatures",
		native.Leaf0("isPreviewEnabled()Z", func(l native.Leaf) bool { return l.VM().ClassConfig().Preview })),
	native.Class("jdk/internal/vm/VMSupport",
		native.Func1("initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;", initAgentProperties),
		native.Func0("getVMTemporaryDirectory()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) { return t.NewString(files.SharedTemp()) })),
	native.Class("jdk/internal/jimage/NativeImageBuffer",
		native.Func1("getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;", imageBuffer)),
}

// imageBuffer shares the VM's mapping of its own image; Java maps any other itself.
func imageBuffer(t *native.Thread, path native.Handle) (native.Handle, error) {
	if t.GoString(path) != filepath.Join(t.VM().JavaHome(), "lib", "modules") || t.VM().Image.Bytes() == nil {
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
		return t.NewStrings(t.VM().Library().Arguments)
	}),
	native.Func0("latestUserDefinedLoader0()Ljava/lang/ClassLoader;", func(t *native.Thread) (native.Handle, error) {
		for f := range t.Walker.Frames() {
			if c := f.Method.Class; !c.Loader.Privileged && !c.Extends("jdk/internal/reflect/MagicAccessorImpl") {
				return t.Loading.LoaderObject(c.Loader), nil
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

var perf = native.Class("jdk/internal/perf/Perf",
	native.Func5("createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", newCounter),
	native.Func6("createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", newTextCounter),
	native.Leaf1("highResCounter()J", func(l native.Leaf, _ object.Ref) int64 { return int64(clock.Since(l.VM().Started)) }),
	native.Constant("highResFrequency()J", vm.Long(int64(time.Second))),
)

func newCounter(t *native.Thread, _, _ native.Handle, _, _ int32, value int64) (native.Handle, error) {
	return counterBuffer(t, binary.NativeEndian.AppendUint64(nil, uint64(value)), 8)
}

func newTextCounter(t *native.Thread, _, name native.Handle, _, _ int32, value native.Handle, maxLength int32) (native.Handle, error) {
	switch {
	case name == native.Null || value == native.Null:
		return native.Null, vm.NullPointer()
	case maxLength < 0:
		return native.Null, class.Errorf("IllegalArgumentException", "")
	}
	return counterBuffer(t, vm.CopyOut[byte](t, value), int(maxLength)+1)
}

// counterBuffer returns a counter that only this process sees.
func counterBuffer(t *native.Thread, value []byte, size int) (native.Handle, error) {
	address := offheap.Allocate(t.VM(), int64(size))
	if address == 0 {
		return native.Null, class.Errorf("OutOfMemoryError", "")
	}
	memory := native.Bytes(address, size)
	clear(memory[copy(memory, value):])
	return offheap.NewDirectBuffer(t, memory)
}

// The compiler has no vector instructions, so the Vector API runs its plain Java code.
var vectors = native.Class("jdk/internal/vm/vector/VectorSupport",
	native.Constant("registerNatives()I", vm.Int(0)),
	native.Constant("getMaxLaneCount(Ljava/lang/Class;)I", vm.Int(-1)),
	native.Func0("getCPUFeatures()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) { return t.NewString("") }),
)
