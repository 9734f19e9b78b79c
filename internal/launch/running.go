package launch

import (
	"errors"
	"os"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recorder"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Running is a recorded VM, for those who watch it. Its methods wait for the JDK to boot, and fail once the VM has halted.
type Running struct {
	vm       *vm.VM
	recorder *recorder.Recorder
}

// Trace adds to the recording what holds what now.
func (r Running) Trace() error {
	return r.vm.Inspect(func(t *vm.Thread) error { r.recorder.TraceNow(t); return nil })
}

// Collect collects the whole heap, as jcmd's GC.run does.
func (r Running) Collect() error {
	return r.vm.Inspect(func(t *vm.Thread) error { t.Collect(world.CauseDiagnosticCommand); return nil })
}

// serveReaders keeps the recording's file up to date, and traces when a reader of it asks, until stop.
func (l *launcher) serveReaders(r Running) (stop func()) {
	l.running = &r
	if l.extras.Started != nil {
		l.extras.Started(r)
	}
	done, file := make(chan struct{}), l.settings.recordOutput().Name
	go func() {
		ticker := time.NewTicker(recording.AnswerEvery)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				if r.recorder.Flush(); l.records {
					recording.AnswerRequest(file, func() { _ = r.Trace() }) // a VM that has halted has traced its end
				}
			}
		}
	}()
	return func() { close(done) }
}

// explain answers jcmd's GC.explain.
func (l *launcher) explain(t *vm.Thread) (func() (string, error), error) {
	if l.running == nil || l.extras.Explain == nil {
		return nil, errors.New("GC.explain needs a recording: start the program with tenure explain, or with tenure run -XX:Record=FILE")
	}
	file := l.settings.recordOutput().Name
	if info, err := os.Stat(file); l.extras.Recording == nil && (err != nil || !info.Mode().IsRegular()) {
		return nil, errors.New("GC.explain cannot read the recording back: " + file + " is gone, or is no regular file")
	}
	l.running.recorder.TraceNow(t)
	return func() (string, error) { return l.extras.Explain(file) }, nil
}
