// Package agent starts the agents of java.lang.instrument, and passes class files through them.
//
// Each agent has an InstrumentationImpl of the library's, which keeps its transformers in two
// groups: those that can retransform, and those that cannot. A class file goes through the
// second group of every agent, in the order in which they started, and then through the first.
// A retransformation starts again from what lay between the two.
//
// Invariants:
//
//  1. An agent is not shown the classes that its own transformers load.
//  2. A transformer's exception leaves the class file as it was.
package agent

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Implementation is the library's class behind each agent's Instrumentation.
const Implementation = "sun/instrument/InstrumentationImpl"

const modules = "jdk/internal/module/Modules"

// An Agent is one that has been started.
type Agent struct {
	Jar             string
	CanRetransform  bool
	groups          [2]Group
	instrumentation *world.Global
	busy            sync.Map // the threads that are in its transformers
}

// A Group is what the VM knows of some of an agent's transformers.
type Group struct {
	InUse    atomic.Bool
	Prefixes atomic.Pointer[[]string] // that they put on native methods
}

// Group returns the transformers that can retransform, or the others.
func (a *Agent) Group(retransforming bool) *Group { return &a.groups[vm.Bool(retransforming)] }

// agents are those of one VM.
type agents struct {
	mu      sync.Mutex
	started []*Agent
}

func (all *agents) list() []*Agent {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.started
}

// ByNumber returns the agent that an InstrumentationImpl was made for.
func ByNumber(machine *vm.VM, number int64) (*Agent, error) {
	if started := vm.State[agents](machine).list(); number >= 1 && number <= int64(len(started)) {
		return started[number-1], nil
	}
	return nil, class.Errorf("IllegalArgumentException", "there is no agent %d", number)
}

// Transform implements [vm.Agents].
func (all *agents) Transform(t *vm.Thread, f vm.ClassFile) (edit vm.Edit, err error) {
	given, started := f.Bytes, all.list()
	for _, retransforming := range []bool{false, true} {
		edit.Original = f.Bytes
		for _, a := range started {
			if a.Group(retransforming).InUse.Load() && (retransforming || !f.Again) {
				if f.Bytes, err = a.transform(t, f, retransforming); err != nil {
					return edit, err
				}
			}
		}
	}
	if edit.Bytes = f.Bytes; !bytes.Equal(given, f.Bytes) {
		if m := f.Loader.ModuleOf(class.PackageOf(f.Name)); m.Name != "" && m.MarkTransformed() {
			// What an agent adds to a class may call the agent.
			_, err = t.CallLibrary(modules, "transformedByAgent", t.Loading.ModuleObject(m).Value())
		}
	}
	return edit, err
}

func (a *Agent) transform(t *vm.Thread, f vm.ClassFile, retransforming bool) ([]byte, error) {
	if _, nested := a.busy.LoadOrStore(t, nil); nested {
		return f.Bytes, nil
	}
	defer a.busy.Delete(t)
	defer t.Release(t.Mark())
	result, err := a.callTransformers(t, f, retransforming)
	if err != nil {
		_, err = t.Catch(err)
	} else if result != vm.Null {
		return vm.CopyOut[byte](t, result), nil
	}
	return f.Bytes, err
}

func (a *Agent) callTransformers(t *vm.Thread, f vm.ClassFile, retransforming bool) (vm.Handle, error) {
	data, err := vm.NewPrimitives(t, class.Byte, f.Bytes)
	module, name, redefined := vm.Null, vm.Null, vm.Null // the library finds the module of the last, and an unnamed one
	if err == nil && f.Name != "" {
		name, err = t.NewString(f.Name)
	}
	if err != nil {
		return vm.Null, err
	}
	if f.Redefines != nil {
		redefined = t.Mirror(f.Redefines)
	} else if m := f.Loader.ModuleOf(class.PackageOf(f.Name)); m.Name != "" {
		module = t.Loading.ModuleObject(m)
	}
	result, err := t.CallLibrary(Implementation, "transform", t.Local(a.instrumentation).Value(), module.Value(),
		t.Loading.LoaderObject(f.Loader).Value(), name.Value(), redefined.Value(), f.Domain.Value(), data.Value(), vm.Bool(retransforming))
	return result.Handle(), err
}

// NativePrefixes implements [vm.Agents].
func (all *agents) NativePrefixes() (prefixes []string) {
	for _, retransforming := range []bool{false, true} {
		for _, a := range all.list() {
			if own := a.Group(retransforming).Prefixes.Load(); own != nil {
				prefixes = append(prefixes, *own...)
			}
		}
	}
	return prefixes
}
