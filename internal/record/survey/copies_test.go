package survey

import (
	"math/rand/v2"
	"testing"

	"github.com/tenure/tenure/internal/gc/object"
)

func TestOriginalsNeverInventACopy(t *testing.T) {
	for _, distinct := range []int{20, 500} {
		random, o := rand.New(rand.NewPCG(1, 2)), originals{slots: make([]original, 64)}
		values, met, missed := []int{0}, map[int]bool{}, 0
		for r := object.Ref(1); r < 5000; r++ {
			value := random.IntN(distinct)
			values = append(values, value)
			found := o.has(uint32(value%7), r, func(other object.Ref) bool { return values[other] == value })
			if found && !met[value] {
				t.Fatalf("the first %d is taken for a copy", value)
			} else if met[value] && !found {
				missed++
			}
			met[value] = true
		}
		if fits := distinct < len(o.slots)/2; o.lossy == fits || (missed == 0) != fits {
			t.Errorf("of %d values, %d copies were missed, and lossy is %v", distinct, missed, o.lossy)
		}
	}
}
