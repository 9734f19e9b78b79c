package semispace_test

import (
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
)

func TestHoldsHalfAsMuch(t *testing.T) {
	fill := func(collector string) int {
		return gctest.New(t, gctest.Under(collector, 8*gctest.M)).Fill(10 * gctest.K)
	}
	if half, all := fill("semispace"), fill("markcompact"); half != all/2 {
		t.Errorf("semispace holds %d blocks, and markcompact %d", half, all)
	}
}

func TestEveryCollectionMovesEveryObject(t *testing.T) {
	h := gctest.New(t, gctest.Under("semispace", 4*gctest.M))
	h.Build("root>a>b")
	for n := range object.MaxAge + 3 {
		a, b := h.Named("a"), h.Named("b")
		if h.Full(); h.Named("a") == a || h.Named("b") == b || h.Remaining() != "a b" {
			t.Fatalf("collection %d left %q, at %v", n, h.Remaining(), h.Weak)
		}
	}
}
