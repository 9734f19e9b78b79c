package epsilon_test

import (
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
)

func TestNothingIsFreed(t *testing.T) {
	const heap, block = 16 * gctest.M, 1000
	cfg := gctest.Under("epsilon", heap)
	cfg.InitialHeapSize, cfg.EpsilonMinHeapExpand = 2*gctest.M, gctest.M
	h := gctest.New(t, cfg)
	h.NewBlock(block)
	if h.Full(); h.Usage().Used < block || h.Usage().Used > 4*gctest.K {
		t.Errorf("one dead object and its buffer take %d bytes", h.Usage().Used)
	}
	if n := h.Fill(block); n*block < heap*98/100 {
		t.Errorf("the heap was full after %d bytes", n*block)
	}
	h.Slots = nil
	if _, err := h.Alloc(h.Bytes, block); err == nil || gctest.EventsOf[world.CollectionStarted](h) != nil {
		t.Errorf("with nothing alive, a request got %v", err)
	}
	h.Verify()
}
