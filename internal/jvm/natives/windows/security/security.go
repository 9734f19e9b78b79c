//go:build windows

// Package security has the natives for random seeds and for the identity of the user.
package security

import (
	"crypto/rand"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the package's natives.
var Sets = []native.Set{
	native.Class("sun/security/provider/NativeSeedGenerator",
		native.Leaf1("nativeGenerateSeed([B)Z", func(l native.Leaf, array object.Ref) bool {
			rand.Read(vm.Elements[byte](l, array))
			return true
		}),
	),
	// Windows-PRNG, which is SecureRandom.getInstanceStrong. The system's generator needs no context.
	native.Class("sun/security/mscapi/PRNG",
		native.Constant("getContext()J", 0),
		native.Nothing("releaseContext(J)V"),
		native.Func3("generateSeed(JI[B)[B", generate),
	),
}

// generate returns n new bytes, or fills the array if n is 0. If n is negative the array
// is a seed, which may only add to the randomness, and which Windows has no use for.
func generate(t *native.Thread, _ int64, n int32, array native.Handle) (_ native.Handle, err error) {
	if n < 0 {
		return native.Null, nil
	}
	if n > 0 || array == native.Null {
		if array, err = t.NewArray(t.VM().Primitive(class.Byte), int(n)); err != nil {
			return native.Null, err
		}
	}
	t.WithLeaf(func(l native.Leaf) { rand.Read(vm.Elements[byte](l, l.Ref(array))) })
	return array, nil
}
