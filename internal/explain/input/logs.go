package input

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"github.com/tenure/tenure/internal/explain/input/gclog"
	"github.com/tenure/tenure/internal/record/recording"
)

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
