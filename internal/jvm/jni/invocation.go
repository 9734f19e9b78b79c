package jni

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// What the functions of the invocation interface return, as the low half of a word.
const (
	ok           = 0
	failure      = math.MaxUint64
	detached     = failure - 1
	wrongVersion = failure - 2
	exists       = failure - 4
)

const (
	version1 = 0x10001
	version2 = 0x10002
)

// versions returns those of JNI that the VM's JDK knows, the latest last.
func (b *bridge) versions() []uint32 {
	known := []uint32{version1, version2, 0x10004, 0x10006, 0x10008}
	for _, release := range []int{9, 10, 19, 20, 21, 24} {
		if release <= b.vm.JavaVersion() {
			known = append(known, uint32(release)<<16)
		}
	}
	return known
}

func (b *bridge) supports(version uint32) bool { return slices.Contains(b.versions(), version) }

func (b *bridge) invocations() []func(*cabi.Frame) {
	return []func(*cabi.Frame){
		func(f *cabi.Frame) { f.Out[0] = failure }, // DestroyJavaVM: it is the launcher's, or the host's
		func(f *cabi.Frame) { f.Out[0] = b.attachCurrentThread(f, false) },
		func(f *cabi.Frame) { f.Out[0] = b.detach() },
		func(f *cabi.Frame) { f.Out[0] = b.getEnv(cabi.At[uint64](f.Int[1]), uint32(f.Int[2])) },
		func(f *cabi.Frame) { f.Out[0] = b.attachCurrentThread(f, true) },
	}
}

func (b *bridge) getEnv(out *uint64, version uint32) uint64 {
	*out = 0
	switch e := b.current(); {
	case e == nil:
		return detached
	case !b.supports(version): // as is any of JVMTI's
		return wrongVersion
	default:
		*out = e.address
		return ok
	}
}

func (b *bridge) attachCurrentThread(f *cabi.Frame, daemon bool) uint64 {
	e := b.current()
	if e == nil {
		var name string
		var group vm.NativeRef
		if args := cabi.At[[3]uint64](f.Int[2]); args != nil && b.supports(uint32(args[0])) {
			name, group = cabi.String(args[1]), vm.NativeRef(args[2])
		}
		if e = b.attach(name, group, daemon); e == nil {
			return failure
		}
	}
	*cabi.At[uint64](f.Int[1]) = e.address
	return ok
}

// An attachment lets a thread that C has attached be ended from outside when the VM halts,
// since a host's Close waits for every thread.
type attachment struct {
	attached atomic.Bool
	calls    atomic.Int32 // from C, in progress; negative once it has ended
}

func (e *env) admit() bool { return e.calls.Add(1) > 0 }

// dismiss ends what admit has let in.
func (e *env) dismiss() {
	if e.calls.Add(-1) == 0 && e.bridge.vm.Halted() && !e.bridge.ownsProcess {
		e.retire()
	}
}

// retire ends an attached thread, unless it is in a call.
func (e *env) retire() bool {
	idle := e.attached.Load() && e.calls.CompareAndSwap(0, math.MinInt32)
	if idle {
		e.t.Detach()
	}
	return idle
}

func (b *bridge) dismissAttached() {
	<-b.vm.Done()
	for _, e := range *b.envs.Load() {
		e.retire()
	}
}

// attach returns nil if the thread cannot be made.
func (b *bridge) attach(name string, group vm.NativeRef, daemon bool) (e *env) {
	t, err := b.vm.Attach(name, group, daemon)
	if err != nil {
		return nil
	}
	if t.Running(func() { e, err = b.tieTo(t, true) }); err != nil {
		t.Detach()
		return nil
	}
	b.exits.Add()
	e.dismiss()
	return e
}

// detach is also run for a thread that ends while it is attached.
func (b *bridge) detach() uint64 {
	if e := b.current(); e != nil && !e.retire() {
		return failure // it has Java frames
	}
	return ok
}

// provideLibJVM stands in for HotSpot's library, which some others are linked to: the JDK's
// own, and those that ask for the VM. They get the invocation interface and a few helpers.
// The rest of what the JDK's libraries import from it serves natives that are written in Go.
func provideLibJVM(javaHome string) error {
	handlers := map[string]func(*cabi.Frame){
		"JNI_GetCreatedJavaVMs": createdVMs,
		"JNI_CreateJavaVM":      func(f *cabi.Frame) { f.Out[0] = exists },
		"JNI_GetDefaultJavaVMInitArgs": func(f *cabi.Frame) {
			if all, version := process.all(), *cabi.At[uint32](f.Int[0]); len(all) == 0 || version == version1 || !all[0].supports(version) {
				f.Out[0] = failure
			}
		},
		"jio_vsnprintf": boundedPrint,
	}
	for _, file := range []string{"libjava.so", "libnet.so", "libnio.so"} {
		for _, name := range cabi.Imports(filepath.Join(javaHome, "lib", file)) {
			if strings.HasPrefix(name, "JVM_") {
				handlers[name] = func(*cabi.Frame) { process.fatal("native code calls " + name + ", which only HotSpot has") }
			}
		}
	}
	handlers["JVM_IsStaticallyLinked"] = func(*cabi.Frame) {}
	addresses := map[string]uint64{"jio_vfprintf": cabi.Find(cabi.Everywhere, "vfprintf")}
	for name, handler := range handlers {
		address, err := cabi.NewCallback(handler)
		if err != nil {
			return err
		}
		addresses[name] = address
	}
	return cabi.Provide("libjvm.so", "SUNWprivate_1.1", addresses)
}

// createdVMs gives a Java thread its own VM alone: C asks for one, and expects no more.
func createdVMs(f *cabi.Frame) {
	all := process.all()
	if i := slices.IndexFunc(all, func(b *bridge) bool { return b.current() != nil }); i >= 0 {
		all = all[i : i+1]
	}
	for i, b := range all {
		if i < int(int32(f.Int[1])) {
			*cabi.At[uint64](f.Int[0] + 8*uint64(i)) = b.javaVM
		}
	}
	if count := cabi.At[int32](f.Int[2]); count != nil {
		*count = int32(len(all))
	}
}

// boundedPrint is vsnprintf, except that it fails if the text does not fit.
func boundedPrint(f *cabi.Frame) {
	f.Out[0] = failure
	if size := int64(f.Int[1]); size > 0 {
		if n := int32(cabi.Call(cabi.Find(cabi.Everywhere, "vsnprintf"), f.Int[:4]...)); int64(n) < size {
			f.Out[0] = uint64(n)
		}
	}
}
