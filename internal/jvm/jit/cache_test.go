package jit

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

func TestCacheReusesWhatIsReleased(t *testing.T) {
	const size = 64 << 10
	c, err := newCache(size)
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	random, contents := rand.New(rand.NewPCG(3, 4)), map[*unit][]byte{}
	var live []*unit
	for n := range 5000 {
		var a x64.Assembler
		code, u := bytes.Repeat([]byte{byte(n)}, 1+random.IntN(3000)), &unit{}
		a.Bytes(code...)
		if _, err := c.install(&a, u); err == nil {
			live, contents[u] = append(live, u), code
			continue
		} else if err != errCacheFull {
			t.Fatal(err)
		}
		random.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
		for _, u := range live[len(live)/2:] {
			if !bytes.HasPrefix(c.memory[u.span.start:], contents[u]) || c.unitAt(u.address+uintptr(len(contents[u]))) != u {
				t.Fatalf("the code at %d was overwritten, or is not found", u.span.start)
			}
			c.release(u.span)
		}
		live = live[:len(live)/2]
	}
	for _, u := range live {
		c.release(u.span)
	}
	if c.used.Load() != 0 || !slices.Equal(c.free, []span{{0, c.next}}) || len(contents) < 4000 {
		t.Errorf("%d units leave %d bytes used and the free list %v", len(contents), c.used.Load(), c.free)
	}
}
