// Package gclog prints the heap's event stream as HotSpot's unified log.
//
// Every message has a level and a tag set. Each output keeps, for each tag set,
// the lowest level that it prints, and -Xlog options change those levels in the
// order given. The log only reads events: it changes no decision of the heap.
package gclog

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/platform/clock"
)

// A Log is a set of outputs. It is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	start    time.Time
	stderr   io.Writer
	outputs  []*output // standard output, standard error, then files
	line     []byte
	finished bool // the heap has said its last
}

// An output is a stream or a file, with what it prints and how.
type output struct {
	name       string // as -Xlog spells it
	w          io.Writer
	levels     [tagSetCount]level
	decorators decorators
	widths     [decoratorCount]int // of the widest value printed so far
	failed     bool
}

// New returns a log that, until it is configured, prints only warnings and
// errors, on stdout. Uptime counts from start.
func New(start time.Time, stdout, stderr io.Writer) *Log {
	l := &Log{start: start, stderr: stderr, outputs: []*output{newOutput("stdout", stdout), newOutput("stderr", stderr)}}
	l.outputs[0].apply(selection{wildcard: true, level: warning})
	return l
}

func newOutput(name string, w io.Writer) *output {
	o := &output{name: name, w: w, decorators: defaultDecorators}
	o.apply(selection{wildcard: true, level: off})
	return o
}

// Close closes the log's files.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closeFiles()
}

func (l *Log) closeFiles() {
	for _, o := range l.outputs[2:] {
		l.check(o, o.w.(*file).Close())
	}
	l.outputs = l.outputs[:2]
}

// Deprecated warns that an old option stands for an -Xlog one.
func (l *Log) Deprecated(option, replacement string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printf(warning, tagGC, "%s is deprecated. Will use %s instead.", option, replacement)
}

// Verbose reports whether standard output gets a line for each collection.
func (l *Log) Verbose() bool { return l.shows(tagGC) }

// SetVerbose turns those lines on or off.
func (l *Log) SetVerbose(on bool) { l.show(on, tagGC) }

func (l *Log) shows(tags tagSet) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.outputs[0].levels[tags] <= info
}

func (l *Log) show(on bool, sets ...tagSet) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, tags := range sets {
		l.outputs[0].levels[tags] = off
		if on {
			l.outputs[0].levels[tags] = info
		}
	}
}

func (l *Log) wants(tags tagSet) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.enabled(info, tags)
}

func (l *Log) enabled(at level, tags tagSet) bool {
	for _, o := range l.outputs {
		if at >= o.levels[tags] {
			return true
		}
	}
	return false
}

// printf writes one line, in one piece, to each output that wants it.
func (l *Log) printf(at level, tags tagSet, format string, args ...any) {
	if !l.enabled(at, tags) {
		return
	}
	m := message{now: clock.Now(), start: l.start, level: at, tags: tags}
	for _, o := range l.outputs {
		if at >= o.levels[tags] {
			l.line = append(fmt.Appendf(o.decorate(l.line[:0], m), format, args...), '\n')
			_, err := o.w.Write(l.line)
			l.check(o, err)
		}
	}
}

// check reports an output's first failure. The program goes on.
func (l *Log) check(o *output, err error) {
	if err != nil && !o.failed {
		o.failed = true
		fmt.Fprintf(l.stderr, "Could not write log %s: %v\n", o.name, err)
	}
}
