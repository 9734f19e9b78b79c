// Package verify checks a stopped heap with a trace of its own. It shares no
// code with package trace: it reads layouts from each Type rather than from the
// shapes derived from it, and trusts no reference before it has checked it.
//
// It follows every reference, strong or weak, and requires that each refers to
// an object that lies wholly in the used part of a space, has a known type and
// a plausible mark word, and overlaps no other.
package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Space is the used part of a space, in bytes from the heap's base.
type Space struct {
	Name        string
	Bottom, Top uintptr
	// Object, if not nil, says that the space has no gaps and that its dead
	// objects matter too. It is called for each object in turn, fillers included.
	Object func(lo, hi uintptr) error
	// Reached, if not nil, is called for each reachable object of a space with gaps.
	Reached func(lo, hi uintptr) error
	// Slot, if not nil, is called for each reference held in the space.
	Slot func(slot uintptr, target object.Ref) error
}

type region struct {
	Space
	starts, covered []uint64 // a bit for each word
}

type verifier struct {
	memory  object.Memory
	types   *object.Types
	regions []region
	pending []object.Ref
}

// Heap returns the first fault that it finds, or nil.
func Heap(w *world.World, spaces []Space) error {
	v := &verifier{memory: w.Memory, types: w.Types}
	for _, s := range spaces {
		words := (s.Top-s.Bottom)/object.WordSize/64 + 1
		v.regions = append(v.regions, region{s, make([]uint64, words), make([]uint64, words)})
	}
	slices.SortFunc(v.regions, func(a, b region) int { return cmp.Or(cmp.Compare(a.Top, b.Top), cmp.Compare(a.Bottom, b.Bottom)) })
	for i := range v.regions {
		if err := v.walk(&v.regions[i]); err != nil {
			return err
		}
	}
	var fault error
	check := func(r object.Ref, holder any) {
		if fault != nil {
			return
		}
		if err := v.reach(r); err != nil {
			fault = fmt.Errorf("%v holds %w", holder, err)
		}
	}
	w.Roots(false, func(slot *object.Ref, root world.Root) { check(*slot, root) })
	w.WeakRoots(func(slot *object.Ref) { check(*slot, "a weak root") })
	if fault != nil {
		return fault
	}
	return v.drain()
}

// walk checks every object of a space without gaps. Their references wait until
// all such objects are known, so that one into the middle of another is blamed.
func (v *verifier) walk(in *region) error {
	if in.Object == nil {
		return nil
	}
	for at := in.Bottom; at < in.Top; {
		size, err := v.claim(in, at)
		if err == nil {
			err = in.Object(at, at+size)
		}
		if err != nil {
			return fmt.Errorf("walking %s: at %#x: %w", in.Name, at, err)
		}
		at += size
	}
	return nil
}

