package recorder

import (
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Brake can hold the program after its collections.
type Brake interface {
	// Engaged reports whether the next collection will be held, and so needs a trace.
	Engaged() bool
	// Hold is called with the world stopped, once a collection is written, or a step of a cycle
	// such as recording.StepRemark. It returns when the program may go on.
	Hold(collection int, step string)
}

// TraceNow records what holds what in a program that goes on running.
func (r *Recorder) TraceNow(t *vm.Thread) {
	t.StopOthers(func() {
		defer r.work()()
		if !r.isOver() {
			r.onRequest = true
			r.trace(recording.AtEnd)
			r.onRequest = false
			r.flush()
		}
	})
}

// Flush writes the records that are waiting for the next collection or trace.
func (r *Recorder) Flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush()
}

func (r *Recorder) willHold() bool {
	return r.options.Brake != nil && !r.isOver() && r.options.Brake.Engaged()
}
