package streams

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var objectStreamClass = native.Class("java/io/ObjectStreamClass",
	native.Nothing("initNative()V"),
	native.Func1("hasStaticInitializer(Ljava/lang/Class;)Z", hasStaticInitializer),
)

// hasStaticInitializer also initialises the class, as it does under java.
func hasStaticInitializer(t *native.Thread, mirror native.Handle) (bool, error) {
	c := t.FromMirror(mirror)
	if c == nil {
		return false, vm.NullPointer()
	}
	return c.DeclaredMethod("<clinit>", "()V") != nil, t.Linking.Initialize(c)
}
