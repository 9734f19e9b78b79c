package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
)

// A Window keeps a bounded part of a recording that is being written to it: all the
// definitions, the latest events whole, and of the earlier ones the sum of their births
// and evenly spaced accounts. So what was allocated stays exact, and holders keep a
// history of the whole run.
//
// Invariant: a stored line never changes, so readers parse without the lock and never delay the writer.
type Window struct {
	mu          sync.Mutex
	limit       int
	partial     []byte
	definitions [][]byte // with the header
	events      [][]byte
	eventBytes  int
	written     int64

	born         map[int]Amount
	looks        [][]byte
	lookBytes    int
	seen, stride int // every stride-th account is kept
	dropped      int // collections
}

// NewWindow returns a window that keeps limit bytes of events, and half as many of earlier accounts.
func NewWindow(limit int) *Window { return &Window{limit: limit, born: map[int]Amount{}, stride: 1} }

func isKind(line []byte, kinds ...string) bool {
	rest := line[min(len(line), sumLength):]
	return slices.ContainsFunc(kinds, func(kind string) bool { return bytes.HasPrefix(rest, []byte(`"`+kind+`":`)) })
}

// Write takes the next bytes of the recording, cut anywhere.
func (w *Window) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for piece := range bytes.Lines(data) {
		if w.partial = append(w.partial, piece...); len(w.partial) > maxLine {
			return 0, fmt.Errorf("the recording is damaged: a line is longer than %d MB", maxLine>>20)
		}
		if !bytes.HasSuffix(piece, []byte("\n")) {
			break
		}
		line := w.partial
		w.partial, w.written = nil, w.written+int64(len(line))
		if w.definitions == nil || isKind(line, "start", "site", "group", "holder") {
			w.definitions = append(w.definitions, line)
		} else {
			w.events, w.eventBytes = append(w.events, line), w.eventBytes+len(line)
		}
		// The last two may be a trace and the end.
		for len(w.events) > 2 && w.eventBytes > w.limit {
			if err := w.dropOldest(); err != nil {
				return 0, fmt.Errorf("the recording is damaged: %w", err)
			}
		}
	}
	return len(data), nil
}

func (w *Window) dropOldest() error {
	line := w.events[0]
	w.events[0], w.events, w.eventBytes = nil, w.events[1:], w.eventBytes-len(line)
	r, err := fold(line, w.born)
	if err != nil {
		return err
	}
	if r.Collection != nil {
		w.dropped++
	} else if t := r.Trace; t != nil {
		r.Look = &Look{Collection: t.Collection, At: t.At, Account: t.Account}
	}
	if r.Look != nil && len(r.Look.Holdings) > 0 {
		w.keep(r.Look)
	}
	return nil
}

// fold parses an event that is left out, and adds its births to a sum.
func fold(line []byte, sums map[int]Amount) (r Record, err error) {
	if text := bytes.TrimRight(line, "\r\n"); len(text) < sumLength || string(text[:sumLength]) != sumOf(text[sumLength:]) {
		return r, errors.New("a checksum is wrong")
	}
	err = json.Unmarshal(line, &r)
	var born Tallies
	switch {
	case r.Collection != nil:
		born = r.Collection.Born
	case r.CycleStep != nil:
		born = r.CycleStep.Born
	case r.Trace != nil:
		born = r.Trace.Born
	}
	for _, t := range born {
		sum := sums[t.Group]
		sum.Add(t.Amount)
		sums[t.Group] = sum
	}
	return r, err
}

func (w *Window) keep(look *Look) {
	if w.seen++; (w.seen-1)%w.stride != 0 {
		return
	}
	line := lineOf(Record{Look: look})
	w.looks, w.lookBytes = append(w.looks, line), w.lookBytes+len(line)
	if w.lookBytes > w.limit/2 && len(w.looks) > 2 {
		all := w.looks
		w.looks, w.lookBytes, w.stride = nil, 0, 2*w.stride
		for i := 0; i < len(all); i += 2 {
			w.looks, w.lookBytes = append(w.looks, all[i]), w.lookBytes+len(all[i])
		}
	}
}

func lineOf(r Record) []byte {
	var w Writer
	w.Add(r)
	return w.pending
}

// An Excerpt is what a window held at one time.
type Excerpt struct {
	Written int64 // the bytes of whole lines that the window had been given
	Dropped int   // the collections that are left out

	definitions, events [][]byte
	born                map[int]Amount
}

// Excerpt returns the window's present content.
func (w *Window) Excerpt() Excerpt {
	w.mu.Lock()
	defer w.mu.Unlock()
	return Excerpt{w.written, w.dropped, w.definitions, slices.Concat(w.looks, w.events), maps.Clone(w.born)}
}

// Read parses an excerpt anew.
func (e Excerpt) Read() (*Recording, error) {
	var parts []io.Reader
	born := maps.Clone(e.born)
	hasCycle := e.Dropped == 0 // a step cannot be read without its cycle
	for _, line := range slices.Concat(e.definitions, e.events) {
		if isKind(line, "collection") && bytes.Contains(line, []byte(`"kind":"`+Cycle+`"`)) {
			hasCycle = true
		}
		if hasCycle || !isKind(line, "cycleStep") {
			parts = append(parts, bytes.NewReader(line))
		} else if _, err := fold(line, born); err != nil {
			return nil, fmt.Errorf("the recording is damaged: %w", err)
		}
	}
	r, err := Read(io.MultiReader(parts...))
	if err != nil || len(born) == 0 {
		return r, err
	}
	earlier := &Trace{Moment: AtCollection, Untraced: true, Spaces: make([]Space, len(r.Start.Spaces))}
	for _, group := range slices.Sorted(maps.Keys(born)) {
		earlier.Born = append(earlier.Born, Tally{group, born[group]})
	}
	c := checker{Recording: r}
	if c.trace(earlier); c.err != nil {
		return nil, fmt.Errorf("the recording is damaged: %w", c.err)
	}
	r.Events = slices.Insert(r.Events, 0, Record{Trace: earlier})
	return r, nil
}

// UpToRequest leaves out the events that a busy program has added since the last trace that was asked for.
func (e Excerpt) UpToRequest() Excerpt {
	for i, line := range slices.Backward(e.events) {
		if isKind(line, "trace") && bytes.Contains(line, []byte(`"running":true`)) {
			e.events = e.events[:i+1]
			break
		}
	}
	return e
}
