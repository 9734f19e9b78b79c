package text

import (
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

func (o Options) logSummary(r *report.Report) *paragraph {
	title := o.Text("The log has no collection.")
	if len(r.Collections) > 0 {
		title = o.collectionCounts(r)
	}
	switch s := r.Summary; {
	case len(r.Collections) == 0 || !r.Knows(recording.Pauses):
	case r.Knows(recording.Clock):
		title += o.Sprintf(" Paused %s of %s.", report.Time(s.Paused), report.Time(s.Elapsed))
	default:
		title += o.Sprintf(" Paused %s.", report.Time(s.Paused))
	}
	p, sentences := o.titled(title), r.LogSentences()
	if r.Dump() == nil { // whose summary has them
		sentences = append(sentences, r.Caveats()...)
	}
	for _, sentence := range sentences {
		p.add("%s", sentence)
	}
	return p
}
