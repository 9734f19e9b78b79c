package graph

import (
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
)

const (
	// crewPieces is how many pieces may be scanned ahead. With fewer waiting, no crew is hired.
	crewPieces = 16
	// mostHelpers scan as fast as one goroutine can take their pieces.
	mostHelpers = 3
)

// A crew scans pieces ahead of the goroutine that drains, which takes them in order
// and scans one itself when the next is not ready.
type crew struct {
	walk           *Walk
	ring           []piece
	offered, taken int
	waiting        chan *piece
	helpers        sync.WaitGroup
}

func (w *Walk) hire() *crew {
	if w.ring == nil {
		w.ring = make([]piece, crewPieces)
		for i := range w.ring {
			w.ring[i].scanned = make(chan struct{}, 1)
		}
	}
	c := &crew{walk: w, ring: w.ring, waiting: make(chan *piece, crewPieces)}
	for range min(w.Helpers, mostHelpers) {
		c.helpers.Go(func() {
			for p := range c.waiting {
				c.scan(p)
			}
		})
	}
	return c
}

func (c *crew) scan(p *piece) {
	c.walk.growing.RLock()
	c.walk.scan(p)
	c.walk.growing.RUnlock()
	p.scanned <- struct{}{}
}

// next returns the scanned piece that starts at first, or nil if too few objects wait.
// The piece that it returned before must have been taken.
func (c *crew) next(order []object.Ref, first int) *piece {
	for ; c.offered < c.taken+crewPieces; c.offered++ {
		from := first + (c.offered-c.taken)*pieceSize
		if from+pieceSize > len(order) {
			break
		}
		p := &c.ring[c.offered%crewPieces]
		p.first, p.objects = Index(from), order[from:from+pieceSize]
		c.waiting <- p
	}
	if c.taken == c.offered {
		return nil
	}
	p := &c.ring[c.taken%crewPieces]
	for c.taken++; len(p.scanned) == 0; {
		select {
		case other := <-c.waiting:
			c.scan(other)
		case <-p.scanned:
			return p
		}
	}
	<-p.scanned
	return p
}

func (c *crew) dismiss() {
	close(c.waiting)
	c.helpers.Wait()
}
