package vm

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// What a class's pool entries resolve to lies in an array that hangs from its
// Class object, so that it lives exactly as long as the class.

// addConstant stores an object among a class's constants for as long as a version lasts, and returns its index.
func (ln *Linking) addConstant(v *class.Version, object Handle) (int, error) {
	return ln.addConstantFor(v.Class, ln.t.vm.linksOf(v), object)
}

// addConstantFor keeps the object as long as the class if there is no owner.
func (ln *Linking) addConstantFor(c *class.Class, owner *links, object Handle) (int, error) {
	t := ln.t
	defer t.Release(t.Mark())
	for larger := Null; ; {
		index, needed := ln.tryAddConstant(c, owner, object, larger)
		if needed == 0 {
			return index, nil
		}
		var err error
		if larger, err = t.NewArray(t.vm.known.object, needed); err != nil {
			return 0, err
		}
	}
}

// tryAddConstant moves the constants to larger if they are full. If that is
// not large enough either, it returns the length that is needed.
func (ln *Linking) tryAddConstant(c *class.Class, owner *links, obj, larger Handle) (index, needed int) {
	t := ln.t
	t.vm.constantsMu.Lock()
	defer t.vm.constantsMu.Unlock()
	l, state, offset := t.leaf(), ln.t.vm.stateOf(c), t.vm.known.offsets.Constants
	index = state.constants
	constants := l.Load(l.Mirror(c), offset)
	if n := len(state.spare); n > 0 {
		index, state.spare = state.spare[n-1], state.spare[:n-1]
	} else if index == 0 || index == int(l.Length(constants)) {
		if larger == Null || t.Length(larger) <= index {
			return 0, max(4, 2*index)
		}
		if index > 0 {
			l.CopyRange(t.ref(larger), object.ElementsOffset, constants, object.ElementsOffset, index)
		}
		constants = t.ref(larger)
		l.Store(l.Mirror(c), offset, constants)
	}
	l.Store(constants, ElementOffset(class.Reference, index), t.ref(obj))
	if state.constants = max(state.constants, index+1); owner != nil {
		owner.constants = append(owner.constants, int32(index))
	}
	return index, 0
}

// ConstantAt returns the object at an index among a class's constants.
func (ln *Linking) ConstantAt(c *class.Class, index int) Handle {
	t := ln.t
	l := t.leaf()
	return t.handle(l.Load(l.Load(l.Mirror(c), t.vm.known.offsets.Constants), ElementOffset(class.Reference, index)))
}
