package class

import (
	"slices"
	"testing"
)

const megabyte = 1 << 20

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
		{"over it after a collection", Footprint{0, 5 * megabyte}, true, "", 5*megabyte + minExpansion},
		{"up to the limit", Footprint{0, 8 * megabyte}, true, "", 8 * megabyte},
		{"over the limit", Footprint{1, 8 * megabyte}, true, "Metaspace", 4 * megabyte},
		{"over the class space", Footprint{2*megabyte + 1, 0}, true, "Compressed class space", 4 * megabyte},
	} {
		m := NewMetaspace(4*megabyte, 8*megabyte, 2*megabyte)
		full := m.Charge(tt.charge, tt.expand)
		if charged := m.Usage().Used != 0; full != tt.full || m.Threshold() != tt.threshold || charged != (full == "") {
			t.Errorf("%s: got %q, threshold %d, %+v; want %q, threshold %d", tt.name, full, m.Threshold(), m.Usage(), tt.full, tt.threshold)
		}
	}
}

func TestThresholdGrowsAtOnceAndShrinksInSteps(t *testing.T) {
	m, load := NewMetaspace(10*megabyte, 0, 0), Footprint{Other: 66 * megabyte}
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
