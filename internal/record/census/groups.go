package census

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/record/recording"
)

// A Grouped is the entries of one group, with the example of the largest.
type Grouped struct {
	recording.Tally
	Example uint32
	largest uint64
}

// ByGroup merges the entries whose keys pass keep, which may be nil. The largest come first.
func ByGroup(groupOf func(Key) int, keep func(Key) bool, tables ...*Table) []Grouped {
	var list []Grouped
	index := map[int]int{}
	for _, t := range tables {
		for e := range t.All() {
			if keep != nil && !keep(e.Key) {
				continue
			}
			group := groupOf(e.Key)
			i, known := index[group]
			if !known {
				i, index[group] = len(list), len(list)
				list = append(list, Grouped{Tally: recording.Tally{Group: group}})
			}
			g := &list[i]
			if g.Add(e.Amount); e.Bytes > g.largest {
				g.Example, g.largest = e.Example, e.Bytes
			}
		}
	}
	slices.SortFunc(list, func(a, b Grouped) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), a.Group-b.Group) })
	return list
}

// Tallies drops the examples.
func Tallies(groups []Grouped) (ts recording.Tallies) {
	for _, g := range groups {
		ts = append(ts, g.Tally)
	}
	return ts
}
