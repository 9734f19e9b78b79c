//go:build linux || (windows && amd64)

package jni

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
	"github.com/tenure/tenure/internal/platform/files"
)

// An Enqueuer takes a request of one of the JDK's tools, in the bytes of its code page, and reports whether it is valid.
type Enqueuer func(operation string, args [3]string, pipe string) bool

// What C has once in a process, whatever the number of VMs.
type processState struct {
	once        sync.Once
	failed      error
	functions   uint64 // the table at which each JNIEnv points
	invocations uint64 // and each JavaVM
	exits       *cabi.ExitWatch
	standIn     sync.Once // for HotSpot's library
	noStandIn   error

	tools atomic.Pointer[Enqueuer] //nolint:unused,nolintlint // only on Windows do they call the stand-in

	mu      sync.Mutex
	bridges atomic.Pointer[[]*bridge] // by number; nil once closed
	owners  map[uint64]uint64         // a library's handle → the bridge whose references its static variables have
}

var process processState

func (p *processState) open(machine *vm.VM, ownsProcess bool) (err error) {
	if ownsProcess {
		cabi.AdoptLocale()
	}
	p.owners = map[uint64]uint64{}
	p.bridges.Store(new([]*bridge))
	if p.functions, err = newTable(4, functions(), function.handler); err != nil {
		return err
	}
	if p.invocations, err = newTable(3, invocations(), func(f func(*cabi.Frame)) func(*cabi.Frame) { return f }); err != nil {
		return err
	}
	if p.exits, err = cabi.NewExitWatch(p.detachEverywhere); err != nil {
		return err
	}
	loadRuntime(machine.JavaHome())
	if err := p.provideOnce(machine.JavaHome()); err != nil { // most libraries do without
		fmt.Fprintf(machine.Streams().Stderr, "Warning: native libraries that need %s will not load: %v\n", files.Library("jvm"), err)
	}
	return cabi.WatchCrashes(p.reportCrash)
}

func (p *processState) provideOnce(javaHome string) error {
	p.standIn.Do(func() { p.noStandIn = provideLibJVM(javaHome) })
	return p.noStandIn
}

func (p *processState) detachEverywhere(thread uint64) {
	for _, b := range p.all() {
		b.detach(thread)
	}
}

func (p *processState) join(b *bridge) (err error) {
	if p.once.Do(func() { p.failed = p.open(b.vm, b.ownsProcess) }); p.failed != nil {
		return p.failed
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	bridges := *p.bridges.Load()
	b.number = uint64(len(bridges))
	if b.javaVM, err = newWords(p.invocations, b.number); err == nil {
		p.bridges.Store(new(append(bridges, b))) // readers keep to their own length
	}
	return err
}

func (p *processState) leave(b *bridge) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if b.javaVM != 0 {
		bridges := slices.Clone(*p.bridges.Load())
		bridges[b.number] = nil
		p.bridges.Store(&bridges)
	}
}

// numbered returns the bridge that a JNIEnv or a JavaVM names, or nil if it is closed.
func (p *processState) numbered(number uint64) *bridge {
	bridges := *p.bridges.Load()
	if number >= uint64(len(bridges)) {
		p.fatal("the JNIEnv or the JavaVM is not a valid pointer")
	}
	return bridges[number]
}

// all returns the bridges that are open.
func (p *processState) all() []*bridge {
	bridges := p.bridges.Load()
	if bridges == nil { // the stand-in may be there before any
		return nil
	}
	return slices.DeleteFunc(slices.Clone(*bridges), func(b *bridge) bool { return b == nil })
}

// claim gives a library to a VM, unless another has it.
func (p *processState) claim(handle uint64, b *bridge) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, owned := p.owners[handle]; !owned {
		p.owners[handle] = b.number
	}
	return p.owners[handle] == b.number
}

func (p *processState) release(handle uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.owners, handle)
}
