package world

import "testing"

// The expected sizes, in M, are HotSpot 17's.
func TestDefaultHeapSizes(t *testing.T) {
	type sizes struct{ minimum, initial, most uint64 }
	for _, tt := range []struct {
		memory, xms, xmx, xmn uint64
		want                  sizes
	}{
		{memory: 128, want: sizes{8, 8, 64}},
		{memory: 400, want: sizes{8, 8, 126}},
		{memory: 16384, want: sizes{8, 256, 4096}},
		{memory: 16384, xmx: 99, want: sizes{8, 100, 100}},
		{memory: 16384, xmx: 1024, xmn: 600, want: sizes{606, 606, 1024}},
		{memory: 1024, xms: 512, want: sizes{512, 512, 512}},
	} {
		c := Config{InitialHeapSize: tt.xms << 20, MaxHeapSize: tt.xmx << 20, NewSize: tt.xmn << 20}
		minimum, err := c.SizeHeap(tt.memory << 20)
		if got := (sizes{minimum >> 20, c.InitialHeapSize >> 20, c.MaxHeapSize >> 20}); err != nil || got != tt.want {
			t.Errorf("%+v: got %+v, %v", tt, got, err)
		}
	}
}
