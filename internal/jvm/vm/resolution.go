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

// A poolKey names what is resolved: an entry by its index, or an invokedynamic, each of which is linked by itself.
type poolKey uint32

func siteKey(f Frame) poolKey { return poolKey(f.Method.Index+1)<<16 | poolKey(f.BCI) }

// resolutions are those of one version. Few of a pool's entries ever have one, so they lie in a hash
// table, of words that Go's collector need not read: a number, its form, and in the low half the key.
// It is read without a lock, and changed under VM.constantsMu.
type resolutions struct {
	table  atomic.Pointer[[]atomic.Uint64] // probed linearly, and at most three quarters full
	used   int
	others []resolution
}

// The forms of a number.
const (
	resolvedClass  = iota + 1 // its id, which stays good by package class's invariant 3
	resolvedObject            // its index among the class's constants
	resolvedOther             // its index in others
	formBits       = 2
	formMask       = 1<<formBits - 1
)

// slotFor returns the slot that has a key, or else the free one for it.
func slotFor(table []atomic.Uint64, key poolKey) (slot *atomic.Uint64, word uint64) {
	for i := int(key * 0x9e3779b1 >> 12); ; i++ {
		slot = &table[i&(len(table)-1)]
		if word = slot.Load(); word == 0 || poolKey(word) == key {
			return slot, word
		}
	}
}

// find returns the number and form of a key, or 0.
func (rs *resolutions) find(key poolKey) uint32 {
	table := rs.table.Load()
	if table == nil {
		return 0
	}
	_, word := slotFor(*table, key)
	return uint32(word >> 32)
}

// add takes a key that is not there yet.
func (rs *resolutions) add(key poolKey, r resolution) {
	var value int
	switch {
	case r.class != nil:
		value = int(r.class.ID)<<formBits | resolvedClass
	case r.constant.Kind == class.Reference:
		value = r.constant.Index<<formBits | resolvedObject
	default:
		value, rs.others = len(rs.others)<<formBits|resolvedOther, append(rs.others, r)
	}
	var table []atomic.Uint64
	if rs.used > 0 {
		table = *rs.table.Load()
	}
	if rs.used++; 4*rs.used > 3*len(table) {
		larger := make([]atomic.Uint64, max(8, 2*len(table)))
		for i := range table {
			if word := table[i].Load(); word != 0 {
				slot, _ := slotFor(larger, poolKey(word))
				slot.Store(word)
			}
		}
		table = larger
		rs.table.Store(&larger)
	}
	slot, _ := slotFor(table, key)
	slot.Store(uint64(value)<<32 | uint64(key))
}

// ResolvedClass returns a class of c's constant pool, or nil if it has not been resolved.
func (vm *VM) ResolvedClass(c *class.Version, index uint16) *class.Class {
	if value := vm.linksOf(c).resolved.find(poolKey(index)); value&formMask == resolvedClass {
		return vm.Classes.ByID(object.TypeID(value >> formBits))
	}
	return nil
}

func (vm *VM) resolutionOf(rs *resolutions, value uint32) resolution {
	switch number := value >> formBits; value & formMask {
	case resolvedClass:
		return resolution{class: vm.Classes.ByID(object.TypeID(number))}
	case resolvedObject:
		return resolution{constant: Constant{Kind: class.Reference, Index: int(number)}}
	default:
		vm.constantsMu.Lock()
		defer vm.constantsMu.Unlock()
		return rs.others[number]
	}
}

// settle reports whether this thread was the first to resolve a key.
func (vm *VM) settle(rs *resolutions, key poolKey, r resolution) (first bool) {
	vm.constantsMu.Lock()
	defer vm.constantsMu.Unlock()
	if first = rs.find(key) == 0; first {
		rs.add(key, r)
	}
	return first
}

// once returns the first resolution that any thread found for a key. A
// LinkageError is kept, and thrown anew at each later attempt (JVMS 5.4.3).
func (ln *Linking) once(c *class.Version, key poolKey, resolve func() (resolution, error)) (resolution, error) {
	t, rs := ln.t, &ln.t.vm.linksOf(c).resolved
	defer t.restoreSite(t.suspendSite())
	defer t.Release(t.Mark())
	if rs.find(key) == 0 {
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
		switch first := t.vm.settle(rs, key, r); {
		case first && r.failed:
			return resolution{}, t.Throw(failure)
		case first:
			return r, nil
		}
	}
	r := t.vm.resolutionOf(rs, rs.find(key))
	if r.failed {
		return resolution{}, ln.throwLike(ln.ConstantAt(c.Class, r.constant.Index))
	}
	return r, nil
}
