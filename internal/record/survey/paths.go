package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// namedSteps bounds the steps at each end of a path that are looked at.
const namedSteps = 256

// chain returns the indexes from an ancestor, or else from a root, to an object.
func (s *Survey) chain(ancestor, i graph.Index) []graph.Index {
	chain := s.scratch[:0]
	for root := false; !root; i, root = s.Walk.Parent(i) {
		if chain = append(chain, i); i == ancestor {
			break
		}
	}
	slices.Reverse(chain)
	s.scratch, s.effort = chain, s.effort+len(chain)
	return chain
}

// pathTo returns the path by which the walk reached an object.
func (s *Survey) pathTo(i graph.Index) recording.Path {
	chain := s.chain(s.Walk.Len(), i)
	tag, _ := s.Walk.Parent(chain[0])
	x := &s.Roots[tag]
	if x.Kind != world.RootStatic {
		return recording.Path{Kind: x.Kind.String(), Root: s.describe(int(tag)), Steps: s.steps(chain)}
	}
	p := recording.Path{Kind: x.Kind.String(), Root: "class " + s.Mirrored(x.Object).ShortName()}
	if len(chain) > 1 {
		switch via, _ := s.Via(x.Object, s.Walk.Object(chain[1])); {
		case strings.HasPrefix(via, "static "):
			p.Root, chain = via, chain[1:]
		case via == library.ClassConstants.Name:
			p.Kind, p.Root, chain = world.RootConstant.String(), "a constant of "+p.Root, chain[min(2, len(chain)-1):]
		}
	}
	p.Steps = s.steps(chain)
	return p
}

// steps names a chain, and merges the steps that repeat.
func (s *Survey) steps(chain []graph.Index) (steps []recording.Step) {
	passed := map[[2]string]bool{}
	for n := 0; n < len(chain); n++ {
		object := s.Walk.Object(chain[n])
		step := recording.Step{Group: s.groupOf(object)}
		if n+1 < len(chain) {
			step.Via, step.Strength = s.Via(object, s.Walk.Object(chain[n+1]))
			c := s.ClassOf(object)
			if strings.HasPrefix(step.Via, "static ") && s.typeOf(object).HasTail() {
				c = s.Mirrored(object)
			}
			hop := [2]string{c.Name, step.Via}
			step.Minor, passed[hop] = !c.Own || passed[hop], true
			if s.IsStack(s.Heap.TypeOf(object)) && step.Via != recording.ViaClass {
				_, own := s.localAt(object, s.Walk.SlotOf(object, s.Walk.Object(chain[n+1])))
				step.Minor = !own
			}
		}
		last := len(steps) - 1
		if last >= 0 && steps[last].Via == step.Via && steps[last].Skipped == 0 && s.sameClass(chain[n-1], chain[n]) {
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

func (s *Survey) sameClass(a, b graph.Index) bool {
	return s.Heap.TypeOf(s.Walk.Object(a)) == s.Heap.TypeOf(s.Walk.Object(b))
}

// Via names the slot in which one object refers to another.
func (s *Survey) Via(from, to object.Ref) (via, strength string) {
	offset := s.Walk.SlotOf(from, to)
	if offset == 0 {
		return recording.ViaClass, ""
	}
	s.effort += int(offset / object.RefSize)
	if layout := s.typeOf(from); offset == uintptr(layout.Reference.Referent) {
		strength = StrengthName(layout.Strength)
	}
	return s.SlotName(from, offset), strength
}

// StrengthName is as in the recording, and "" for a strong reference.
func StrengthName(strength object.Strength) string {
	return [object.Strengths]string{object.Soft: "soft", object.Weak: "weak", object.Final: "final", object.Phantom: "phantom"}[strength]
}

// SlotName names a field, an element or a static.
func (s *Survey) SlotName(obj object.Ref, offset uintptr) string {
	c, static, prefix := s.ClassOf(obj), false, ""
	if s.IsStack(s.Heap.TypeOf(obj)) {
		name, _ := s.localAt(obj, offset)
		return name + recording.ViaParked
	} else if layout := s.typeOf(obj); layout.ElemRefs {
		return fmt.Sprintf("[%d]", (offset-object.ElementsOffset)/object.RefSize)
	} else if offset >= layout.Size {
		c, static = s.Mirrored(obj), true
		prefix = "static " + c.ShortName() + "."
	}
	for ; c != nil; c = c.Super {
		for _, f := range c.Fields {
			if f.Offset == offset && f.Static == static {
				return prefix + f.Name
			}
		}
	}
	return fmt.Sprintf("<offset %d>", offset)
}

func (s *Survey) localAt(stack object.Ref, offset uintptr) (name string, own bool) {
	return s.Stacks.LocalName(stack, int(offset-object.ElementsOffset)/object.RefSize)
}

// Largest returns the first groups of a table whose examples are indexes, each with a path.
func (s *Survey) Largest(table *census.Table, groups int) (list []recording.Held) {
	all := s.byGroup(table)
	for _, g := range all[:min(len(all), groups)] {
		list = append(list, recording.Held{Amount: g.Amount, Path: s.pathTo(g.Example)})
	}
	return list
}
