package core_test

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
)

func TestEachReachable(t *testing.T) {
	for _, tt := range []struct{ name, nodes, graph, cut, want string }{
		{"a shared child comes once", "a b c", "root>a>c root>b>c>a", "", "a b c"},
		{"garbage is left out before any collection", "a b c", "root>a>b>a root>c", "root>a", "c"},
		{"referents count", "a b weak", "root>weak>a>b", "", "a b weak"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := gctest.New(t, gctest.Config(8*M, 2*M))
			h.Build(tt.graph)
			h.Cut(tt.cut)
			var nodes []object.Ref
			h.Stopped(func() {
				h.EachReachable(func(r object.Ref) {
					for _, name := range strings.Fields(tt.nodes) {
						if r == h.Named(name) {
							nodes = append(nodes, r)
						}
					}
				})
			})
			if got := h.Names(nodes); got != tt.want {
				t.Errorf("visited %q, want %q", got, tt.want)
			}
		})
	}
}

// Garbage lies among used-up and open buffers, in eden, a survivor space and old.
func TestEachObjectFindsGarbage(t *testing.T) {
	for _, buffers := range []bool{true, false} {
		cfg := gctest.Config(8*M, 2*M)
		cfg.UseTLAB = buffers
		h := gctest.New(t, cfg)
		counted, want := h.Define(gctest.NodeType("counted")), 0
		for _, collect := range []func(){h.Full, h.Minor, func() {}} {
			for i := range 500 {
				h.Keep(h.New(counted, 0))
				h.NewBlock(16 + i*8%1500)
				want++
			}
			collect()
		}
		clear(h.Slots)
		got := 0
		h.Stopped(func() {
			h.EachObject(func(r object.Ref) {
				if h.Memory().TypeOf(r) == counted {
					got++
				}
			})
		})
		if got != want {
			t.Errorf("with buffers %v: visited %d, want %d", buffers, got, want)
		}
	}
}
