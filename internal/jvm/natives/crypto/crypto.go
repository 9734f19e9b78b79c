// Package crypto holds the intrinsics of the JDK's digests, of AES and its modes, and of
// large numbers. Each hands a whole run of blocks to a tuned routine, Go's own where that fits.
//
// Invariants:
//
//  1. All state stays in the Java objects. No call depends on what an earlier one has left in Go.
//  2. Whatever is unusual, such as a range that does not fit, is declined, and the bytecode deals with it.
package crypto

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are this area's intrinsics.
var Sets = append(append(digestSets(), aesSets()...), ghashSet, chaChaSet, poly1305Set, bigInteger)

// part returns length bytes of an array, or nil if there are none or they do not lie in it.
func part(l native.Leaf, array object.Ref, offset, length int) []byte {
	if array == object.Null || offset < 0 || length <= 0 || offset+length > int(l.Length(array)) {
		return nil
	}
	return vm.Elements[byte](l, array)[offset:][:length]
}

// follow returns the object in a field, or Null if the holder is null or has no such field.
func follow(l native.Leaf, holder object.Ref, declared *library.Field) object.Ref {
	if holder == object.Null {
		return object.Null
	}
	f := l.ClassOf(holder).LibraryField(declared)
	if f == nil {
		return object.Null
	}
	return l.Load(holder, f.Offset)
}
