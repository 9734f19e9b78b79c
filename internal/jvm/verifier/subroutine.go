package verifier

import (
	"fmt"
	"slices"
)

// Old compilers made a finally clause a subroutine, called with jsr and left
// with ret (JVMS 4.10.2.5). Its callers' frames are joined at its entry, which
// spoils each local that they disagree on. So a frame records which locals each
// subroutine in progress has written, and the others get their types back from
// the caller. So does the list of subroutines in progress, which admits a little
// more than HotSpot does: one subroutine may be called from within and without another.

// A subroutine is one that is in progress on every path to a frame.
type subroutine struct {
	entry   int
	written localSet
}

// A call is the position of a jsr, and of the instruction that it returns to.
type call struct{ bci, next int }

type localSet []uint64

func (s localSet) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s localSet) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

// addAll reports whether s grew.
func (s localSet) addAll(other localSet) (grew bool) {
	for i, word := range other {
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

func (v *verifier) localSetWords() int { return (int(v.method.Code.MaxLocals) + 63) / 64 }

func (v *verifier) cloneSubroutines(list []subroutine) (clone []subroutine) {
	for _, s := range list {
		v.spend(1 + len(s.written))
		clone = append(clone, subroutine{s.entry, slices.Clone(s.written)})
	}
	return clone
}

// active finds a subroutine among those in progress in the current frame, or is nil.
func (v *verifier) active(entry int) *subroutine {
	v.spend(len(v.subroutines))
	for i := range v.subroutines {
		if v.subroutines[i].entry == entry {
			return &v.subroutines[i]
		}
	}
	return nil
}

// joinSubroutines keeps in f those that the current frame is in too, and reports any change.
func (v *verifier) joinSubroutines(f *frame) (changed bool) {
	f.subroutines = slices.DeleteFunc(f.subroutines, func(s subroutine) bool {
		v.spend(len(s.written))
		other := v.active(s.entry)
		if other == nil || s.written.addAll(other.written) {
			changed = true
		}
		return other == nil
	})
	return changed
}

// forgetNewObjects keeps an object from being constructed on both sides of a call or return.
func (v *verifier) forgetNewObjects() {
	v.replace(func(t vtype) bool { return t.kind() == uninitialized }, top)
}

func (v *verifier) enterSubroutine(entry int) {
	if v.active(entry) != nil {
		v.fail("Recursive call to jsr entry", "")
	}
	v.forgetNewObjects()
	v.push(returnAddress.with(entry))
	v.subroutines = append(v.subroutines, subroutine{entry, make(localSet, v.localSetWords())})
	v.flow(entry)
	if ret, known := v.returns[entry]; known {
		v.schedule(v.blocks[ret]) // this caller's frame is new, even if the subroutine's is not
	}
}

func (v *verifier) leaveSubroutine(local int) {
	address := v.local(local)
	if address.kind() != returnAddress {
		v.fail(fmt.Sprintf("Register %d contains wrong type", local), "")
	}
	entry := address.operand()
	s := v.active(entry)
	if s == nil {
		v.fail("Illegal return from subroutine", "")
	}
	if ret, known := v.returns[entry]; known && ret != v.bci {
		v.fail("Multiple returns to single jsr", "")
	}
	v.returns[entry] = v.bci
	v.forgetNewObjects()
	exit := v.frame
	exit.locals, exit.stack = slices.Clone(v.locals), slices.Clone(v.stack)
	for _, c := range v.callers[entry] {
		if caller := v.blocks[c.bci]; caller.reached {
			v.adopt(&caller.frame)
			v.resume(&exit, s.written)
			v.flow(c.next)
		}
	}
}

// resume changes a caller's frame by what a subroutine has done.
func (v *verifier) resume(exit *frame, written localSet) {
	v.forgetNewObjects()
	v.spend(int(v.method.Code.MaxLocals) + len(exit.stack))
	for i := range int(v.method.Code.MaxLocals) {
		if written.has(i) {
			v.setLocal(i, top)
		}
	}
	for i, t := range exit.locals {
		// A long that was written on only some paths has both halves in the set.
		if written.has(i) && !t.isHigh() {
			v.storeLocal(i, t)
		}
	}
	v.stack = append(v.stack[:0], exit.stack...)
	v.thisUninitialized = v.thisUninitialized && exit.thisUninitialized
}
