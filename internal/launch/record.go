package launch

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recorder"
	"github.com/tenure/tenure/internal/record/recording"
)

// Extras are what tenure explain asks of a launch, beyond java's options.
type Extras struct {
	Recording io.Writer // gets a recording, as the file of -XX:Record does
	Own       []string  // wins over -XX:RecordOwn
	BookFlags bool      // take the options of JDK 8 that java refuses
}

// recordFlags are the settings of -XX:Record and its kin.
type recordFlags struct {
	file, own string
	traces    bool
}

// A recordFile never fails, so that another reader of the recording loses nothing.
// It warns of the first error, and drops what follows.
type recordFile struct {
	*os.File
	failed bool
}

func (f *recordFile) Write(data []byte) (int, error) {
	if !f.failed {
		if _, err := f.File.Write(data); err != nil {
			f.failed = true
			warnOfRecording(fmt.Errorf("it stops here: %w", err))
		}
	}
	return len(data), nil
}

func warnOfRecording(err error) { fmt.Fprintf(os.Stderr, "Tenure warning: recording: %v\n", err) }

// newRecorder adds a recorder to the configuration, or returns nil if none is
// wanted. The file, if there is one, must be closed.
func (l *launcher) newRecorder(main vm.Main) (*recorder.Recorder, *os.File, error) {
	c, s := l.command, l.settings
	if main.Mode == 0 || s.record.file == "" && l.extras.Recording == nil {
		return nil, nil, nil
	}
	var to []io.Writer
	var file *os.File
	if s.record.file != "" {
		var err error
		if file, err = os.Create(strings.ReplaceAll(s.record.file, "%p", strconv.Itoa(os.Getpid()))); err != nil {
			return nil, nil, badStart("Cannot write the recording: " + err.Error())
		}
		to = append(to, &recordFile{File: file})
	}
	if l.extras.Recording != nil {
		to = append(to, l.extras.Recording)
	}
	o := recorder.Options{
		To: io.MultiWriter(to...), Warn: warnOfRecording, TalliesOnly: !s.record.traces,
		Start:   recording.Start{Tenure: Version(), JDK: l.jdk.Version, Program: c.main.What},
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
	return recorder.New(o, &s.config), file, nil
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
