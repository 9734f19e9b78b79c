package launch

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A VM's part of Go's heap is mostly class metadata, which stays. Go would let the
// heap grow to twice that, where a small share is room enough for the garbage.
const (
	leastRoom    = 12 << 20 // which a boot does not fill
	leastPercent = 33
	goFirstGoal  = 4 << 20 // at 100 percent; it is also the least goal, and scales alike
)

// paceGoCollector sets the growth of Go's heap after each of its collections, unless the user has.
func paceGoCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var pace func(struct{})
	after := func(percent uint64) {
		debug.SetGCPercent(int(percent))
		runtime.AddCleanup(new([32]byte), pace, struct{}{})
	}
	pace = func(struct{}) {
		metrics.Read(live)
		after(max(100*leastRoom/max(live[0].Value.Uint64(), goFirstGoal), leastPercent))
	}
	after(100 * (goFirstGoal + leastRoom) / goFirstGoal)
}
