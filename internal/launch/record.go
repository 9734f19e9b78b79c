package launch

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/outfile"
	"github.com/tenure/tenure/internal/record/recorder"
	"github.com/tenure/tenure/internal/record/recording"
)

// Extras are what tenure explain or a bundle asks of a launch, beyond java's options.
type Extras struct {
	Recording io.Writer        // gets a recording, as the file of -XX:Record does
	Own       []string         // wins over -XX:RecordOwn
	BookFlags bool             // take the options of JDK 8 that java refuses
	Bundle    fs.FS            // the Java home and the program, for an executable of tenure bundle
	Outputs   []outfile.Output // that the caller will write; they must not collide with the launch's files

	Started func(Running)  // is given a recorded VM before it runs
	Brake   recorder.Brake // may hold it at its collections
	// Explain answers GC.explain, after the trace. It is given the file of -XX:Record, if there is one.
	Explain func(file string) (string, error)
}

// recordFlags are the settings of -XX:Record and its kin.
type recordFlags struct {
	file, own                string
	traces                   bool
	standsInFor, javaChooses string // as in a recording.Start
}

// A recordFile never fails, so that another reader of the recording loses nothing.
// It warns of the first error, and drops what follows.
type recordFile struct {
	io.Writer
	failed bool
}

func (f *recordFile) Write(data []byte) (int, error) {
	if !f.failed {
		if _, err := f.Writer.Write(data); err != nil {
			f.failed = true
			warnOfRecording(fmt.Errorf("it stops here: %w", err))
		}
	}
	return len(data), nil
}

func warnOfRecording(err error) { fmt.Fprintf(os.Stderr, "Tenure warning: recording: %v\n", err) }

// newRecorder adds a recorder to the configuration, or returns nil if none is
// wanted. The file, if there is one, must be closed.
func (l *launcher) newRecorder(main vm.Main) (*recorder.Recorder, io.Closer, error) {
	c, s := l.command, l.settings
	if main.Mode == 0 || s.record.file == "" && l.extras.Recording == nil {
		return nil, nil, nil
	}
	var to []io.Writer
	var file io.WriteCloser
	if s.record.file != "" {
		var err error
		if file, err = s.recordOutput().Create(); err != nil {
			return nil, nil, badStart("Cannot write the recording: " + err.Error())
		}
		to = append(to, &recordFile{Writer: file})
	}
	if l.extras.Recording != nil {
		to = append(to, l.extras.Recording)
	}
	o := recorder.Options{
		To: io.MultiWriter(to...), Warn: warnOfRecording, Brake: l.extras.Brake, TalliesOnly: !s.record.traces,
		Start:   recording.Start{Tenure: Version(), JDK: l.jdk.Version, Program: c.main.What, StandsInFor: s.record.standsInFor, JavaChooses: s.record.javaChooses},
		Program: recorder.Program{Packages: l.extras.Own, ClassPath: c.classPath, MainClass: main.What},
	}
	if o.Program.Packages == nil {
		o.Program.Packages = strings.FieldsFunc(s.record.own, func(r rune) bool { return r == ',' })
	}
	if main.Mode == vm.LaunchJar {
		o.Program.MainJar = main.What
	}
	if c.isSource() {
		o.Start.SourceFile, _ = filepath.Abs(c.main.What) // without it, a report only lacks the source
	}
	for _, word := range s.config.Library.Arguments {
		if shapesHeap(word) {
			o.Start.Options = append(o.Start.Options, word)
		}
	}
	if len(o.Program.Packages) > 0 {
		o.Start.Options = append(o.Start.Options, ownOption+strings.Join(o.Program.Packages, ","))
	}
	return recorder.New(o, &s.config), file, nil
}

const ownOption = "-XX:RecordOwn="

// OwnPackages returns the packages that a recording was told are the program, if any.
func OwnPackages(start recording.Start) []string {
	for _, word := range start.Options {
		if list, ok := strings.CutPrefix(word, ownOption); ok {
			return strings.Split(list, ",")
		}
	}
	return nil
}

// shapesHeap accepts the sizes, toggles and numbers among the options, and the
// collector. The others may hold paths, commands or secrets.
func shapesHeap(word string) bool {
	if setting, ok := strings.CutPrefix(word, "-XX:"); ok {
		name, value, hasValue := strings.Cut(setting, "=")
		_, numeric := bytesize.Parse(value)
		return !hasValue || numeric || name == "Collector"
	}
	return strings.HasPrefix(word, "-Xm") || strings.HasPrefix(word, "-Xss")
}
