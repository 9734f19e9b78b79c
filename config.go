package tenure

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/heap"
	"github.com/tenure/tenure/internal/gc/summary"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/monitor/hprof"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/record/recorder"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/version"
)

// Config describes a VM. The zero value is a VM with only the JDK's classes.
// Sizes are in bytes.
type Config struct {
	// FS, such as an [embed.FS], holds JavaHome and the entries of ClassPath, unless they are absolute.
	FS fs.FS
	// JavaHome is a JDK, 17 or later, or a folder that tenure bundle has made. The
	// default is JAVA_HOME, or else the home of the java on PATH.
	JavaHome string
	// ClassPath lists folders and jars. Those of a bundle come before them.
	ClassPath []string
	// Properties are added to the system properties. They cannot change the VM's name, version or vendor.
	Properties map[string]string

	// Collector is one of [heap.Collectors]. The default is "generational".
	Collector string
	// MaxHeap defaults to 256 MiB, and MaxDirectMemory to the heap's limit.
	MaxHeap, MaxDirectMemory uint64
	// MaxMetaspace limits the classes that are loaded. The default is no limit.
	MaxMetaspace uint64
	// StackSize is each thread's. The default is 1 MiB.
	StackSize uint64
	// MaxThreads limits the live threads that Java code has started. The default is no limit.
	MaxThreads int

	// Budget limits what one call, or one [VM.Do], may allocate, garbage included. Past
	// it, Java throws OutOfMemoryError. The default is no limit; see also [WithBudget].
	Budget uint64
	// AllowThrashing lets a call go on that has filled the heap so far that collections
	// take most of the time. By default it gets an OutOfMemoryError.
	AllowThrashing bool
	// Grace is how long a cancelled call may take to come to a place where it can throw,
	// and again to run its finally blocks. Past it, the VM ends with [ErrBroken]. The default is 100 ms.
	Grace time.Duration

	// Stdin, Stdout and Stderr default to the null device. An [*os.File] is used
	// directly, and never closed. What a call prints has been written when it returns.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Natives implements the native methods of classes on the class path. A key
	// is "com.example.Host.log", or for one overload "com.example.Host.log(I)V".
	//
	// A value is a function. Its parameters are a context.Context if it wants
	// one, the receiver unless the method is static, and then Java's. Its
	// results are Java's, if there is one, and an error if it wants one.
	// An error or a panic is thrown in Java; see [Exception].
	//
	// It may block, and call Java. Calls that pass on its context run on the
	// same Java thread. The context ends with the call's, and at [VM.Close].
	Natives map[string]any

	// NativeCode lets Java load JNI libraries and call foreign functions. Package
	// [github.com/tenure/tenure/jni] has its value. By default it can do neither.
	NativeCode NativeCode

	// OnEvent is told of each collection, while Java is stopped. It must not use the VM.
	OnEvent func(heap.Event)
	// Record gets a recording for tenure report, which is complete after [VM.Close].
	Record io.Writer
	// RecordOwn lists the Java packages that are your program. The default is the classes in folders.
	RecordOwn []string
}

// NativeCode is a VM's means to run C. Its methods are not for use.
type NativeCode interface{ vm.NativeCode }

const (
	defaultMaxHeap = 256 << 20
	initialHeap    = 32 << 20
)

