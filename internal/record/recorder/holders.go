package recorder

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// holderTable numbers holders: for the walk as they are met, and for the recording
// as they are first written.
type holderTable struct {
	holders       []recording.Holder // by graph.Field, from 1
	fields        map[recording.Holder]graph.Field
	holderNumbers map[graph.Field]int
	scopes        map[graph.Field]scope // of those that are locals
	// What has been worked out of classes that are never unloaded.
	permanent classFacts
}

type classFacts struct {
	owned   map[*class.Class]bool
	statics map[*class.Class][]graph.Field
}

func newClassFacts() classFacts {
	return classFacts{map[*class.Class]bool{}, map[*class.Class][]graph.Field{}}
}

func (t *tracer) factsOf(c *class.Class) *classFacts {
	if c.Unloadable {
		return &t.unloadable
	}
	return &t.permanent
}

func (t *tracer) owns(c *class.Class) bool {
	owned := t.factsOf(c).owned
	own, known := owned[c]
	if !known {
		own = t.Owns(c)
		owned[c] = own
	}
	return own
}

func (t *holderTable) fieldFor(h recording.Holder) graph.Field {
	f, known := t.fields[h]
	if !known {
		t.holders = append(t.holders, h)
		f = graph.Field(len(t.holders))
		t.fields[h] = f
	}
	return f
}

func (r *Recorder) holderNumber(f graph.Field) int {
	number, known := r.holderNumbers[f]
	if !known {
		number = len(r.holderNumbers)
		r.holderNumbers[f] = number
		r.out.Add(recording.Record{Holder: &r.holders[f-1]})
	}
	return number
}

func (t *tracer) holderIn(c *class.Class, kind, name string) graph.Field {
	return t.fieldFor(recording.Holder{Kind: kind, Name: name, Package: class.Dotted(c.Package()), Class: shortName(c), Own: t.owns(c)})
}

// FieldsOf implements graph.Namer: the fields that the program declares are holders.
func (t *tracer) FieldsOf(id object.TypeID) (fields []graph.Field) {
	offsets := t.heap.Types.Lookup(id).RefOffsets
	for c := t.vm.Classes.ByID(id); c != nil && !c.Loader.Privileged; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Kind == class.Reference && !f.IsStatic() && t.owns(c) {
				if fields == nil {
					fields = make([]graph.Field, len(offsets))
				}
				fields[slices.Index(offsets, uint32(f.Offset))] = t.holderIn(c, recording.ByField, fieldName(f))
			}
		}
	}
	return fields
}

// StaticsOf implements graph.Namer. A library's statics are holders only where
// they are roots; otherwise they belong to whatever keeps their class.
func (t *tracer) StaticsOf(mirror object.Ref, h graph.Holder) []graph.Field {
	c := t.vm.Reader().FromMirror(mirror)
	if h != 0 && !t.owns(c) {
		return nil
	}
	statics := t.factsOf(c).statics
	if statics[c] == nil {
		for i := range c.Fields { // in the order of their offsets
			if f := &c.Fields[i]; f.Kind == class.Reference && f.IsStatic() {
				statics[c] = append(statics[c], t.holderIn(c, recording.ByStatic, fieldName(f)))
			}
		}
	}
	return statics[c]
}

// fieldName leaves out the classes around the field's own, unless that has no name.
func fieldName(f *class.Field) string {
	name := shortName(f.Class)
	if inner := name[strings.LastIndexByte(name, '$')+1:]; strings.IndexFunc(inner, unicode.IsLetter) == 0 {
		name = inner
	}
	return name + "." + f.Name
}

func (t *tracer) topHolder(h recording.Holder) graph.Holder { return t.walk.Under(0, t.fieldFor(h)) }

// holderOfRoot gives the threads of a pool one holder.
func (t *tracer) holderOfRoot(x *root) graph.Holder {
	switch {
	case x.kind == world.RootStatic:
		return 0 // each of its statics has its own
	case x.native != nil:
		return t.walk.Under(0, x.native.field)
	case x.wave == finalizing:
		return t.topHolder(recording.Finalization())
	case x.wave == ownFrames || x.wave == staleSlots:
		s := scope{methodName(x.frame.Method), x.variable(), x.wave == staleSlots}
		f := t.holderIn(x.frame.Method.Class, recording.ByLocal, t.describeSlot(x, " in "+s.method))
		t.scopes[f] = s
		return t.walk.Under(0, f)
	case x.thread != nil:
		return t.topHolder(recording.Holder{Kind: recording.ByThread, Name: fmt.Sprintf("thread %q", withoutNumbers(x.thread.name))})
	}
	return t.topHolder(recording.Holder{Kind: recording.ByVM, Name: t.describe(x)})
}

var digits = regexp.MustCompile(`[0-9]+`)

func withoutNumbers(name string) string { return digits.ReplaceAllString(name, "*") }

func (t *tracer) isOwn(h graph.Holder) bool {
	for holdings := t.walk.Holdings(); h != 0; h = holdings[h].Parent {
		if t.holders[holdings[h].Field-1].Own {
			return true
		}
	}
	return false
}
