// Package invoke holds the natives under method handles and stack walkers.
//
// The library builds method handles itself, from bytecode that it generates.
// It asks the VM only to resolve a MemberName, which both kinds of client use
// to name a field or a method.
//
// Invariants:
//
//  1. A resolved MemberName of a field holds its offset in [library.MemberOffset].
//  2. That of a method holds a ResolvedMethodName, which has the method's entry
//     and the Class object that keeps the entry from being unloaded.
//  3. Resolution initialises no class.
package invoke

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
)

// Sets are the natives of this package.
var Sets = []native.Set{
	memberNatives, walkerNatives, frameNatives, elementNatives, factoryNatives, contextNatives,
	native.Class("java/lang/invoke/MethodHandle", notReflective("invoke"), notReflective("invokeExact")),
}

// notReflective binds a signature-polymorphic method, whose body only reflection can reach.
func notReflective(name string) native.Method {
	return native.TryLeaf2(name+"([Ljava/lang/Object;)Ljava/lang/Object;", func(native.Leaf, object.Ref, object.Ref) (object.Ref, error) {
		return object.Null, class.Errorf("UnsupportedOperationException", "MethodHandle.%s cannot be invoked reflectively", name)
	})
}
