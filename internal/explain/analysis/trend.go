package analysis

import (
	"slices"
	"sort"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// A point is a holder's size at a measurement.
type point struct {
	moment int              // the measurement's
	clock  recording.Amount // all that the run had allocated
	bytes  uint64
	slots  uint64
}

func (p point) isApartFrom(later point) bool {
	return p.clock.Bytes+p.clock.Bytes/100 < later.clock.Bytes
}

// A series is in the order of time. It may leave out points between two of no size.
type series []point

func (s series) last() point { return s[len(s)-1] }

// upTo returns the points as far as a measurement.
func (s series) upTo(moment int) series {
	return s[:sort.Search(len(s), func(i int) bool { return s[i].moment > moment })]
}

// peakIsLate reports whether the peak was in the last quarter of the run.
func (s series) peakIsLate() bool { return s[s.peak()].clock.Bytes >= s.last().clock.Bytes/4*3 }

// peak returns the index of the last of the highest points.
func (s series) peak() (top int) {
	for i, p := range s {
		if p.bytes >= s[top].bytes {
			top = i
		}
	}
	return top
}

// at interpolates the size, and the objects allocated, at a number of bytes allocated.
func (s series) at(clock float64) (bytes, objects float64) {
	i := 1
	for i < len(s)-1 && float64(s[i].clock.Bytes) < clock {
		i++
	}
	from, to := s[i-1], s[i]
	part := (clock - float64(from.clock.Bytes)) / float64(to.clock.Bytes-from.clock.Bytes)
	between := func(a, b uint64) float64 { return float64(a) + part*(float64(b)-float64(a)) }
	return between(from.bytes, to.bytes), between(from.clock.Objects, to.clock.Objects)
}

// rates returns the growth between two fractions of the series, for each byte and
// for each object that was allocated meanwhile. A list that is copied at every
// insertion slows down by the first, and by the second does not.
func (s series) rates(from, to float64) (perByte, perObject float64) {
	start, span := float64(s[0].clock.Bytes), float64(s.last().clock.Bytes-s[0].clock.Bytes)
	bytes0, objects0 := s.at(start + from*span)
	bytes1, objects1 := s.at(start + to*span)
	return (bytes1 - bytes0) / ((to - from) * span), (bytes1 - bytes0) / max(objects1-objects0, 1)
}

// spaced keeps the later of two points with next to no allocation between, and
// drops a lone one at which the holder was not found.
func (s series) spaced() (kept series) {
	for i, p := range slices.Backward(s) {
		missed := p.bytes == 0 && i > 0 && kept != nil && s[i-1].bytes > 0 && kept.last().bytes > s[i-1].bytes
		if kept == nil || !missed && p.isApartFrom(kept.last()) {
			kept = append(kept, p)
		}
	}
	slices.Reverse(kept)
	return kept
}

// rise returns the last stretch, in which the size never fell, from where it left its level.
func (s series) rise() series {
	start, noise := len(s)-1, s.last().bytes/noiseShare
	for start > 0 && s[start-1].bytes <= s[start].bytes+noise {
		start--
	}
	level := s[start].bytes
	for start+1 < len(s) && s[start+1].bytes <= level+(s.last().bytes-min(level, s.last().bytes))/noiseShare {
		start++
	}
	return s[start:]
}

// largestFall is the most that was let go from any height.
func (s series) largestFall() (fall uint64) {
	var height uint64
	for _, p := range s {
		height = max(height, p.bytes)
		fall = max(fall, height-p.bytes)
	}
	return fall
}

// isFlushed reports whether falls of some depth suggest that the last rise will end in one too.
// A single one does not, once the size is twice what it was before that.
func (s series) isFlushed(depth uint64) bool {
	var height, from uint64 // the top of the present rise; that of the one that fell
	falling := false
	for i, p := range s {
		if falling = falling && p.bytes <= s[i-1].bytes; falling || p.bytes > height {
			height = p.bytes
		} else if height-p.bytes >= depth {
			if from != 0 {
				return true
			}
			from, height, falling = height, p.bytes, true
		}
	}
	return s.last().bytes < 2*from
}

// leak returns the stretch over which a size has grown without a sign of stopping, or nil.
func (s series) leak() series {
	r := s.rise()
	gain, span := r.last().bytes-min(r[0].bytes, r.last().bytes), r.last().clock.Bytes-r[0].clock.Bytes
	steps := 0
	for i := 1; i < len(r); i++ {
		steps += count(r[i].bytes > r[i-1].bytes+gain/(4*noiseShare))
	}
	if gain < much || steps < risingSteps || span < s.last().clock.Bytes/risingShare || s.isFlushed(gain/4) {
		return nil
	}
	// A cache that filled at once and then drifts has its gain all at the start.
	if halfway, _ := r.at(float64(r[0].clock.Bytes + span/2)); float64(r.last().bytes)-halfway < much/2 {
		return nil
	}
	// The rise before the last measurement is the yardstick, however long ago that was.
	lastStep := float64(r.last().clock.Bytes-r[len(r)-2].clock.Bytes) / float64(span)
	tail, needed := max(1.0/tailShare, lastStep), 0.5
	if lastStep > 1.0/3 { // an average over so long may hide a stop
		needed = 0.75
	}
	byteRate, objectRate := r.rates((1-tail)/2, 1-tail)
	lastByteRate, lastObjectRate := r.rates(1-tail, 1)
	if lastByteRate <= 0 || lastByteRate < needed*byteRate && lastObjectRate < needed*objectRate || lastByteRate < byteRate/8 {
		return nil
	}
	// A warm-up is slower in each quarter than in the one before.
	var quarters [3]float64
	for i := range quarters {
		_, quarters[i] = r.rates(float64(i+1)/4, float64(i+2)/4)
	}
	const slower = 0.85
	if quarters[1] < slower*quarters[0] && quarters[2] < slower*quarters[1] {
		return nil
	}
	return r
}

// briefRise returns the last stretch if it has all that a leak needs but enough steps, or nil.
func (s series) briefRise() series {
	r := s.rise()
	gain, span := r.last().bytes-min(r[0].bytes, r.last().bytes), r.last().clock.Bytes-r[0].clock.Bytes
	if gain < much || len(r) > risingSteps+count(r[0].moment < 0) || span < s.last().clock.Bytes/risingShare || s.isFlushed(gain/4) {
		return nil
	}
	// The most that the later half can have gained.
	halfway := r[slices.IndexFunc(r, func(p point) bool { return p.clock.Bytes >= r[0].clock.Bytes+span/2 && p != r[0] })-1]
	if r.last().bytes < halfway.bytes+much/2 || r.last().bytes <= r[len(r)-2].bytes+gain/noiseShare {
		return nil
	}
	return r
}

// trend judges a holder. It also returns the stretch that shows a leak, even one
// that is let go as the run ends.
func (s series) trend() (word string, leak series) {
	s = s.spaced()
	top, now := s.peak(), s.last()
	switch peak := s[top]; {
	case now.bytes < peak.bytes/4:
		if s.peakIsLate() {
			leak = s[:top+1].spaced().leak()
		}
		return report.Released, leak
	case len(s) < 2:
		return report.Unknown, nil
	case s.leak() != nil:
		return report.Growing, s.leak()
	case s.largestFall() >= peak.bytes/4:
		return report.Varying, nil
	}
	end := float64(now.clock.Bytes)
	if lately, _ := s.at(max(end-end/tailShare, float64(s[0].clock.Bytes))); float64(now.bytes)-lately > float64(now.bytes)/noiseShare {
		return report.Rising, nil
	}
	return report.Flat, nil
}
