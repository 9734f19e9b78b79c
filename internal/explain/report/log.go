package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Log holds the totals of a GC log. What it does not have the figures for is left out.
type Log struct {
	From        time.Duration `json:"from,omitempty"` // the VM's uptime where it begins
	UnreadLines int           `json:"unreadLines"`    // that were not understood
	Pauses      *Percentiles  `json:"pauses,omitempty"`
	Allocated   *Flow         `json:"allocated,omitempty"`
	Promoted    *Flow         `json:"promoted,omitempty"` // at the least, by young collections
	Live        *LiveData     `json:"live,omitempty"`
}

// Percentiles describe pauses. Those of a cycle count one by one.
type Percentiles struct {
	Count int           `json:"count"`
	P50   time.Duration `json:"p50"`
	P90   time.Duration `json:"p90"`
	P99   time.Duration `json:"p99"`
	Max   time.Duration `json:"max"`
}

// A Flow is bytes over a run.
type Flow struct {
	Bytes     uint64 `json:"bytes"`
	PerSecond uint64 `json:"perSecond,omitempty"` // absent if the log has no times
}

// LiveData is the heap's use after the collections that cleared old of its dead.
type LiveData struct {
	Trend        string `json:"trend"` // as for a holder
	Measurements int    `json:"measurements"`
	First        uint64 `json:"first"`
	Last         uint64 `json:"last"`
	Peak         uint64 `json:"peak"`
}

// Rate is "" if there is none.
func (f *Flow) Rate() string {
	if f.PerSecond == 0 {
		return ""
	}
	return Size(f.PerSecond) + " a second"
}

func (f *Flow) String() string {
	if f.PerSecond == 0 {
		return Size(f.Bytes)
	}
	return fmt.Sprintf("%s (%s)", Size(f.Bytes), f.Rate())
}

// CollectorTitle names the collector as HotSpot's users know it.
func (r *Report) CollectorTitle() string {
	d, _ := core.Describe(r.Run.Collector)
	return cmp.Or(d.Title, r.Run.Collector, "a collector that it does not name")
}

// brief is Time for pauses, which may be far under a millisecond.
func brief(d time.Duration) string {
	if d < time.Millisecond {
		return fmt.Sprintf("%.3f ms", d.Seconds()*1000)
	}
	return Time(d)
}

// LogSentences give the totals of a GC log.
func (r *Report) LogSentences() (sentences []string) {
	l := r.Log
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	about := "A GC log of " + r.CollectorTitle()
	if r.Run.JDK != "" {
		about += ", on JDK " + r.Run.JDK
	}
	if r.Run.MaxHeap != 0 {
		about += ", with a heap of up to " + Size(r.Run.MaxHeap)
	}
	if l.From > 0 {
		about += ", from " + Time(l.From) + " into the run"
	}
	say("%s.", about)
	if p := l.Pauses; p != nil {
		say("Of %s, the median took %s, the 90th percentile %s, the 99th %s and the worst %s.", Plural(p.Count, "pause"), brief(p.P50), brief(p.P90), brief(p.P99), brief(p.Max))
	}
	if l.Allocated != nil && l.Promoted != nil {
		say("The program allocated %s, and young collections promoted %s.", l.Allocated, l.Promoted)
	} else if l.Allocated != nil {
		say("The program allocated %s.", l.Allocated)
	}
	switch live := l.Live; {
	case len(r.Collections) == 0:
	case live == nil:
		say("No collection cleared old of its dead, so how much is alive is not known; the heap's use was at most %s.", Size(r.Summary.PeakUsed))
	case live.Measurements == 1:
		say("Live data was %s at the one collection that cleared old, which shows no trend.", Size(live.Last))
	default:
		say("Live data went from %s to %s, and was at most %s, over %s that cleared old. Its trend is %s.",
			Size(live.First), Size(live.Last), Size(live.Peak), Plural(live.Measurements, "collection"), live.Trend)
	}
	if !r.Run.Evidence.Knows(recording.Objects) {
		say("A log does not say what holds the objects: give a heap dump with it.")
	}
	return sentences
}
