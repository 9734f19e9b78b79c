package launch

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/monitor/gclog"
	"github.com/tenure/tenure/internal/outfile"
)

// recordOutput returns the file of -XX:Record. It has no name if none is wanted.
func (s *settings) recordOutput() outfile.Output {
	return outfile.Output{Option: "-XX:Record", Name: withPID(s.record.file), Kind: outfile.Kind{
		Name: "a recording",
		Recognises: func(r io.Reader) bool {
			return bytes.HasPrefix(outfile.Head(r), []byte(`{"format":"tenure-recording",`))
		},
	}}
}

func withPID(name string) string { return strings.ReplaceAll(name, "%p", strconv.Itoa(os.Getpid())) }

// checkOutputs refuses a recording or a report that would replace another file of the launch.
func (l *launcher) checkOutputs() error {
	if l.settings.record.file == "" && l.extras.Outputs == nil {
		return nil
	}
	uses := usedFiles(l.command, l.settings)
	if record := l.settings.recordOutput(); record.Name != "" {
		if err := outfile.Check([]outfile.Output{record}, uses); err != nil {
			return badStart("Cannot write the recording: " + err.Error())
		}
		uses = append(uses, record.Use())
	}
	if err := outfile.Check(l.extras.Outputs, uses); err != nil {
		return refuse("%v", err)
	}
	return nil
}

// emptyOldRecording runs when a launch fails before it records: an earlier recording would pass for its own.
func (l *launcher) emptyOldRecording() {
	s := l.settings
	if s == nil { // the options were refused, so they are only searched
		s = newSettings()
		variable := func(name string) []string { words, _ := splitVariable(os.Getenv(name)); return words }
		for _, word := range slices.Concat(variable("JAVA_TOOL_OPTIONS"), l.command.options, variable("_JAVA_OPTIONS")) {
			if name, ok := strings.CutPrefix(word, "-XX:Record="); ok {
				s.record.file = name
			}
		}
	}
	record := s.recordOutput()
	if info, err := os.Stat(record.Name); err != nil || !info.Mode().IsRegular() || outfile.Check([]outfile.Output{record}, usedFiles(l.command, s)) != nil {
		return
	}
	if f, err := record.Create(); err == nil {
		_ = f.Close() // nothing was written
	}
}

// usedFiles lists what a launch reads, and what it writes by java's own rules.
func usedFiles(c *command, s *settings) (uses []outfile.Use) {
	add := func(role string, names ...string) {
		for _, name := range names {
			if name != "" {
				uses = append(uses, outfile.Use{Role: role, Name: name})
			}
		}
	}
	if c.isSource() || c.main.Mode == vm.LaunchJar {
		add("the program", c.main.What)
	}
	for _, jar := range s.agents {
		add("an agent", jar.Path)
	}
	add("an argument file", c.argFiles...)
	add("on the class path", filepath.SplitList(c.classPath)...)
	for _, word := range slices.Concat(c.options, s.config.Library.Arguments) {
		switch name, value, _ := strings.Cut(word, "="); name {
		case "--module-path", "--upgrade-module-path":
			add("on the module path", filepath.SplitList(value)...)
		case "--patch-module":
			_, path, _ := strings.Cut(value, "=")
			add("a module's patch", filepath.SplitList(path)...)
		case "-Djava.class.path":
			add("on the class path", filepath.SplitList(value)...)
		case "-XX:VMOptionsFile", "-XX:Flags":
			add("a file of options", value)
		case "-XX:HeapDumpPath":
			add("the place of the heap dump", withPID(value))
		}
		if path, ok := strings.CutPrefix(word, "-Xbootclasspath/a:"); ok {
			add("on the boot class path", filepath.SplitList(path)...)
		}
		add("a log", withPID(gclog.FileOf(word)))
	}
	add("a log", withPID(s.gcLogFile))
	return uses
}
