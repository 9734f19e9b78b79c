package ir

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

func (o *operand) isRoot() bool { return o.kind == class.Reference && !o.constant }

// references returns the map of the locals and operands, and of extra registers.
func (t *translator) references(extra ...uint16) refMap {
	if t.extent > 64 {
		return t.manyReferences(extra)
	}
	word := t.locals[0]
	for i := range t.stack {
		if o := &t.stack[i]; o.isRoot() {
			word |= 1 << (o.register % 64)
		}
	}
	for _, r := range extra {
		word |= 1 << (r % 64)
	}
	if word >= uint64(inTable) {
		return t.manyReferences(extra)
	}
	return refMap(word)
}

// manyReferences is [translator.references] for a map that lies in the table.
func (t *translator) manyReferences(extra []uint16) refMap {
	// Generated code, such as the JDK's list of modules, may leave hundreds of operands lying.
	const active = 8
	for ; t.buried < len(t.stack)-active; t.buried++ {
		if o := &t.stack[t.buried]; o.isRoot() {
			t.buriedRoots.set(int(o.register), true)
		}
	}
	start := len(t.maps)
	if start+t.mapWords > cap(t.maps) {
		t.maps = slices.Grow(t.maps, cap(t.maps)) // append grows a large slice in small steps
	}
	t.maps = append(t.maps, t.buriedRoots...)
	m := bitset(t.maps[start:])
	for i, word := range t.locals {
		m[i] |= word
	}
	for _, o := range t.stack[t.buried:] {
		if o.isRoot() {
			m.set(int(o.register), true)
		}
	}
	for _, r := range extra {
		m.set(int(r), true)
	}
	const recent = 6 // a few maps take turns
	for at := start - t.mapWords; at >= max(start-recent*t.mapWords, 0); at -= t.mapWords {
		if slices.Equal(t.maps[at:][:t.mapWords], m) {
			t.maps = t.maps[:start]
			return inTable | refMap(at)
		}
	}
	return inTable | refMap(start)
}

// disturb is told before the operand at a depth changes or goes.
func (t *translator) disturb(depth int) {
	if depth < t.buried {
		t.buried = 0
		clear(t.buriedRoots)
	}
}
