package class

import (
	"slices"
	"testing"
)

const megabyte = 1 << 20

func metaspaceWith(change func(*MetaspaceConfig)) *Metaspace {
	cfg := DefaultMetaspace()
	change(&cfg)
	return NewMetaspace(cfg)
}

func TestCharge(t *testing.T) {
	for _, tt := range []struct {
		name      string
		charge    Footprint
		expand    bool
		full      string
		threshold uint64
	}{
		{"up to the threshold", Footprint{megabyte, 3 * megabyte}, false, "", 4 * megabyte},
		{"over it by a byte", Footprint{megabyte, 3*megabyte + 1}, false, "Metaspace", 4 * megabyte},
		{"over it after a collection", Footprint{0, 5 * megabyte}, true, "", 8 * megabyte},
		{"up to the limit", Footprint{0, 8 * megabyte}, true, "", 8 * megabyte},
		{"over the limit", Footprint{1, 8 * megabyte}, true, "Metaspace", 4 * megabyte},
	} {
		m := metaspaceWith(func(c *MetaspaceConfig) { c.MetaspaceSize, c.MaxMetaspaceSize = 4*megabyte, 8*megabyte })
		full := m.Charge(tt.charge, tt.expand)
		if charged := m.Usage().Used != 0; full != tt.full || m.Threshold() != tt.threshold || charged != (full == "") {
			t.Errorf("%s: got %q, threshold %d, %+v; want %q, threshold %d", tt.name, full, m.Threshold(), m.Usage(), tt.full, tt.threshold)
		}
	}
}

func TestThresholdGrowsAtOnceAndShrinksInSteps(t *testing.T) {
	m, load := metaspaceWith(func(c *MetaspaceConfig) { c.MetaspaceSize = 10 * megabyte }), Footprint{Other: 66 * megabyte}
	var got []uint64
	collect := func() {
		m.MoveThreshold()
		got = append(got, m.Threshold()/megabyte)
	}
	m.Charge(load, true)
	collect()
	m.Refund(load)
	for range 4 {
		collect()
	}
	if want := []uint64{110, 110, 100, 64, 10}; !slices.Equal(got, want) {
		t.Errorf("thresholds are %vM, want %vM", got, want)
	}
}

func TestClassSpaceHasItsOwnLimit(t *testing.T) {
	m := metaspaceWith(func(c *MetaspaceConfig) { c.CompressedClassSpaceSize = megabyte })
	if full := m.Charge(Footprint{Class: 16 * megabyte}, true); full != "" {
		t.Errorf("%s is full before its aligned size", full)
	}
	if full := m.Charge(Footprint{Class: 1}, true); full != "Compressed class space" {
		t.Errorf("got %q", full)
	}
}

// The expected sizes are HotSpot 17's.
func TestSizesAreAlignedAndWithinTheLimit(t *testing.T) {
	for given, want := range map[[4]uint64][4]uint64{
		{21 * megabyte, megabyte, 1 << 30, 327680}:              {megabyte, megabyte, 16 * megabyte, 327680},
		{3000000, 100000000, 1 << 30, 100000}:                   {2949120, 100000000, 80 * megabyte, 65536},
		{0, 1 << 63, megabyte, 0}:                               {65536, 1 << 63, 16 * megabyte, 65536},
		{50 * megabyte, 30 * megabyte, 61 * megabyte, megabyte}: {30 * megabyte, 30 * megabyte, 32 * megabyte, megabyte},
	} {
		c := MetaspaceConfig{MetaspaceSize: given[0], MaxMetaspaceSize: given[1], CompressedClassSpaceSize: given[2], MinMetaspaceExpansion: given[3]}
		c.Settle()
		if got := [4]uint64{c.MetaspaceSize, c.MaxMetaspaceSize, c.CompressedClassSpaceSize, c.MinMetaspaceExpansion}; got != want {
			t.Errorf("%v became %v, want %v", given, got, want)
		}
	}
}

func TestFlagsMoveTheThreshold(t *testing.T) {
	for _, tt := range []struct {
		leastFree, mostFree, leastStep uint64
		want                           [3]uint64 // in M: after a small charge, a collection, and four more with nothing left
	}{
		{40, 70, megabyte, [3]uint64{13, 20, 12}},
		{75, 100, megabyte, [3]uint64{13, 48, 48}},
		{0, 0, 2 * megabyte, [3]uint64{14, 14, 14}},
		{40, 70, 7 * megabyte, [3]uint64{19, 19, 19}},
	} {
		m := metaspaceWith(func(c *MetaspaceConfig) {
			c.MetaspaceSize, c.MinMetaspaceFreeRatio, c.MaxMetaspaceFreeRatio, c.MinMetaspaceExpansion = 12*megabyte, tt.leastFree, tt.mostFree, tt.leastStep
		})
		var got [3]uint64
		m.Charge(Footprint{Other: 12 * megabyte}, false)
		m.Charge(Footprint{Other: 1}, true)
		got[0] = m.Threshold() / megabyte
		m.MoveThreshold()
		got[1] = m.Threshold() / megabyte
		m.Refund(Footprint{Other: 12*megabyte + 1})
		for range 4 {
			m.MoveThreshold()
		}
		if got[2] = m.Threshold() / megabyte; got != tt.want {
			t.Errorf("%+v: got %v", tt, got)
		}
	}
}