func (v *verifier) drain() error {
	for i := range v.regions {
		in := &v.regions[i]
		for at := in.Bottom; in.Object != nil && at < in.Top; {
			if err := v.scan(object.At(at)); err != nil {
				return err
			}
			size, _ := v.sizeOf(object.At(at), in.Top-at) // walk has checked it
			at += size
		}
	}
	for len(v.pending) > 0 {
		r := v.pending[len(v.pending)-1]
		v.pending = v.pending[:len(v.pending)-1]
		if err := v.scan(r); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) regionOf(at uintptr) *region {
	i := sort.Search(len(v.regions), func(i int) bool { return at < v.regions[i].Top })
	if i == len(v.regions) || at < v.regions[i].Bottom {
		return nil
	}
	return &v.regions[i]
}

// reach checks a reference, and queues its object if it is new.
func (v *verifier) reach(r object.Ref) error {
	if r == object.Null {
		return nil
	}
	at := r.Offset()
	in := v.regionOf(at)
	if in == nil {
		return fmt.Errorf("%#x, which is in the used part of no space", at)
	}
	if word := (at - in.Bottom) / object.WordSize; in.starts[word/64]>>(word%64)&1 == 0 {
		size, err := v.claim(in, at)
		if err == nil && in.Reached != nil {
			err = in.Reached(at, at+size)
		}
		if err != nil {
			return fmt.Errorf("%#x in %s: %w", at, in.Name, err)
		}
		v.pending = append(v.pending, r)
	}
	if v.memory.TypeOf(r) == object.Filler {
		return fmt.Errorf("%#x in %s, which is dead space", at, in.Name)
	}
	return nil
}

// claim checks an object's header and records the words that it covers.
func (v *verifier) claim(in *region, at uintptr) (uintptr, error) {
	size, err := v.sizeOf(object.At(at), in.Top-at)
	if err != nil {
		return 0, err
	}
	if *v.memory.Mark(object.At(at))&object.LockMask == object.Forwarded {
		return 0, errors.New("the object is still forwarded")
	}
	first := (at - in.Bottom) / object.WordSize
	in.starts[first/64] |= 1 << (first % 64)
	for word, end := first, first+size/object.WordSize; word < end; {
		n := min(end-word, 64-word%64)
		mask := ^uint64(0) >> (64 - n) << (word % 64)
		if in.covered[word/64]&mask != 0 {
			return 0, errors.New("the object overlaps another")
		}
		in.covered[word/64] |= mask
		word += n
	}
	return size, nil
}

func (v *verifier) sizeOf(r object.Ref, room uintptr) (uintptr, error) {
	if room < object.MinSize {
		return 0, fmt.Errorf("no object fits in the %d bytes left", room)
	}
	id, length := v.memory.TypeOf(r), v.memory.Length(r)
	t := v.types.Lookup(id)
	var size uintptr
	switch {
	case id == object.Filler:
		size = object.ElementsOffset + uintptr(uint32(length))*object.WordSize
	case t == nil:
		return 0, fmt.Errorf("type id %#x is not in use", id)
	case t.ElemSize != 0 && length < 0:
		return 0, fmt.Errorf("a %s has length %d", t.Name, length)
	case t.ElemSize != 0:
		size = object.Align(object.ElementsOffset + uintptr(length)*t.ElemSize)
	case t.HasTail() && t.Size <= room:
		size = uintptr(*v.memory.Uint32(r, uintptr(t.Tail.SizeOffset)))
		refs := uintptr(*v.memory.Uint32(r, uintptr(t.Tail.RefCountOffset)))
		if size%object.WordSize != 0 || size < t.Size+refs*object.RefSize {
			return 0, fmt.Errorf("a %s has size %d and %d references in its tail", t.Name, size, refs)
		}
	default:
		size = t.Size
	}
	if size > room {
		return 0, fmt.Errorf("an object of %d bytes runs past the top", size)
	}
	return size, nil
}

// scan checks the references of an object that has been claimed.
func (v *verifier) scan(r object.Ref) (fault error) {
	t := v.types.Lookup(v.memory.TypeOf(r))
	if t == nil {
		return nil // a filler
	}
	in := v.regionOf(r.Offset())
	check := func(off uintptr) {
		target := v.memory.Load(r, off)
		if fault != nil || target == object.Null {
			return
		}
		err := v.reach(target)
		if err == nil && in.Slot != nil {
			err = in.Slot(r.Offset()+off, target)
		}
		if err != nil {
			fault = fmt.Errorf("offset %d of the %s at %#x in %s holds %w", off, t.Name, r.Offset(), in.Name, err)
		}
	}
	for _, off := range t.RefOffsets {
		check(uintptr(off))
	}
	if t.Strength != object.Strong {
		check(uintptr(t.Reference.Referent))
		check(uintptr(t.Reference.Discovered))
	}
	var first, count uintptr
	if t.ElemRefs {
		first, count = object.ElementsOffset, uintptr(v.memory.Length(r))
	} else if t.HasTail() {
		first, count = t.Size, uintptr(*v.memory.Uint32(r, uintptr(t.Tail.RefCountOffset)))
	}
	for i := range count {
		check(first + i*object.RefSize)
	}
	return fault
}
