package markcompact_test

import (
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
)

func TestSurvivorsKeepTheirOrderAndCloseUp(t *testing.T) {
	h := gctest.New(t, gctest.Under("markcompact", 4*gctest.M))
	h.Build("root>a root>b root>c root>d root>e e>a")
	h.Cut("root>a root>b root>d")
	first := h.Named("a")
	h.Full()
	for i, name := range []string{"a", "c", "e"} {
		if got, want := h.Named(name), first+object.Ref(i*gctest.NodeSize/object.WordSize); got != want {
			t.Errorf("%s is at %#x, want %#x", name, got, want)
		}
	}
}

func TestStressMovesEveryObject(t *testing.T) {
	cfg := gctest.Under("markcompact", 4*gctest.M)
	cfg.StressGC = 1
	h := gctest.New(t, cfg)
	h.Build("root>a")
	for n := range 4 {
		a := h.Named("a")
		if h.New(h.Node, 0); h.Named("a") == a {
			t.Errorf("allocation %d left the object where it was", n)
		}
	}
}
