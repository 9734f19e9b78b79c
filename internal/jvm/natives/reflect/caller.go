package reflect

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
)

var callerNatives = native.Class("jdk/internal/reflect/Reflection",
	native.Func0("getCallerClass()Ljava/lang/Class;", callerClass),
	native.Leaf1("getClassAccessFlags(Ljava/lang/Class;)I", func(l native.Leaf, mirror object.Ref) int32 {
		return accessFlags(l.FromMirror(mirror))
	}),
	native.Func2("areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z", func(t *native.Thread, a, b native.Handle) (bool, error) {
		return t.Linking.AreNestmates(t.FromMirror(a), t.FromMirror(b))
	}),
)

func callerClass(t *native.Thread) (native.Handle, error) {
	const asking = 1 // the depth of the method that wants to know its caller
	depth := 0
	for f := range t.Walker.Frames() {
		switch {
		case depth == asking && !f.Method.Traits().CallerSensitive:
			return native.Null, class.Errorf("InternalError", "CallerSensitive annotation expected at frame %d", depth)
		case depth > asking && !f.Method.IsPlumbing():
			return t.Mirror(f.Method.Class), nil
		}
		depth++
	}
	return native.Null, nil
}
