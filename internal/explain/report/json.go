package report

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/record/recording"
)

// needs returns the keys that have no value without some fact, each after the key of its object or array.
func needs() map[recording.Fact][]string {
	return map[recording.Fact][]string{
		recording.Allocation: {"all.born", "own.born", "sites.born", "groups.born", "summary.own", "frames.pc"},
		recording.Collections: {
			"run.collector", "run.maxHeap", "summary.elapsed", "summary.paused", "summary.worstPause", "summary.kinds", "summary.peakUsed",
		},
		recording.Clock:   {"summary.elapsed", "collections.at"},
		recording.Pauses:  {"summary.paused", "summary.worstPause", "collections.pause"},
		recording.Objects: {"summary.held"},
		recording.History: {"holders.peak", "holders.history", "snapshots.collection", "snapshots.at", "snapshots.areas"},
		recording.Ending:  {"summary.complete", "summary.status"},
	}
}

// WriteJSON writes a report. It leaves out the figures that the run's files do not have, which would read as zeros.
func WriteJSON(w io.Writer, r *Report) error {
	var unknown []string
	for fact, keys := range needs() {
		if !r.Knows(fact) {
			unknown = append(unknown, keys...)
		}
	}
	if unknown == nil {
		return json.NewEncoder(w).Encode(r)
	}
	whole, err := json.Marshal(r)
	if err != nil {
		return err
	}
	f := filter{Decoder: json.NewDecoder(bytes.NewReader(whole)), unknown: unknown}
	if f.UseNumber(); f.value("") == nil {
		f.err = f.out.WriteByte('\n')
	}
	if f.err == nil {
		_, f.err = f.out.WriteTo(w)
	}
	return f.err
}

// A filter copies JSON in its order, without some keys.
type filter struct {
	*json.Decoder
	unknown []string
	out     bytes.Buffer
	err     error
}

func (f *filter) value(key string) error {
	// A long log is nearly all collections, and tokens are slow.
	if key == "collections" && !slices.ContainsFunc(f.unknown, func(name string) bool { return strings.HasPrefix(name, "collections.") }) {
		var whole json.RawMessage
		f.err = f.Decode(&whole)
		f.out.Write(whole)
		return f.err
	}
	token, err := f.Token()
	if err != nil {
		f.err = err
		return err
	}
	open, nests := token.(json.Delim)
	if !nests {
		text, _ := json.Marshal(token) // it was JSON
		f.out.Write(text)
		return nil
	}
	f.out.WriteString(open.String())
	for empty := f.out.Len(); f.err == nil && f.More(); {
		start, inner := f.out.Len(), key
		if start > empty {
			f.out.WriteByte(',')
		}
		if open == '{' {
			name, _ := f.Token() // a failure here recurs at the value
			inner, _ = name.(string)
			text, _ := json.Marshal(inner)
			f.out.Write(append(text, ':'))
		}
		if f.value(inner) == nil && open == '{' && slices.Contains(f.unknown, key+"."+inner) {
			f.out.Truncate(start)
		}
	}
	if token, err = f.Token(); f.err == nil && err == nil {
		f.out.WriteString(token.(json.Delim).String())
	} else if f.err == nil {
		f.err = err
	}
	return f.err
}
