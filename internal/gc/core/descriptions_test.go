package core_test

import (
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
)

func TestDescriptionsAreWholeAndDistinct(t *testing.T) {
	claimed := map[string]string{}
	for _, d := range core.Descriptions() {
		if d.Name == "" || d.Title == "" || d.Motion == "" || d.Dialect == nil {
			t.Errorf("the description is incomplete: %+v", d)
		}
		words := slices.Concat([]string{d.Name}, d.StandsInFor, d.Succeeds)
		if d.Flag != "" {
			words = append(words, "-XX:+"+d.Flag) // another may stand in for it, and loses
		}
		for _, word := range words {
			if other, taken := claimed[word]; taken {
				t.Errorf("both %s and %s claim %s", other, d.Name, word)
			}
			claimed[word] = d.Name
		}
	}
}

func TestRolesAreDistinctAndFitTheDescription(t *testing.T) {
	gctest.EachCollector(t, "new", gctest.Config(4*M, 0), func(t *testing.T, h *gctest.Heap) {
		h.NewList(1)
		h.Minor()
		u, generational := h.Usage(), h.Description().Generational
		if u.Has(world.OldPool) != generational || u.Has(world.WholePool) == generational {
			t.Errorf("generational is %v, with the pools %+v", generational, u.Pools)
		}
		for _, p := range u.Pools {
			if u.Pool(p.Role).Name != p.Name || !slices.ContainsFunc(h.Extents(), func(e world.Extent) bool { return e.Role == p.Role }) {
				t.Errorf("%s shares its role, or has no space", p.Name)
			}
		}
		for _, c := range u.Collectors {
			if u.Collector(c.Role).Name != c.Name {
				t.Errorf("%s shares its role", c.Name)
			}
		}
	})
}
