package vm

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// links are the VM's own part of a version.
type links struct {
	version   *class.Version
	bodies    []atomic.Pointer[body] // by method, each set at its first call
	resolved  resolutions
	constants []int32 // its places among the class's; guarded by VM.constantsMu
	installer int64   // the thread that redefined the class, if one did
}

func (l *links) start(v *class.Version) *links {
	l.version, l.bodies = v, make([]atomic.Pointer[body], len(v.Methods()))
	return l
}

func newLinks(v *class.Version) *links { return new(links).start(v) }

func (vm *VM) linksOf(v *class.Version) *links {
	state := vm.stateOf(v.Class)
	if state.links.version == v {
		return state.links
	}
	if i := slices.IndexFunc(state.replaced, func(l *links) bool { return l.version == v }); i >= 0 {
		return state.replaced[i]
	}
	return newLinks(v) // reflection was reading it when it was dropped
}

// codes yields the register code of the methods that have run.
func (l *links) codes(yield func(*ir.Code) bool) {
	for i := range l.bodies {
		if b := l.bodies[i].Load(); b != nil && b.code.Load() != nil && !yield(b.code.Load()) {
			return
		}
	}
}

func (l *links) has(ops ...ir.Op) bool {
	for code := range l.codes {
		if slices.ContainsFunc(code.Instrs, func(i ir.Instr) bool { return slices.Contains(ops, i.Op) }) {
			return true
		}
	}
	return false
}

// dropUnusedVersions needs the world stopped.
func (t *Thread) dropUnusedVersions() {
	vm := t.vm
	running, entering := map[*class.Version]bool{}, map[*class.Class]bool{}
	for _, other := range vm.Threads() {
		for p := range other.stack.positions() {
			if p.Machine == 0 && p.PC == vm.stubs.enter { // it may be preparing the code of any version
				entering[vm.frameAt(p).Method.Class] = true
			}
		}
	}
	for f := range vm.allFrames {
		running[f.Method.Version] = true
	}
	for _, c := range slices.SortedFunc(maps.Keys(vm.agents.replaced), func(a, b *class.Class) int { return cmp.Compare(a.ID, b.ID) }) {
		state := vm.stateOf(c)
		state.replaced = slices.DeleteFunc(state.replaced, func(l *links) bool {
			unused := !running[l.version] && !entering[c]
			if unused {
				t.drop(l, state)
			}
			return unused
		})
		if len(state.replaced) == 0 {
			delete(vm.agents.replaced, c)
		}
	}
}

func (t *Thread) drop(old *links, state *classState) {
	vm, l := t.vm, t.leaf()
	if vm.compiler != nil {
		vm.compiler.Dropping(old.version)
	}
	var blocks []class.Address
	for code := range old.codes {
		blocks = append(blocks, code.Start)
	}
	vm.Metaspace.Refund(vm.Classes.Drop(old.version, blocks))
	constants := l.Load(l.Mirror(old.version.Class), vm.known.offsets.Constants)
	for _, index := range old.constants {
		l.Store(constants, ElementOffset(class.Reference, int(index)), object.Null)
		state.spare = append(state.spare, int(index))
	}
}
