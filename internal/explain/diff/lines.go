package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
)

// mostPairs bounds the alignment of one method. A larger one is matched only by the later rules.
const mostPairs = 1 << 20

// A line is a site of the program's.
type line struct {
	report.Site
	index   int
	classes []string // that it allocates, sorted
}

// linesOf has them in the order of the source.
func linesOf(r *report.Report) (lines []*line) {
	classes := make([][]string, len(r.Sites))
	for _, g := range r.Groups {
		classes[g.Site] = append(classes[g.Site], steady(g.Class))
	}
	for i, s := range r.Sites {
		if slices.Sort(classes[i]); s.Own && i > 0 {
			lines = append(lines, &line{s, i, slices.Compact(classes[i])})
		}
	}
	slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Compare(a.Line, b.Line) })
	return lines
}

func (l *line) file() string      { return l.Package + " " + l.File }
func (l *line) method() string    { return l.file() + " " + steady(l.Method) }
func (l *line) signature() string { return l.file() + " " + strings.Join(l.classes, " ") }

// matchLines numbers the sites of two runs, from 1, so that the same line has one number. It aligns the
// lines of each method. Of the rest it pairs those that are alone in their file in allocating
// some classes, as when a method is renamed, and then those of one method that have the same number.
func matchLines(before, after *report.Report) (numbers [2][]int) {
	numbers = [2][]int{make([]int, len(before.Sites)), make([]int, len(after.Sites))}
	lines, last := [2][]*line{linesOf(before), linesOf(after)}, 0
	pair := func(a, b *line) {
		last++
		numbers[0][a.index], numbers[1][b.index] = last, last
	}
	each := func(key func(*line) string, match func(a, b []*line)) {
		var groups [2]map[string][]*line
		for side := range groups {
			groups[side] = map[string][]*line{}
			for _, l := range lines[side] {
				if numbers[side][l.index] == 0 {
					groups[side][key(l)] = append(groups[side][key(l)], l)
				}
			}
		}
		for _, k := range slices.Sorted(maps.Keys(groups[0])) {
			match(groups[0][k], groups[1][k])
		}
	}
	alone := func(a, b []*line) {
		if len(a) == 1 && len(b) == 1 {
			pair(a[0], b[0])
		}
	}
	each((*line).method, func(a, b []*line) { align(a, b, pair) })
	each((*line).signature, alone)
	each(func(l *line) string { return l.method() + " " + l.Name }, alone)
	for side := range lines {
		for _, l := range lines[side] {
			if numbers[side][l.index] == 0 {
				last++
				numbers[side][l.index] = last
			}
		}
	}
	return numbers
}

// likeness is 0 for lines that allocate no class in common.
func likeness(a, b *line) float64 {
	common := 0
	for _, class := range a.classes {
		if _, found := slices.BinarySearch(b.classes, class); found {
			common++
		}
	}
	if common == 0 {
		return 0
	}
	ratio := func(x, y uint64) float64 { return float64(min(x, y)+1) / float64(max(x, y)+1) }
	each := func(l *line) uint64 { return l.Born.Bytes / max(l.Born.Objects, 1) }
	likeness := 2*float64(common)/float64(len(a.classes)+len(b.classes)-common) + ratio(each(a), each(b)) + ratio(a.Born.Objects, b.Born.Objects)
	if a.Line == b.Line {
		likeness += 0.01 // only breaks a tie
	}
	return likeness
}

// align finds the pairs, in order on both sides, that are most alike in all (Needleman and Wunsch).
func align(a, b []*line, pair func(a, b *line)) {
	if len(a)*len(b) > mostPairs {
		return
	}
	best := make([][]float64, len(a)+1) // for the lines from each i and j on
	best[len(a)] = make([]float64, len(b)+1)
	for i := range slices.Backward(a) {
		best[i] = make([]float64, len(b)+1)
		for j := range slices.Backward(b) {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness(a[i], b[j]))
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch best[i][j] {
		case best[i+1][j]:
			i++
		case best[i][j+1]:
			j++
		default:
			pair(a[i], b[j])
			i, j = i+1, j+1
		}
	}
}
