package core_test

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/gctest"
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
			var nodes []core.Ref
			h.Stopped(func() {
				h.EachReachable(func(r core.Ref) {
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
