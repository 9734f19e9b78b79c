package recorder

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// frozenStacks implements survey.Stacks. A local of the program's is the same holder
// in a parked virtual thread as in a running one.
type frozenStacks struct {
	t       *tracer
	holders map[*vm.ResumePoint][]graph.Field // of the points that this trace has met
	fields  []graph.Field
	points  []*vm.ResumePoint
}

// IsStack implements survey.Stacks.
func (s *frozenStacks) IsStack(id object.TypeID) bool {
	return s.t.vm.IsFrozenStack(s.t.vm.Classes.ByID(id))
}

// LocalsOf implements survey.Stacks.
func (s *frozenStacks) LocalsOf(stack object.Ref) []graph.Field {
	l := s.t.vm.Reader()
	s.fields = s.fields[:0]
	s.points = l.ResumePoints(stack, s.points[:0])
	for _, p := range s.points {
		s.fields = append(s.fields, s.holdersAt(p)...)
	}
	return append(s.fields, make([]graph.Field, int(l.Length(stack))-len(s.fields))...)
}

func (s *frozenStacks) holdersAt(p *vm.ResumePoint) []graph.Field {
	fields, known := s.holders[p]
	if !known {
		fields = make([]graph.Field, p.Slots())
		for i := range fields {
			if x := frozenRoot(p, i); x.slot >= 0 && s.t.owns(x.frame.Method.Class) {
				name := s.t.describeSlot(x, " in "+methodName(x.frame.Method))
				fields[i] = s.t.holders.In(s.t.surveyed(x.frame.Method.Class), recording.ByLocal, name)
				s.t.scopes[fields[i]] = scope{method: methodName(x.frame.Method), variable: x.variable()}
			}
		}
		s.holders[p] = fields
	}
	return fields
}

// LocalName implements survey.Stacks.
func (s *frozenStacks) LocalName(stack object.Ref, index int) (name string, own bool) {
	for _, p := range s.t.vm.Reader().ResumePoints(stack, nil) {
		if index < p.Slots() {
			x := frozenRoot(p, index)
			return s.t.describeSlot(x, " in "+methodName(x.frame.Method)), s.t.owns(x.frame.Method.Class)
		}
		index -= p.Slots()
	}
	return "a lock that it holds", false
}

// frozenRoot returns a slot as if its frame were running.
func frozenRoot(p *vm.ResumePoint, index int) *root {
	f, register := p.Slot(index)
	x := &root{frame: &f, slot: -1}
	if register >= 0 {
		x.slot = f.SlotOf(register)
	}
	return x
}
