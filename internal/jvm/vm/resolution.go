package vm

import (
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A resolution is what a pool entry or a call site came to mean, for good.
type resolution struct {
	class    *class.Class
	method   *class.Method
	constant Constant
	failed   bool // then the constant is the LinkageError
}

// A resolutionSlot holds one in a word, which Go's collector need not read. That is 0, or a number above its form.
type resolutionSlot struct {
	word  *atomic.Uint32
	links *links
}

// The forms of a slot's word.
const (
	resolvedClass  = iota + 1 // its id, which stays good by package class's invariant 3
	resolvedObject            // its index among the class's constants
	resolvedOther             // its index in links.others
	formBits       = 2
	formMask       = 1<<formBits - 1
)

type callSite struct{ method, bci uint16 }

func (vm *VM) poolSlot(c *class.Version, index uint16) resolutionSlot {
	l := vm.linksOf(c)
	if l.resolved.Load() == nil {
		l.resolved.CompareAndSwap(nil, new(make([]atomic.Uint32, c.File.Pool.Len())))
	}
	return resolutionSlot{&(*l.resolved.Load())[index], l}
}

// siteSlot is for an invokedynamic, each of which is linked by itself.
func (vm *VM) siteSlot(f Frame) resolutionSlot {
	l, site := vm.linksOf(f.Method.Version), callSite{uint16(f.Method.Index), uint16(f.BCI)}
	vm.constantsMu.Lock()
	defer vm.constantsMu.Unlock()
	if l.callSites == nil {
		l.callSites = map[callSite]*atomic.Uint32{}
	}
	if l.callSites[site] == nil {
		l.callSites[site] = new(atomic.Uint32)
	}
	return resolutionSlot{l.callSites[site], l}
}

// class returns the class that the slot holds, or nil.
func (s resolutionSlot) class(vm *VM) *class.Class {
	if word := s.word.Load(); word&formMask == resolvedClass {
		return vm.Classes.ByID(object.TypeID(word >> formBits))
	}
	return nil
}

// load needs a slot that is filled.
func (s resolutionSlot) load(vm *VM) resolution {
	switch word := s.word.Load(); word & formMask {
	case resolvedClass:
		return resolution{class: s.class(vm)}
	case resolvedObject:
		return resolution{constant: Constant{Kind: class.Reference, Index: int(word >> formBits)}}
	default:
		vm.constantsMu.Lock()
		defer vm.constantsMu.Unlock()
		return s.links.others[word>>formBits]
	}
}

// fill reports whether this thread was the first.
func (s resolutionSlot) fill(vm *VM, r resolution) bool {
	switch {
	case r.class != nil:
		return s.word.CompareAndSwap(0, uint32(r.class.ID)<<formBits|resolvedClass)
	case r.constant.Kind == class.Reference:
		return s.word.CompareAndSwap(0, uint32(r.constant.Index)<<formBits|resolvedObject)
	}
	vm.constantsMu.Lock()
	defer vm.constantsMu.Unlock()
	s.links.others = append(s.links.others, r)
	return s.word.CompareAndSwap(0, uint32(len(s.links.others)-1)<<formBits|resolvedOther)
}

// once returns the first resolution that any thread put in the slot. A
// LinkageError is kept, and thrown anew at each later attempt (JVMS 5.4.3).
func (ln *Linking) once(c *class.Version, slot resolutionSlot, resolve func() (resolution, error)) (resolution, error) {
	t := ln.t
	defer t.restoreSite(t.suspendSite())
	defer t.Release(t.Mark())
	if slot.word.Load() == 0 {
		r, err := resolve()
		failure := Null
		if err != nil {
			if failure, err = t.CatchOnly(err, "java/lang/LinkageError"); err != nil {
				return resolution{}, err
			}
			r = resolution{failed: true}
			if r.constant.Index, err = ln.addConstant(c, failure); err != nil {
				return resolution{}, err
			}
		}
		if slot.fill(t.vm, r) && r.failed {
			return resolution{}, t.Throw(failure)
		}
	}
	r := slot.load(t.vm)
	if r.failed {
		return resolution{}, ln.throwLike(ln.ConstantAt(c.Class, r.constant.Index))
	}
	return r, nil
}
