package command

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/record/recording"
)

// quietFor is the time between two lines of progress in a log.
const quietFor = 10 * time.Second

// A progress shows on standard error how far a long read has come: on a terminal in
// one line that goes at the end, and elsewhere in a line for each step and now and then.
type progress struct {
	terminal bool
	step     string
	shown    time.Time
}

// withProgress calls a reader of files, and shows its progress.
func withProgress(language lang.Printer, o input.Options, read func(input.Options) (*recording.Recording, error)) (*recording.Recording, error) {
	p := progress{terminal: term.IsTerminal(int(os.Stderr.Fd())) && files.ObeysEscapes(os.Stderr)}
	defer p.erase()
	o.Progress = func(step string, percent int) { p.show(language.Translate(step), percent) }
	rec, err := read(o)
	if err != nil { // it may quote a file, whose newlines are no lines of ours
		return nil, errors.New(text.Escape(err.Error()))
	}
	return rec, nil
}

func (p *progress) show(step string, percent int) {
	switch {
	case p.terminal:
		p.erase()
		fmt.Fprintf(os.Stderr, "\x1b[?7l%3d%% %s\x1b[?7h", percent, text.Escape(step)) // cut at the margin, so that it can be erased
	case step != p.step:
		fmt.Fprintf(os.Stderr, "%s...\n", text.Escape(step))
	case time.Since(p.shown) >= quietFor:
		fmt.Fprintf(os.Stderr, "%s: %d%%\n", text.Escape(step), percent)
	default:
		return
	}
	p.step, p.shown = step, time.Now()
}

func (p *progress) erase() {
	if p.terminal && p.step != "" {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

// read reads files that make one run.
func read(language lang.Printer, names []string, o input.Options) (*recording.Recording, error) {
	return withProgress(language, o, func(o input.Options) (*recording.Recording, error) { return input.Read(names, o) })
}
