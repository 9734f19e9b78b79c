package reflect

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
)

var callerNatives = native.Class("jdk/internal/reflect/Reflection",
	native.TryLeaf0("getCallerClass()Ljava/lang/Class;", callerClass),
	native.Leaf1("getClassAccessFlags(Ljava/lang/Class;)I", func(l native.Leaf, mirror object.Ref) int32 {
		return accessFlags(l.FromMirror(mirror))
	}),
	native.Func2("areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z", func(t *native.Thread, a, b native.Handle) (bool, error) {
		return t.Linking.AreNestmates(t.FromMirror(a), t.FromMirror(b))
	}),
)

func callerClass(l native.Leaf) (object.Ref, error) {
	const asking = 1 // the depth of the method that wants to know its caller
	depth := 0
	for f := range l.Frames() {
		switch {
		case depth == asking && !f.Method.Traits().CallerSensitive:
			return object.Null, class.Errorf("InternalError", "CallerSensitive annotation expected at frame %d", depth)
		case depth > asking && !f.Method.IsPlumbing():
			return l.Mirror(f.Method.Class), nil
		}
		depth++
	}
	return object.Null, nil
}
