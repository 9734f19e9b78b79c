package backend

import "github.com/tenure/tenure/internal/jvm/class"

// ComponentDepth returns where the component of an array type stands in the displays of its
// subclasses, if it does. Another array's component then shows whether that is of the type.
func (t *Target) ComponentDepth(c *class.Class) (depth int32, ok bool) {
	if !c.IsArray() || c.Component.IsPrimitive() {
		return 0, false
	}
	depth = int32(t.VM.Classes.Space.Record(c.Component.ID).Depth)
	return depth, depth < class.DisplayDepth
}
