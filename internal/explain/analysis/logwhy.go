package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// whyInLog explains one collection, as in GC(12) or 12, or all to which a word applies.
func (a *analysis) whyInLog(target string) (notes []report.Note, err error) {
	if id, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(target, "GC("), ")")); err == nil {
		i := a.indexOf(id)
		if i == len(a.collections) || a.collections[i].ID != id {
			return nil, a.Errorf("the log has no GC(%d)", id)
		}
		gc := a.collections[i]
		for _, word := range wordsOf(gc) {
			a.whyLogged([]string{word}, map[string][]int{word: {i}})
		}
		for _, arrival := range gc.Logged.Arrivals {
			d := a.logDraft(report.KindPromotion, arrival.Word)
			a.giveLoggedRule(d, &influx{arrival.Bytes, report.Extend(nil, id), arrival, gc})
			d.publish()
		}
		notes = a.Notes
	} else if slices.Contains(report.Words(), target) || target == recording.Unknown {
		r := Analyze(a.recorded, a.options)
		notes = slices.DeleteFunc(r.Notes, func(n report.Note) bool { return n.Word != target })
		if why := r.Run.Evidence.Blind(target); len(notes) == 0 && why != "" {
			return nil, a.Errorf("whether %s applies is not known: %s", target, a.Translate(why))
		} else if len(notes) == 0 {
			return []report.Note{{Headline: a.Sprintf("%s does not apply to this run.", target)}}, nil
		}
	} else {
		return nil, a.Errorf("a GC log has no lines, classes or holders, and so nothing of %q. Ask for a collection, such as 'GC(12)', or a word, such as old-full; or give a heap dump too", target)
	}
	for i := range notes { // they stand alone
		n := &notes[i]
		if n.Headline = n.Word + ": " + n.Headline; n.Example != nil {
			n.Headline = fmt.Sprintf("GC(%d) %s", a.collections[*n.Example].ID, n.Headline)
		}
		n.Kind, n.Resize = "", ""
	}
	return notes, nil
}
