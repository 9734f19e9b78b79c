package gctest

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

func TestTheModelNoticesDamage(t *testing.T) {
	for _, tt := range []struct {
		name   string
		damage func(h *Heap, parent, child object.Ref)
		want   string
	}{
		{"none", func(*Heap, object.Ref, object.Ref) {}, ""},
		{"a lost edge", func(h *Heap, parent, _ object.Ref) { h.Store(parent, Left, object.Null) }, "an edge to"},
		{"an edge to another object", func(h *Heap, parent, _ object.Ref) { h.Store(parent, Left, parent) }, "an edge to"},
		{"a changed field", func(h *Heap, _, child object.Ref) { *h.Int(child, Serial) = 9 }, "wrong serial"},
		{"a hash from nowhere", func(h *Heap, _, child object.Ref) { h.IdentityHash(child) }, "wrong hash"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := New(t, Config(4*M, 0))
			parent, child := h.New(h.Node, 0), h.New(h.Node, 0)
			h.Keep(parent)
			h.Store(parent, Left, child)
			*h.Int(parent, Serial), *h.Int(child, Serial) = 0, 0
			root := &twin{id: h.Node, offsets: []uintptr{Left}, edges: []*twin{{id: h.Node}}}
			tt.damage(h, parent, child)
			err := (&model{heap: h, roots: map[*Thread][]*twin{h.Thread: {root}}}).check(world.Collected{})
			if (err == nil) != (tt.want == "") || err != nil && !strings.Contains(err.Error(), tt.want) {
				t.Errorf("got %v, want %q", err, tt.want)
			}
		})
	}
}
