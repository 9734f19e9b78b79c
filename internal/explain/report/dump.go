package report

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/record/recording"
)

// A Branch is a holder in the tree of a dump: a root, or a field of the program's as reached
// through the branches above. Its Amount includes the branches below. Where
// nothing is shared, that is what it dominates, and so what would be freed with it.
type Branch struct {
	recording.Holder
	recording.Amount
	Instances uint64   `json:"instances,omitempty"` // of a field
	Shared    uint64   `json:"shared,omitempty"`    // another branch reaches at least so many too
	Most      *Content `json:"most,omitempty"`      // the largest group that no branch below has
	Below     []Branch `json:"below,omitempty"`     // the largest first
}

// Dump returns the snapshot of a heap dump, or nil.
func (r *Report) Dump() *Snapshot {
	if n := len(r.Snapshots); n > 0 && r.Snapshots[n-1].Moment == recording.InDump {
		return &r.Snapshots[n-1]
	}
	return nil
}

// Knows reports whether the run's files have a fact.
func (r *Report) Knows(f recording.Fact) bool { return r.Run.Evidence.Knows(f) }

// Total returns all the objects that some figures account for.
func (f Figures) Total() recording.Amount {
	f.Live.Add(f.Lingering)
	f.Live.Add(f.Dead)
	return f.Live
}

// LargestGroups returns them all, those with most bytes alive first.
func (r *Report) LargestGroups() []Group {
	return slices.SortedStableFunc(slices.Values(r.Groups), func(g, h Group) int {
		return cmp.Or(cmp.Compare(h.Live.Bytes+h.Lingering.Bytes, g.Live.Bytes+g.Lingering.Bytes), cmp.Compare(h.Dead.Bytes, g.Dead.Bytes))
	})
}

// Caveats returns the sentences that say what HotSpot's files lacked, and what was assumed of them.
func (r *Report) Caveats() (sentences []string) {
	e := r.Run.Evidence
	if e == nil {
		return nil
	}
	if e.Damage != "" {
		sentences = append(sentences, r.Sprintf("Only a part could be read: %s.", r.Translate(e.Damage)))
	}
	for _, remark := range e.Remarks {
		sentences = append(sentences, r.Translate(remark))
	}
	return sentences
}
