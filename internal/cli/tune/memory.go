package tune

import (
	"context"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
)

const (
	leastHeap = 4 * megabyte
	// A heap is too small if pauses take this much more of the time than in the given one.
	extraPauses = 0.10
	// The search ends when it knows the size to this share.
	precision = 16
)

func (r *run) pausedShare() float64 {
	return float64(r.report.Summary.Paused) / float64(max(r.Took, 1))
}

// copes reports whether a run had room enough, going by one in the given heap.
func copes(r, given *run) bool {
	return r.fault == "" && !r.found(report.Thrashing) && r.pausedShare() <= given.pausedShare()+extraPauses
}

// inHeap returns the given flags for a smaller heap. A young generation that was given keeps its share.
func (s *search) inHeap(bytes uint64) flags {
	f := s.given.with(sized("-Xmx", bytes))
	if f.set("start") {
		f = f.with(sized("-Xms", bytes))
	}
	if len(f.without("-Xmn", "-XX:NewSize", "-XX:MaxNewSize")) == len(f) {
		return f
	}
	if p := profileOf(s.first); p.young > 0 {
		return f.with(sized("-Xmn", uint64(float64(bytes)*float64(p.young)/float64(p.heap))))
	}
	return f.with(freeYoung)
}

// shrink returns the runs in smaller heaps that coped, the smallest first.
func (s *search) shrink(ctx context.Context) (winners []*run, err error) {
	const grain = 2 * megabyte // to which the heap is rounded
	low, high := uint64(leastHeap-grain), s.first.report.Run.MaxHeap
	why := s.Text("No smaller heap was tried.")
	size := min(high/2, 2*s.first.report.Summary.PeakUsed)
	for ; high > low+max(high/precision, grain) && ctx.Err() == nil; size = (low + high) / 2 {
		size = max(size/grain*grain, low+grain)
		r, err := s.measure(ctx, s.inHeap(size), false)
		switch {
		case err != nil:
			return nil, err
		case ctx.Err() != nil:
		case copes(r, s.first):
			high, winners = size, slices.Insert(winners, 0, r)
		case r.fault != "":
			low, why = size, s.Sprintf("In %s the program %s.", s.Size(size), r.fault)
		default:
			low, why = size, s.Sprintf("In %s the program thrashed: pauses took %.0f%% of its time, against %.0f%% in the given heap.",
				s.Size(size), 100*r.pausedShare(), 100*s.first.pausedShare())
		}
	}
	for _, r := range winners {
		r.reasons = []reason{{[]string{sized("-Xmx", r.report.Run.MaxHeap)}, why}}
	}
	return winners, nil
}
