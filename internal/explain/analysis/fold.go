package analysis

import (
	"strings"

	"github.com/tenure/tenure/internal/record/recording"
)

// A path keeps this many steps at each end of a run of minor ones.
const minorEnds = 2

// fold leaves out the middle of each long run through libraries.
func (a *analysis) fold(p *recording.Path) {
	if a.options.All {
		return
	}
	var kept []recording.Step
	for steps := p.Steps; len(steps) > 0; {
		run := 1
		for steps[0].Minor && run < len(steps) && steps[run].Minor {
			run++
		}
		if run <= 2*minorEnds+1 {
			kept = append(kept, steps[:run]...)
		} else {
			kept = append(kept, steps[:minorEnds]...)
			for _, s := range steps[minorEnds : run-minorEnds] {
				kept[len(kept)-1].Skipped += 1 + s.Repeats + s.Skipped
			}
			kept = append(kept, steps[run-minorEnds:run]...)
		}
		steps = steps[run:]
	}
	p.Steps = kept
}

// foldPaths folds those of a trace, but for its account's.
func (a *analysis) foldPaths(t *recording.Trace) {
	for i := range t.Paths {
		a.fold(&t.Paths[i])
	}
	for i := range t.StaleSlots {
		a.fold(&t.StaleSlots[i].Largest.Path)
	}
	for i := range t.PinnedKeys {
		a.fold(&t.PinnedKeys[i].ToValue)
	}
	for i := range t.Resurrected {
		a.fold(&t.Resurrected[i].Path)
	}
}

// markLibraryField finds where a holding's objects gather at the end of a long way
// through libraries: in the last field of a library's before the objects on the
// path become many. Folding keeps that step.
func (a *analysis) markLibraryField(h recording.Holding) {
	const many = 32
	steps, field := h.Path.Steps, -1
	start := len(steps) - 1
	for start > 0 && steps[start-1].Minor {
		start--
	}
	for i := start; i < len(steps); i++ {
		if class := a.Groups[steps[i].Group].Class; amountOf(h.Contents, steps[i].Group).Objects >= many {
			break
		} else if !isJDKs(class) && !strings.HasSuffix(class, "[]") && steps[i].Via != "" {
			field = i
		}
	}
	if field-start > 2*minorEnds {
		steps[field].Minor = false
		a.libraryFields[h.Path] = a.Hops(steps[field : field+1])[0]
	}
}
