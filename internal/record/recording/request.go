package recording

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
)

// A reader asks the VM that writes a recording for a trace by making an empty file
// beside it. The VM gives that a length to say that it has begun, and removes it when
// the trace is written. So no signal goes to a process whose id may have been reused.
const (
	requestSuffix = ".trace-request"
	// AnswerEvery is how often a VM calls [AnswerRequest].
	AnswerEvery = 200 * time.Millisecond

	beginWithin  = 5 * AnswerEvery
	finishWithin = time.Minute
)

// RequestTrace returns when the VM that writes a file has added a trace. It fails if none does.
func RequestTrace(file string) error {
	name := file + requestSuffix
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		f.Close()
		defer os.Remove(name)
	} else if !errors.Is(err, fs.ErrExist) { // or else another reader has asked
		return err
	}
	for start := time.Now(); ; time.Sleep(AnswerEvery / 10) {
		switch info, err := os.Lstat(name); {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case time.Since(start) > finishWithin || info.Size() != 1 && time.Since(start) > beginWithin:
			return errors.New("no running program answers for this recording")
		}
	}
}

// AnswerRequest calls trace if a reader of the file has asked for that.
func AnswerRequest(file string, trace func()) {
	name := file + requestSuffix
	if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() && info.Size() == 0 && os.Truncate(name, 1) == nil {
		trace()
		os.Remove(name)
	}
}

// EndAtRequest is for a recording whose VM has just answered a request. It leaves out the events that a busy program has added since.
func (r *Recording) EndAtRequest() {
	for i, e := range slices.Backward(r.Events) {
		if r.End == nil && e.Trace != nil && e.Trace.Running {
			r.Events, r.Answered = r.Events[:i+1], true
			return
		}
	}
}
