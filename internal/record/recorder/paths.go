package recorder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// namedSteps bounds the steps at each end of a path that are looked at.
const namedSteps = 256

// chain returns the indexes from an ancestor, or else from a root, to an object.
func (t *tracer) chain(ancestor, i graph.Index) []graph.Index {
	chain := t.scratch[:0]
	for root := false; !root; i, root = t.walk.Parent(i) {
		if chain = append(chain, i); i == ancestor {
			break
		}
	}
	slices.Reverse(chain)
	t.scratch, t.effort = chain, t.effort+len(chain)
	return chain
}

// pathTo returns the path by which the walk reached an object.
func (t *tracer) pathTo(i graph.Index) recording.Path {
	chain := t.chain(t.walk.Len(), i)
	tag, _ := t.walk.Parent(chain[0])
	x := &t.roots[tag]
	if x.kind != world.RootStatic {
		return recording.Path{Kind: x.kind.String(), Root: t.describe(x), Steps: t.steps(chain)}
	}
	p := recording.Path{Kind: x.kind.String(), Root: "class " + shortName(t.vm.Reader().FromMirror(x.object))}
	if len(chain) > 1 {
		switch via, _ := t.via(x.object, t.walk.Object(chain[1])); {
		case strings.HasPrefix(via, "static "):
			p.Root, chain = via, chain[1:]
		case via == library.ClassConstants.Name:
			p.Kind, p.Root, chain = world.RootConstant.String(), "a constant of "+p.Root, chain[min(2, len(chain)-1):]
		}
	}
	p.Steps = t.steps(chain)
	return p
}

// steps names a chain, and merges the steps that repeat.
func (t *tracer) steps(chain []graph.Index) (steps []recording.Step) {
	passed := map[[2]string]bool{}
	for n := 0; n < len(chain); n++ {
		object := t.walk.Object(chain[n])
		step := recording.Step{Group: t.groupOf(object)}
		if n+1 < len(chain) {
			step.Via, step.Strength = t.via(object, t.walk.Object(chain[n+1]))
			c := t.classOf(object)
			if strings.HasPrefix(step.Via, "static ") {
				c = t.vm.Reader().FromMirror(object)
			}
			hop := [2]string{c.Name, step.Via}
			step.Minor, passed[hop] = c.IsArray() || !t.owns(c) || passed[hop], true
		}
		last := len(steps) - 1
		if last >= 0 && steps[last].Via == step.Via && steps[last].Skipped == 0 && t.sameClass(chain[n-1], chain[n]) {
			steps[last].Repeats++
		} else {
			steps, last = append(steps, step), last+1
		}
		if skip := len(chain) - 2*namedSteps; n == namedSteps && skip > 0 {
			steps[last].Skipped, n = skip, n+skip
		}
	}
	return steps
}

func (t *tracer) sameClass(a, b graph.Index) bool {
	return t.heap.TypeOf(t.walk.Object(a)) == t.heap.TypeOf(t.walk.Object(b))
}

// via names the slot in which one object refers to another.
func (t *tracer) via(from, to object.Ref) (via, strength string) {
	offset := t.walk.SlotOf(from, to)
	if offset == 0 {
		return recording.ViaClass, ""
	}
	t.effort += int(offset / object.RefSize)
	if layout := t.heap.Types.Lookup(t.heap.TypeOf(from)); offset == uintptr(layout.Reference.Referent) {
		strength = strengthNames[layout.Strength]
	}
	return t.slotName(from, offset), strength
}

func (t *tracer) slotName(obj object.Ref, offset uintptr) string {
	c, static, prefix := t.classOf(obj), false, ""
	if c.IsArray() {
		return fmt.Sprintf("[%d]", (offset-object.ElementsOffset)/object.RefSize)
	}
	if offset >= c.Size {
		c, static = t.vm.Reader().FromMirror(obj), true
		prefix = "static " + shortName(c) + "."
	}
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Offset == offset && f.IsStatic() == static {
				return prefix + f.Name
			}
		}
	}
	return fmt.Sprintf("<offset %d>", offset)
}

func (t *tracer) held(g grouped) recording.Held {
	return recording.Held{Amount: g.Amount, Path: t.pathTo(g.example)}
}
