package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tenure/tenure/internal/explain/lang"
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
	Trend        string `json:"trend"`              // as for a holder
	JudgedTo     int    `json:"judgedTo,omitempty"` // the collection at which the heap ran out, if the trend ends there
	Measurements int    `json:"measurements"`
	First        uint64 `json:"first"`
	Last         uint64 `json:"last"`
	Peak         uint64 `json:"peak"`
}

// Rate is "" if there is none.
func (f *Flow) Rate(p lang.Printer) string {
	if f.PerSecond == 0 {
		return ""
	}
	return p.Sprintf("%s a second", p.Size(f.PerSecond))
}

func (f *Flow) text(p lang.Printer) string {
	if f.PerSecond == 0 {
		return p.Size(f.Bytes)
	}
	return p.Sprintf("%s (%s)", p.Size(f.Bytes), f.Rate(p))
}

// CollectorTitle names the collector as HotSpot's users know it.
func (r *Report) CollectorTitle() string {
	d, _ := core.Describe(r.Run.Collector)
	return cmp.Or(d.Title, r.Run.Collector, r.Text("a collector that it does not name"))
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
	say := func(format string, args ...any) { sentences = append(sentences, r.Sprintf(format, args...)) }
	about := r.Sprintf("A GC log of %s", r.CollectorTitle())
	if r.Run.JDK != "" {
		about += r.Sprintf(", on JDK %s", r.Run.JDK)
	}
	if r.Run.MaxHeap != 0 {
		about += r.Sprintf(", with a heap of up to %s", r.Size(r.Run.MaxHeap))
	}
	if l.From > 0 {
		about += r.Sprintf(", from %s into the run", Time(l.From))
	}
	say("%s.", about)
	if p := l.Pauses; p != nil {
		say("Of %s, the median took %s, the 90th percentile %s, the 99th %s and the worst %s.", r.Plural(p.Count, "pause"), brief(p.P50), brief(p.P90), brief(p.P99), brief(p.Max))
	}
	if l.Allocated != nil && l.Promoted != nil {
		say("The program allocated %s, and young collections promoted %s.", l.Allocated.text(r.Printer), l.Promoted.text(r.Printer))
	} else if l.Allocated != nil {
		say("The program allocated %s.", l.Allocated.text(r.Printer))
	}
	switch live := l.Live; {
	case len(r.Collections) == 0:
	case live == nil:
		say("No collection cleared old of its dead, so how much is alive is not known; the heap's use was at most %s.", r.Size(r.Summary.PeakUsed))
	case live.Measurements == 1:
		say("Live data was %s at the one collection that cleared old, which shows no trend.", r.Size(live.Last))
	case live.JudgedTo > 0:
		say("Live data grew from %s to %s, until the heap ran out at GC(%d). Only then did it fall, to %s, as it does when an OutOfMemoryError ends the work that held it.",
			r.Size(live.First), r.Size(live.Peak), live.JudgedTo, r.Size(live.Last))
	default:
		say("Live data went from %s to %s, and was at most %s, over %s that cleared old. Its trend is %s.",
			r.Size(live.First), r.Size(live.Last), r.Size(live.Peak), r.Plural(live.Measurements, "collection"), r.Term(live.Trend))
	}
	if !r.Run.Evidence.Knows(recording.Objects) {
		say("A log does not say what holds the objects: give a heap dump with it.")
	}
	return sentences
}
