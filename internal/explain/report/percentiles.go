package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/tenure/tenure/internal/record/recording"
)

// PausesOf ranks a run's pauses, or returns nil if it had none. The steps of a cycle count one by one.
func PausesOf(r *recording.Recording) *Percentiles {
	pauses := make([]time.Duration, 0, len(r.Events))
	for _, e := range r.Events {
		gc := e.Collection
		if gc == nil {
			continue
		}
		if gc.Steps == nil && (gc.Kind != recording.Cycle || gc.Pause > 0) {
			pauses = append(pauses, cmp.Or(gc.LongestStep, gc.Pause))
		}
		for _, step := range gc.Steps {
			if step.Pause > 0 || step.Name != recording.StepAbort && step.Name != recording.StepEnd {
				pauses = append(pauses, step.Pause)
			}
		}
	}
	if slices.Sort(pauses); len(pauses) == 0 {
		return nil
	}
	rank := func(percent int) time.Duration { return pauses[(len(pauses)*percent+99)/100-1] }
	return &Percentiles{Count: len(pauses), P50: rank(50), P90: rank(90), P99: rank(99), Max: rank(100)}
}
