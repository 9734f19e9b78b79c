//go:build linux || (windows && amd64)

package jni

import (
	"math"
	"slices"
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

// invocations are the functions of a JavaVM, which is the address of two words: their table and the bridge's number.
func invocations() []func(*cabi.Frame) {
	ofVM := func(whenClosed uint64, run func(*bridge, *cabi.Frame) uint64) func(*cabi.Frame) {
		return func(f *cabi.Frame) {
			f.Out[0] = whenClosed
			if b := process.numbered(cabi.At[[2]uint64](f.Int[0])[1]); b != nil {
				f.Out[0] = run(b, f)
			}
		}
	}
	getEnv := ofVM(detached, func(b *bridge, f *cabi.Frame) uint64 { return b.getEnv(cabi.At[uint64](f.Int[1]), uint32(f.Int[2])) })
	return []func(*cabi.Frame){
		func(f *cabi.Frame) { f.Out[0] = failure }, // DestroyJavaVM: it is the launcher's, or the host's
		ofVM(failure, func(b *bridge, f *cabi.Frame) uint64 { return b.attachCurrentThread(f, false) }),
		ofVM(ok, func(b *bridge, _ *cabi.Frame) uint64 { return b.detach(cabi.Thread()) }),
		func(f *cabi.Frame) {
			*cabi.At[uint64](f.Int[1]) = 0
			getEnv(f)
		},
		ofVM(failure, func(b *bridge, f *cabi.Frame) uint64 { return b.attachCurrentThread(f, true) }),
	}
}

func (b *bridge) getEnv(out *uint64, version uint32) uint64 {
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
		if !e.bridge.vm.Halted() { // then this is the thread itself
			e.leaving = true
		}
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
	process.exits.Add()
	e.dismiss()
	return e
}

// detach is also run for a thread that ends while it is attached.
func (b *bridge) detach(thread uint64) uint64 {
	if e := b.envOn(thread); e != nil && !e.retire() {
		return failure // it has Java frames
	}
	return ok
}
