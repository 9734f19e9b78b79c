package object

import (
	"strings"
	"testing"
)

func TestDefineRefusesUnsafeLayouts(t *testing.T) {
	types, err := NewTypes()
	if err != nil {
		t.Fatal(err)
	}
	defer types.Close()
	reference := ReferenceLayout{Referent: 12, Discovered: 16, Next: 20}
	for want, def := range map[string]Type{
		"size 8 ":             {Size: 8},
		"size 20 ":            {Size: 20},
		"offset 8 ":           {Size: 16, RefOffsets: []uint32{8}},
		"offset 14 ":          {Size: 24, RefOffsets: []uint32{14}},
		"offset 16 is not":    {Size: 16, RefOffsets: []uint32{16}},
		"offset 12 is used":   {Size: 24, RefOffsets: []uint32{12}, Strength: Weak, Reference: reference},
		"next field":          {Size: 24, Strength: Final, Reference: reference},
		"offset 0 ":           {Size: 24, Strength: Soft, Reference: reference},
		"unknown strength":    {Size: 24, Strength: 9},
		"cannot have a tail":  {Size: 32, Strength: Weak, Reference: reference, Tail: TailLayout{24, 28}},
		"wider than":          {ElemSize: 16},
		"references take":     {ElemSize: 8, ElemRefs: true},
		"array has no fields": {ElemSize: 1, RefOffsets: []uint32{12}},
	} {
		if _, err := types.Define(def); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Define(%+v) = %v, want an error with %q", def, err, want)
		}
	}
}
