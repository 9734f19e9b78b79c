package launch

import "testing"

func TestGoHeapGetsRoomOnlyForDearGarbage(t *testing.T) {
	const mb = 1 << 20
	earlier := goHeap{live: 120 * mb, allocated: 200 * mb, spent: 1, elapsed: 5}
	for _, tt := range []struct {
		name string
		now  goHeap
		want int
	}{
		{"classes are being loaded", goHeap{132 * mb, 213 * mb, 1.1, 5.5}, 9},
		{"little else is done", goHeap{132 * mb, 213 * mb, 1.1, 5.15}, 23},
		{"garbage comes slowly", goHeap{120 * mb, 212 * mb, 1.1, 15}, 10},
		{"garbage comes quickly", goHeap{120 * mb, 212 * mb, 1.1, 5.25}, 26},
		{"garbage floods in", goHeap{120 * mb, 260 * mb, 1.1, 5.1}, mostPercent},
		{"nearly all has died", goHeap{1 * mb, 212 * mb, 1.01, 6}, 300},
	} {
		if got := tt.now.growthAfter(earlier); got != tt.want {
			t.Errorf("%s: %d percent, want %d", tt.name, got, tt.want)
		}
	}
}
