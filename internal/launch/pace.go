package launch

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// A VM's part of Go's heap is mostly class metadata, which stays. Go would let the
// heap grow to twice that, where a little is usually room enough for the garbage.
const (
	leastRoom      = 12 << 20 // which a boot does not fill
	mostPercent    = 50
	metadataWeight = 0.5
	garbageShare   = 0.15    // of one processor, that garbage may cost before it gets more room
	goFirstGoal    = 4 << 20 // at 100 percent; it is also the least goal, and scales alike
)

// A goHeap is the state of Go's heap after one of its collections.
type goHeap struct {
	live, allocated float64 // bytes; the latter since the start
	spent, elapsed  float64 // seconds since the start: of processors on collections, and of the clock
}

// growthAfter returns by how many percent the heap may grow until the next collection.
// New metadata counts for less than garbage, since it will stop coming and leave its room unused.
func (h goHeap) growthAfter(earlier goHeap) int {
	garbage := h.allocated - earlier.allocated - (h.live-earlier.live)*(1-metadataWeight)
	wanted := garbage * (h.spent - earlier.spent) / (max(h.elapsed-earlier.elapsed, 1e-6) * garbageShare)
	live := max(h.live, goFirstGoal)
	return max(int(100*leastRoom/live), int(min(100*wanted/live, mostPercent)), 1)
}

// paceGoCollector sets the growth of Go's heap after each of its collections, unless the user has.
func paceGoCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	start := time.Now()
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}, {Name: "/cpu/classes/gc/total:cpu-seconds"}}
	var pace func(earlier goHeap)
	pace = func(earlier goHeap) {
		metrics.Read(samples)
		h := goHeap{float64(samples[0].Value.Uint64()), float64(samples[1].Value.Uint64()), samples[2].Value.Float64(), time.Since(start).Seconds()}
		debug.SetGCPercent(h.growthAfter(earlier))
		runtime.AddCleanup(new([32]byte), pace, h)
	}
	debug.SetGCPercent(100 * (goFirstGoal + leastRoom) / goFirstGoal)
	runtime.AddCleanup(new([32]byte), pace, goHeap{})
}
