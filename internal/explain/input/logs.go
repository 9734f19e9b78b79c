package input

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"

	"github.com/tenure/tenure/internal/explain/input/gclog"
	"github.com/tenure/tenure/internal/record/recording"
)

var rotation = regexp.MustCompile(`(\.\d+)?(\.current)?(\.gz)?$`)

// setOf returns the name that the files of a rotated set share.
func setOf(name string) string { return rotation.ReplaceAllString(filepath.Clean(name), "") }

// Rotated returns the files that were rotated out of a log, and lie beside it.
func Rotated(name string) (names []string) {
	entries, _ := os.ReadDir(filepath.Dir(name)) // then there are none to read
	for _, entry := range entries {
		other := filepath.Join(filepath.Dir(name), entry.Name())
		if setOf(other) == filepath.Clean(name) && strings.TrimSuffix(other, ".gz") != filepath.Clean(name) && !entry.IsDir() {
			names = append(names, other)
		}
	}
	return names
}

func readLogs(logs Run) (*recording.Recording, error) {
	files := make([]gclog.File, len(logs))
	for i, f := range logs {
		content, err := f.Open()
		if err != nil {
			return nil, err
		}
		defer content.Close()
		files[i] = gclog.File{Name: f.Name, Content: content}
		if info, err := os.Stat(f.Name); err == nil {
			files[i].Modified = info.ModTime()
		}
	}
	return gclog.Read(files)
}

// join gives a dump the collections of a log's last run. Nothing in either file proves that they are of one process.
func join(log, dump *recording.Recording) *recording.Recording {
	e, d := log.Start.Evidence, dump.Start.Evidence
	e.Files, e.Has, e.Shows, e.Remarks = append(e.Files, d.Files...), append(e.Has, d.Has...), append(e.Shows, d.Shows...), append(e.Remarks, d.Remarks...)
	if e.Damage = cmp.Or(e.Damage, d.Damage); len(log.Log.Earlier) > 0 {
		e.Remarks = append(e.Remarks, "The heap dump is taken to be of this run, the last.")
	}
	if alive, most := aliveIn(dump), peakOf(log); most > 0 && alive > most+most/50+1<<20 { // a log rounds, and a dump's sizes are worked out
		e.Remarks = append(e.Remarks, fmt.Sprintf("The dump has %s alive, and the log's heap never held over %s: the dump is of another run, or from after the log's end.",
			report.Size(alive), report.Size(most)))
		e.Shows = slices.DeleteFunc(e.Shows, func(word string) bool { return word == report.Growing })
		e.Hints[report.Growing] = "the dump has more alive than the log's heap ever held, so the log is not of the time that led to it"
	}
	e.Unmatched = d.Unmatched
	maps.Copy(d.Hints, e.Hints)
	e.Hints = d.Hints
	start := log.Start
	start.Program, start.JDK = dump.Start.Program, cmp.Or(dump.Start.JDK, start.JDK)
	for _, event := range dump.Events {
		if t := event.Trace; t != nil {
			t.Spaces = make([]recording.Space, len(start.Spaces))
		}
	}
	dump.Start, dump.Log, dump.Events = start, log.Log, slices.Concat(log.Events, dump.Events)
	return dump
}

func aliveIn(dump *recording.Recording) (bytes uint64) {
	for _, event := range dump.Events {
		if event.Trace != nil {
			for _, tally := range event.Trace.Live {
				bytes += tally.Bytes
			}
		}
	}
	return bytes
}

// peakOf returns the most that a log's heap held, garbage included.
func peakOf(log *recording.Recording) (most uint64) {
	for _, event := range log.Events {
		var used uint64
		for _, space := range event.Collection.Before {
			used += space.Used
		}
		most = max(most, used)
	}
	return most
}
