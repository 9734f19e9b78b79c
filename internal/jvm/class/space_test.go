package class

import (
	"math"
	"testing"
)

func TestBlocksAreAlignedWhateverTheLimit(t *testing.T) {
	for _, metaspace := range []uint64{1, 12_345_679, math.MaxUint64} {
		s, err := NewSpace(metaspace)
		if err != nil {
			t.Fatal(err)
		}
		if address, err := s.Allocate(nil, 4); err != nil || address%16 != 0 {
			t.Errorf("under a limit of %d, the first block is at %#x (%v)", metaspace, address, err)
		}
		if err := s.region.Close(); err != nil {
			t.Error(err)
		}
	}
}
