// Package input turns the files that users bring into recordings, which is all
// that the analysis reads. A file's content tells its kind, and never its name.
// The reader of each kind but Tenure's own is in a folder under this one, and
// says in [recording.Evidence] what its files can tell.
package input

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/input/hprof"
	"github.com/tenure/tenure/internal/record/recording"
)

// Options are the choices that reading leaves open.
type Options struct {
	Own []string // the program's packages, where a file does not say which they are
	// Strings lets a report quote a dump's strings: the names of threads, and a value that has many copies.
	Strings bool
	// Wanted, if set, chooses classes to which a dump must give a path, however few their objects.
	Wanted func(class string) bool
	// Progress is told now and then, of a long step, what it is and how far it has come.
	Progress func(step string, percent int)
}

// A Run is the files that make one report.
type Run []*File

// Runs sorts files into runs, in the order of their first files. A recording is
// a run, and so is a dump. All logs are one run, which includes the dump if there is only one.
func Runs(names []string) (runs []Run) {
	files, dumps := make([]*File, len(names)), 0
	for i, name := range names {
		if files[i] = identify(name); files[i].kind == recording.HeapDump {
			dumps++
		}
	}
	joint := -1
	for _, f := range files {
		if f.empty && slices.ContainsFunc(files, func(log *File) bool { return log.kind == recording.GCLog && setOf(log.Name) == setOf(f.Name) }) {
			f.kind = recording.GCLog // that has just been rotated
		}
		joins := f.kind == recording.GCLog || f.kind == recording.HeapDump && dumps == 1
		if joins && joint >= 0 {
			runs[joint] = append(runs[joint], f)
			continue
		}
		if joins {
			joint = len(runs)
		}
		runs = append(runs, Run{f})
	}
	return runs
}

// Names returns those of the files.
func (r Run) Names() (names []string) {
	for _, f := range r {
		names = append(names, f.Name)
	}
	return names
}

func (r Run) ofKind(kind string) Run {
	return slices.DeleteFunc(slices.Clone(r), func(f *File) bool { return f.kind != kind })
}

// Read reads the files of a run. Its errors name the file.
func (r Run) Read(o Options) (*recording.Recording, error) {
	for _, f := range r {
		if f.progress = o.Progress; f.err != nil {
			return nil, f.err
		}
	}
	logs, dumps := r.ofKind(recording.GCLog), r.ofKind(recording.HeapDump)
	switch {
	case len(logs) == 0 && len(dumps) == 0:
		return readRecording(r[0])
	case len(logs) == 0:
		return readDump(dumps[0], o)
	}
	log, err := readLogs(logs)
	if err != nil || len(dumps) == 0 {
		return log, err
	}
	dump, err := readDump(dumps[0], o)
	if err != nil {
		return nil, err
	}
	return join(log, dump), nil
}

// Read reads files that must make one run.
func Read(names []string, o Options) (*recording.Recording, error) {
	runs := Runs(names)
	if len(runs) > 1 {
		for _, f := range slices.Concat(runs...) {
			if f.err != nil {
				return nil, f.err
			}
		}
		return nil, fmt.Errorf("%s and %s are of different runs: give one recording, or one heap dump, GC logs or both", runs[0][0].Name, runs[1][0].Name)
	}
	return runs[0].Read(o)
}

func readRecording(f *File) (*recording.Recording, error) {
	content, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	r, err := recording.Read(content)
	return r, f.blame(err)
}

func readDump(f *File, o Options) (*recording.Recording, error) {
	if f.pipe != nil {
		return nil, f.blame(errors.New("a heap dump is read twice, so it cannot come from a pipe: save it to a file, gzipped or not"))
	}
	r, err := hprof.Read(f, hprof.Options{Name: filepath.Base(f.Name), Own: o.Own, Strings: o.Strings, Wanted: o.Wanted, Progress: o.Progress})
	return r, f.blame(err)
}

// IsEvidence reports whether a name is that of a recording, a dump or a log. Any text may be
// a log, so for that, and for a file that is missing, it goes by the name.
func IsEvidence(name string) bool {
	if evidenceName.MatchString(name) {
		info, err := os.Stat(name)
		return err == nil && !info.IsDir() || !strings.Contains(name, ".log") // which could be a class
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	f := identify(name)
	return f.err == nil && f.kind != recording.GCLog
}

var evidenceName = regexp.MustCompile(`^[^-].*\.(tenure|hprof|log(\.\d+)?)(\.gz)?$`)
