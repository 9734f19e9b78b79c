package lang

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/files"
)

var system = native.Class("java/lang/System",
	setStream("setIn0(Ljava/io/InputStream;)V", library.SystemIn),
	setStream("setOut0(Ljava/io/PrintStream;)V", library.SystemOut),
	setStream("setErr0(Ljava/io/PrintStream;)V", library.SystemErr),
	native.Leaf0("currentTimeMillis()J", func(native.Leaf) int64 { return clock.UnixMilli() }),
	native.RawLeaf("nanoTime()J", func(l native.Leaf, _ []vm.Value) (vm.Value, error) { return vm.Long(l.VM().NanoTime()), nil }),
	native.TryLeafProc5("arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", arraycopy),
	native.Leaf1("identityHashCode(Ljava/lang/Object;)I", func(l native.Leaf, r object.Ref) int32 {
		if r == object.Null {
			return 0
		}
		return l.IdentityHash(r)
	}),
	native.Func1("mapLibraryName(Ljava/lang/String;)Ljava/lang/String;", func(t *native.Thread, name native.Handle) (native.Handle, error) {
		if name == native.Null {
			return native.Null, vm.NullPointer()
		}
		return t.NewString(files.Library(t.GoString(name)))
	}),
)

func setStream(signature string, field *library.Field) native.Method {
	return native.LeafProc1(signature, func(l native.Leaf, stream object.Ref) {
		l.Set(object.Null, l.VM().Classes.Boot.Find("java/lang/System").LibraryField(field), vm.Value(stream))
	})
}

var runtimeClass = native.Class("java/lang/Runtime",
	native.Leaf1("availableProcessors()I", func(l native.Leaf, _ object.Ref) int32 { return int32(l.VM().Processors()) }),
	heapFigure("freeMemory()J", func(u world.MemoryUsage) uint64 { return u.Committed - u.Used }),
	heapFigure("totalMemory()J", func(u world.MemoryUsage) uint64 { return u.Committed }),
	heapFigure("maxMemory()J", func(u world.MemoryUsage) uint64 { return u.Max }),
	native.Proc1("gc()V", func(t *native.Thread, _ native.Handle) error {
		if !t.VM().Library().DisableExplicitGC {
			t.Collect(world.CauseExplicit)
		}
		return nil
	}),
)

func heapFigure(signature string, pick func(world.MemoryUsage) uint64) native.Method {
	return native.Leaf1(signature, func(l native.Leaf, _ object.Ref) int64 { return int64(pick(l.VM().Heap.Totals())) })
}

var shutdown = native.Class("java/lang/Shutdown",
	native.Proc0("beforeHalt()V", func(t *native.Thread) error {
		t.BeforeShutdown()
		return nil
	}),
	native.Proc1("halt0(I)V", func(t *native.Thread, status int32) error { return t.Halt(int(status)) }),
)
