package recorder

import (
	"math/rand/v2"
	"testing"
)

func TestTracesStayWithinTheirBudget(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		r, live, traces := new(Recorder), 1+random.Uint64N(2*freeVisits), 0
		for range 500 {
			r.earn(random.Uint64N(1 << 20))
			if !r.due([]string{"young", "full"}[random.IntN(2)]) {
				continue
			}
			// Only the first trace is taken without knowing what one costs.
			if traces++; traces > 1 && r.visited+live > freeVisits+r.born/birthsPerVisit {
				t.Fatalf("seed %d: trace %d takes the visits past the budget", seed, traces)
			}
			r.visited, r.lastVisited = r.visited+live, live
		}
		if most := 2 * (firstTraces + 6); traces == 0 || traces > most {
			t.Errorf("seed %d: %d traces, want 1 to %d", seed, traces, most)
		}
	}
}
