package command

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/cli/live"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/record/recording"
)

// Run runs a program as tenure run does.
func Run(args []string) int {
	return launch.RunWith(args, launch.Extras{Explain: func(file string) (string, error) {
		rec, err := recording.ReadFile(file)
		return wordsFor(rec, err, analysis.Options{Language: lang.OfUser()})
	}})
}

// wordsFor returns the answer to GC.explain.
func wordsFor(rec *recording.Recording, err error, o analysis.Options) (string, error) {
	if err != nil {
		return "", err
	}
	rec.EndAtRequest()
	var out strings.Builder
	err = text.Write(&out, analysis.Analyze(rec, o), text.Plain(o.All))
	return out.String(), err
}

// A transcript is a whole recording in memory, which can be read while it grows.
type transcript struct {
	mu   sync.Mutex
	data []byte
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	return len(data), nil
}

func (t *transcript) bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.data
}

// runRecorded runs a program and returns its recording, or nil if nothing ran.
func (o *reportOptions) runRecorded(args []string) (int, *recording.Recording, error) {
	extras := launch.Extras{Own: o.Own, BookFlags: true, Outputs: o.outputs(0)}
	if o.live || o.hold {
		return o.runLive(args, extras)
	}
	var recorded transcript
	extras.Recording, extras.Explain = &recorded, func(string) (string, error) {
		rec, err := recording.Read(bytes.NewReader(recorded.bytes()))
		return wordsFor(rec, err, o.Options)
	}
	status := launch.RunWith(args, extras)
	if len(recorded.bytes()) == 0 {
		return status, nil, nil
	}
	rec, err := recording.Read(bytes.NewReader(recorded.bytes()))
	return status, rec, err
}

func (o *reportOptions) runLive(args []string, extras launch.Extras) (int, *recording.Recording, error) {
	window, brake := recording.NewWindow(live.WindowBytes), new(live.Brake)
	brake.Set(o.hold)
	var server *live.Server
	extras.Recording, extras.Brake = window, brake
	extras.Explain = func(string) (string, error) {
		e := window.Excerpt()
		rec, err := e.Read()
		words, err := wordsFor(rec, err, o.Options)
		return leftOut(o.Language, e) + words, err
	}
	extras.Started = func(vm launch.Running) {
		var err error
		if server, err = serve(live.Subject{Window: window, Options: o.Options, Trace: vm.Trace, Collect: vm.Collect, Brake: brake}); err != nil {
			brake.Set(false)
			fmt.Fprintln(os.Stderr, "Tenure warning:", err)
		}
	}
	status := launch.RunWith(args, extras)
	if server != nil {
		server.Close()
	}
	e := window.Excerpt()
	if e.Written == 0 {
		return status, nil, nil
	}
	if e.Dropped > 0 {
		fmt.Fprint(os.Stderr, leftOut(o.Language, e))
		o.gate.cannotCheck(o.Language.Text("--live has left out the earlier collections"))
	}
	rec, err := e.Read()
	return status, rec, err
}

func leftOut(p lang.Printer, e recording.Excerpt) string {
	if e.Dropped == 0 {
		return ""
	}
	return p.Sprintf("This leaves out the collections before GC(%d). -XX:Record=FILE keeps them all.\n", e.Dropped)
}

func serve(subject live.Subject) (*live.Server, error) {
	server, err := live.Serve(subject)
	if err == nil {
		fmt.Fprintln(os.Stderr, subject.Options.Language.Sprintf("Tenure is live at %s", server.Address()))
	}
	return server, err
}

// follow serves a recording that another process writes, until a signal ends this one.
func (o *reportOptions) follow(names []string) error {
	if info, err := os.Stat(names[0]); err != nil {
		return err
	} else if len(names) > 1 || !info.Mode().IsRegular() {
		return errors.New("--live follows one recording, in a regular file")
	}
	for _, name := range []string{"html", "json", "pprof", "fail-on", "max-live"} {
		if o.flags.Changed(name) {
			return fmt.Errorf("--%s needs a finished report, which report --live never has", name)
		}
	}
	file, err := os.Open(names[0])
	if err != nil {
		return err
	}
	defer file.Close()
	window := recording.NewWindow(live.WindowBytes)
	var mu sync.Mutex
	var offset int64
	catchUp := func() error {
		mu.Lock()
		defer mu.Unlock()
		n, err := io.Copy(window, file)
		offset += n
		opened, _ := file.Stat()
		if now, _ := os.Stat(names[0]); err == nil && now != nil && (!os.SameFile(opened, now) || now.Size() < offset) {
			return errors.New("another run has replaced the recording")
		}
		return err
	}
	if err = catchUp(); err == nil {
		_, err = window.Excerpt().Read()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", names[0], err)
	}
	trace := func() error { return errors.Join(recording.RequestTrace(names[0]), catchUp()) }
	server, err := serve(live.Subject{Window: window, Options: o.Options, Trace: trace})
	if err != nil {
		return err
	}
	defer server.Close()
	for err == nil {
		time.Sleep(recording.AnswerEvery)
		err = catchUp()
	}
	return fmt.Errorf("%s: %w", names[0], err)
}

// freshen returns a recording that lacks its end with a trace of now, if its VM still runs.
func freshen(rec *recording.Recording, run input.Run) *recording.Recording {
	name := run[0].Name
	if info, err := os.Stat(name); rec.End != nil || rec.Start.Evidence != nil || err != nil || !info.Mode().IsRegular() || recording.RequestTrace(name) != nil {
		return rec
	}
	fresh, err := recording.ReadFile(name)
	// Another reader that gave up also removes the request.
	if err != nil || fresh.End == nil && len(fresh.Events) == len(rec.Events) {
		return rec
	}
	fresh.EndAtRequest()
	return fresh
}
