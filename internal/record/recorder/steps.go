package recorder

import (
	"strings"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/record/recording"
)

// A cycle during which other collections go on is written as it starts, so that the
// collections stay in the order of their numbers. Its pauses follow as records of their own.

func (r *Recorder) cycleStarted(e world.CycleStarted) {
	now := spaces(r.vm.Heap.Usage())
	gc := &recording.Collection{
		ID: e.ID, Kind: recording.Cycle, Word: wordFor(e.Cause, e.Reason), Cause: e.Cause.String(), At: r.since(clock.Now()),
		Request: r.request(e.Request), Before: now, After: now, Areas: r.areas(), Figures: e.Figures,
	}
	r.locate(gc, e.Cause)
	r.next = e.ID + 1
	r.out.Add(recording.Record{Collection: gc})
	r.flush()
}

func (r *Recorder) stepStarted(e world.CollectionStarted) {
	r.current = &recording.Collection{Births: r.births()} // before a class can be unloaded
	if mapped(e.ID) || r.willHold() {
		r.current.Frames = append(r.current.Frames, r.frame("before", nil))
	}
}

func (r *Recorder) stepFinished(e world.CollectionEnded) (name string) {
	gc, name := r.current, strings.ToLower(e.Variant)
	if r.current = nil; gc.Frames != nil {
		gc.Frames = append(gc.Frames, r.frame("after", nil))
	}
	r.addStep(&recording.CycleStep{
		Cycle: e.ID, Name: name, At: r.since(e.Start), Pause: e.Pause, Before: spaces(e.Before), After: spaces(e.After),
		Figures: e.Figures, Births: gc.Births, Cleared: gc.Cleared, Frames: gc.Frames,
	})
	return name
}

func (r *Recorder) cycleEnded(e world.CycleEnded) {
	step := &recording.CycleStep{Cycle: e.ID, Name: recording.StepEnd, At: r.since(clock.Now())}
	if e.Aborted {
		step.Name = recording.StepAbort
	}
	r.addStep(step)
}

func (r *Recorder) addStep(step *recording.CycleStep) {
	r.out.Add(recording.Record{CycleStep: step})
	r.flush()
}