func (cfg *Config) translate(v *VM) (inner vm.Config, err error) {
	library, err := cfg.library()
	if err != nil {
		return inner, err
	}
	if cfg.MaxThreads < 0 || cfg.Grace < 0 {
		return inner, fmt.Errorf("MaxThreads, %d, or Grace, %v, is negative", cfg.MaxThreads, cfg.Grace)
	}
	classPath, err := cfg.classPath(library)
	if err != nil {
		return inner, err
	}
	inner = vm.Config{
		JavaHome: library.Home, Heap: world.DefaultConfig(), NativeCode: cfg.NativeCode,
		Classes: vm.ClassConfig{Metaspace: class.DefaultMetaspace()},
		Threads: vm.ThreadConfig{StackSize: cfg.StackSize, Max: cfg.MaxThreads},
		Calls:   vm.CallConfig{Grace: cfg.Grace, Budget: cfg.Budget},
		Library: vm.LibraryConfig{PreferUTF8: true},
		Hooks:   vm.Hooks{Dumper: new(hprof.Dumper), Code: ir.Hooks{KeepsLocals: recorder.KeepsLocals}},
	}
	if inner.Hooks.Natives, err = bindNatives(v, cfg.Natives); err != nil {
		return inner, err
	}
	inner.Classes.Metaspace.MaxMetaspaceSize = cmp.Or(cfg.MaxMetaspace, inner.Classes.Metaspace.MaxMetaspaceSize)
	inner.Heap.Collector, inner.Heap.MaxHeapSize = cfg.Collector, cmp.Or(cfg.MaxHeap, defaultMaxHeap)
	inner.Heap.InitialHeapSize = min(inner.Heap.MaxHeapSize, initialHeap)
	if cfg.OnEvent != nil {
		inner.Heap.Listeners = []world.Listener{summary.Listener(cfg.OnEvent)}
	}
	if !cfg.AllowThrashing {
		inner.Calls.Governor = new(vm.Governor)
		inner.Heap.Listeners = append(inner.Heap.Listeners, inner.Calls.Governor)
	}
	if cfg.FS != nil {
		inner.Mount = &files.Mount{FS: cfg.FS}
	}
	if cfg.Record != nil {
		v.recording = cfg.record(&inner, library, classPath)
	}
	properties := map[string]string{
		"java.class.path":    cmp.Or(classPath, os.DevNull), // an empty one is the working directory
		"jdk.io.useMonitors": "true",                        // JDK 21's streams otherwise take locks, which are harder to leave than monitors
	}
	if cfg.MaxDirectMemory != 0 {
		properties["sun.nio.MaxDirectMemorySize"] = strconv.FormatUint(cfg.MaxDirectMemory, 10)
	}
	maps.Copy(properties, cfg.Properties)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		inner.Library.Properties = append(inner.Library.Properties, vm.Property{Key: key, Value: properties[key]})
	}
	return inner, nil
}

// inFS reports whether a path of the configuration is a name in its FS.
func (cfg *Config) inFS(name string) bool { return cfg.FS != nil && !filepath.IsAbs(name) }

func (cfg *Config) library() (library jdk.JDK, err error) {
	switch {
	case cfg.JavaHome == "":
		if library, err = jdk.Find(); err != nil && cfg.FS != nil {
			err = fmt.Errorf("JavaHome does not name a bundle in the FS, and: %w", err)
		}
		return library, err
	case cfg.inFS(cfg.JavaHome):
		library, err = jdk.OpenMounted(cfg.FS, path.Clean(cfg.JavaHome))
	default:
		library, err = jdk.Open(cfg.JavaHome)
	}
	if err != nil {
		err = fmt.Errorf("JavaHome, %s, %w", cfg.JavaHome, err)
	}
	return library, err
}

func (cfg *Config) classPath(library jdk.JDK) (string, error) {
	entries := filepath.SplitList(library.Bundled)
	for _, entry := range cfg.ClassPath {
		if entry == "" || strings.ContainsRune(entry, os.PathListSeparator) {
			return "", fmt.Errorf("the ClassPath entry %q is empty or has a %q: give each folder or jar by itself", entry, os.PathListSeparator)
		} else if cfg.inFS(entry) {
			if _, err := fs.Stat(cfg.FS, path.Clean(entry)); err != nil {
				return "", fmt.Errorf("the ClassPath entry %q is not in the FS: %w", entry, err)
			}
			entry = files.Mounted(entry)
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, string(os.PathListSeparator)), nil
}

// A recordingState is a recorder, and the first thing that went wrong with it.
type recordingState struct {
	*recorder.Recorder
	failure atomic.Pointer[error]
}

func (cfg *Config) record(inner *vm.Config, library jdk.JDK, classPath string) *recordingState {
	r := new(recordingState)
	r.Recorder = recorder.New(recorder.Options{
		To: cfg.Record, Warn: func(err error) { r.failure.CompareAndSwap(nil, new(fmt.Errorf("recording: %w", err))) },
		Start:   recording.Start{Tenure: version.String(), JDK: library.Version, Program: filepath.Base(os.Args[0])},
		Program: recorder.Program{Packages: cfg.RecordOwn, ClassPath: classPath},
	}, inner)
	return r
}

func (r *recordingState) err() error {
	if r == nil || r.failure.Load() == nil {
		return nil
	}
	return *r.failure.Load()
}
