package survey

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// Holders numbers the holders of all the surveys of one heap: for the walks as they
// are met, and for the recording as they are first listed.
type Holders struct {
	list    []recording.Holder // by graph.Field, from 1
	fields  map[recording.Holder]graph.Field
	numbers map[graph.Field]int
	define  func(*recording.Holder)
}

// NewHolders returns an empty table, which calls define to add a holder to the recording.
func NewHolders(define func(*recording.Holder)) *Holders {
	return &Holders{fields: map[recording.Holder]graph.Field{}, numbers: map[graph.Field]int{}, define: define}
}

// Field returns a holder's number for the walks.
func (t *Holders) Field(h recording.Holder) graph.Field {
	f, known := t.fields[h]
	if !known {
		t.list = append(t.list, h)
		f = graph.Field(len(t.list))
		t.fields[h] = f
	}
	return f
}

// In does the same for a holder that lies in a class.
func (t *Holders) In(c *Class, kind, name string) graph.Field {
	return t.Field(recording.Holder{Kind: kind, Name: name, Package: c.Package, Class: c.ShortName(), Own: c.Own})
}

// Listed returns a holder's number in the recording, if it has one.
func (t *Holders) Listed(f graph.Field) (number int, listed bool) {
	number, listed = t.numbers[f]
	return number, listed
}

func (t *Holders) at(f graph.Field) *recording.Holder { return &t.list[f-1] }

func (t *Holders) number(f graph.Field) int {
	number, known := t.numbers[f]
	if !known {
		number = len(t.numbers)
		t.numbers[f] = number
		t.define(t.at(f))
	}
	return number
}

// FieldsOf implements graph.Namer: the fields that the program declares are holders.
func (s *Survey) FieldsOf(id object.TypeID) (fields []graph.Field) {
	offsets := s.Heap.Types.Lookup(id).RefOffsets
	for c := s.Class(id); c != nil && !c.JDK; c = c.Super {
		for _, f := range c.Fields {
			if f.Size != 0 || f.Static || !c.Own {
				continue
			}
			if fields == nil {
				fields = make([]graph.Field, len(offsets))
			}
			fields[slices.Index(offsets, uint32(f.Offset))] = s.Holders.In(c, recording.ByField, fieldName(c, f))
		}
	}
	return fields
}

// StaticsOf implements graph.Namer. A library's statics are holders only where
// they are roots; otherwise they belong to whatever keeps their class.
func (s *Survey) StaticsOf(mirror object.Ref, h graph.Holder) []graph.Field {
	c := s.Mirrored(mirror)
	if h != 0 && !c.Own {
		return nil
	}
	if c.statics == nil {
		for _, f := range c.Fields {
			switch {
			case f.Size != 0 || !f.Static:
			case strings.HasPrefix(f.Name, "<"): // a dump's name for something of the VM's
				c.statics = append(c.statics, 0)
			default:
				c.statics = append(c.statics, s.Holders.In(c, recording.ByStatic, fieldName(c, f)))
			}
		}
	}
	return c.statics
}

// IsStack implements graph.Namer.
func (s *Survey) IsStack(id object.TypeID) bool { return s.Stacks != nil && s.Stacks.IsStack(id) }

// LocalsOf implements graph.Namer.
func (s *Survey) LocalsOf(stack object.Ref) []graph.Field { return s.Stacks.LocalsOf(stack) }

// fieldName leaves out the classes around the field's own, unless that has no name.
func fieldName(c *Class, f Field) string {
	name := c.ShortName()
	if inner := name[strings.LastIndexByte(name, '$')+1:]; strings.IndexFunc(inner, unicode.IsLetter) == 0 {
		name = inner
	}
	return name + "." + f.Name
}

func (s *Survey) topHolder(h recording.Holder) graph.Holder {
	return s.Walk.Under(0, s.Holders.Field(h))
}

func (s *Survey) isOwn(h graph.Holder) bool {
	for holdings := s.Walk.Holdings(); h != 0; h = holdings[h].Parent {
		if s.Holders.at(holdings[h].Field).Own {
			return true
		}
	}
	return false
}
