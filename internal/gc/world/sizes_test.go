package world

import "testing"

// The expected sizes, in M, are HotSpot 17's.
func TestDefaultHeapSizes(t *testing.T) {
	type sizes struct{ minimum, initial, most uint64 }
	for _, tt := range []struct {
		memory, xms, xmx, xmn uint64
		more                  func(*Config)
		want                  sizes
	}{
		{memory: 128, want: sizes{8, 8, 64}},
		{memory: 400, want: sizes{8, 8, 126}},
		{memory: 16384, want: sizes{8, 256, 4096}},
		{memory: 16384, xmx: 99, want: sizes{8, 100, 100}},
		{memory: 16384, xmx: 1024, xmn: 600, want: sizes{606, 606, 1024}},
		{memory: 1024, xms: 512, want: sizes{512, 512, 512}},
		{memory: 16384, more: func(c *Config) { c.MaxRAM = 1 << 30 }, want: sizes{8, 16, 256}},
		{memory: 16384, more: func(c *Config) { c.MaxRAM = 100 << 20 }, want: sizes{8, 8, 50}},
		{memory: 16384, more: func(c *Config) { c.MaxRAMPercentage = 0.01 }, want: sizes{8, 126, 126}},
		{memory: 16384, more: func(c *Config) { c.MaxRAMPercentage = 50 }, want: sizes{8, 256, 8192}},
		{memory: 16384, xmx: 9, more: func(c *Config) { c.InitialRAMPercentage = 100 }, want: sizes{8, 10, 10}},
		{memory: 16384, more: func(c *Config) { c.ErgoHeapSizeLimit = 200 << 20 }, want: sizes{8, 200, 200}},
		{memory: 16384, more: func(c *Config) { c.MinHeapSize = 500 << 20 }, want: sizes{500, 500, 4096}},
		{memory: 16384, more: func(c *Config) { c.InitialHeapSize = 64 << 20 }, want: sizes{8, 64, 4096}},
		{memory: 16384, more: func(c *Config) { c.OldSize = 100 << 20 }, want: sizes{102, 256, 4096}},
	} {
		c := DefaultConfig()
		c.MinHeapSize, c.InitialHeapSize, c.MaxHeapSize, c.NewSize = tt.xms<<20, tt.xms<<20, tt.xmx<<20, tt.xmn<<20
		if tt.more != nil {
			tt.more(&c)
		}
		err := c.SizeHeap(tt.memory << 20)
		if got := (sizes{c.MinHeapSize >> 20, c.InitialHeapSize >> 20, c.MaxHeapSize >> 20}); err != nil || got != tt.want {
			t.Errorf("%+v: got %+v, %v", tt, got, err)
		}
	}
}
