package vm

import (
	"testing"

	"github.com/tenure/tenure/internal/jvm/class"
)

func TestTheFirstResolutionOfEachKeyStands(t *testing.T) {
	var machine VM
	var rs resolutions
	keyOf := func(n int) poolKey {
		if n%2 == 0 {
			return poolKey(n + 1)
		}
		return siteKey(Frame{Method: &class.Method{Index: n / 3}, BCI: n % 3})
	}
	wanted := func(n int) resolution {
		return [...]resolution{
			{constant: Constant{Kind: class.Reference, Index: n}},
			{constant: Constant{Kind: class.Long, Value: Value(n)}},
			{constant: Constant{Index: n}, failed: true},
		}[n%3]
	}
	for pass := range 2 {
		for n := range 1000 {
			if first := machine.settle(&rs, keyOf(n), wanted(n+pass)); first != (pass == 0) {
				t.Fatalf("in pass %d, key %d is new: %v", pass, n, first)
			} else if got := machine.resolutionOf(&rs, rs.find(keyOf(n))); got != wanted(n) {
				t.Fatalf("key %d has %+v", n, got)
			}
		}
	}
}
