//go:build windows

// Package settings has the natives that read the machine's and the user's settings:
// the system properties, the environment, the time zone, and the system's random numbers.
package settings

import (
	"crypto/rand"
	"os"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the package's natives.
var Sets = []native.Set{
	timeZone,
	native.Class("java/lang/ProcessEnvironment", native.Func0("environmentBlock()Ljava/lang/String;", func(t *native.Thread) (native.Handle, error) {
		return t.NewString(strings.Join(append(os.Environ(), ""), "\x00"))
	})),
	native.Class("sun/security/provider/NativeSeedGenerator", native.Leaf1("nativeGenerateSeed([B)Z", func(l native.Leaf, seed object.Ref) bool {
		_, err := rand.Read(vm.Elements[byte](l, seed))
		return err == nil
	})),
	// The system's generator needs no context, and takes no seed.
	native.Class("sun/security/mscapi/PRNG",
		native.Constant("getContext()J", vm.Long(1)),
		native.Nothing("releaseContext(J)V"),
		native.Func3("generateSeed(JI[B)[B", func(t *native.Thread, _ int64, n int32, given native.Handle) (native.Handle, error) {
			return randomBytes(t, n, given)
		}),
		native.Func2("generateSeed(I[B)[B", randomBytes),
	),
}

// randomBytes returns n new bytes, or for none fills the given array. Fewer ask only to take that as a seed.
func randomBytes(t *native.Thread, n int32, array native.Handle) (_ native.Handle, err error) {
	if n < 0 {
		return native.Null, nil
	} else if n > 0 {
		if array, err = vm.NewPrimitives(t, class.Byte, make([]byte, n)); err != nil {
			return native.Null, err
		}
	}
	t.WithLeaf(func(l native.Leaf) { _, err = rand.Read(vm.Elements[byte](l, l.Ref(array))) })
	return array, err
}
