package recorder

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/survey"
)

// findResurrected looks for strongly reachable objects that have a finalize
// method and are no longer registered for it.
func (t *tracer) findResurrected() {
	s, finalizable := &t.survey, false
	for _, table := range s.Live {
		for e := range table.All() {
			finalizable = finalizable || t.vm.Classes.ByID(e.Key.Type()).Finalizable
		}
	}
	if !finalizable {
		return
	}
	registered := map[object.Ref]bool{}
	for _, i := range s.Finals() {
		registered[s.Referent(i)] = true
	}
	var risen census.Table
	for i, r := range t.walk.Objects(s.StrongEnd) {
		if t.classOf(r).Finalizable && !registered[r] && !t.underConstruction(i) {
			risen.Add(t.heap.KeyOf(r), t.heap.SizeOf(r), i)
		}
	}
	t.Resurrected = s.Largest(&risen, survey.MaxExamples)
}

// underConstruction allows for Object's constructor not having registered an
// object yet, when only operands and `this` can hold it.
func (t *tracer) underConstruction(i graph.Index) bool {
	tag, direct := t.walk.Parent(i)
	if !direct || int(tag) >= len(t.roots) { // the survey's own are the values of ThreadLocals
		return direct
	}
	x := &t.roots[tag]
	return x.frame == nil || x.variable() == "" || x.variable() == "this" || !t.owns(x.frame.Method.Class)
}
