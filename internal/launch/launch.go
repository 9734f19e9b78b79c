// Package launch does what the java command does before and after the program.
//
// It works in java's two stages. The launcher's (command.go) expands argument
// files and wildcards and finds the program. The VM's (options.go, flags.go)
// turns the remaining options into a configuration. Both only read; files are
// written once the whole command line is known to be sound.
//
// A command line that java refuses is refused with the same first line, on the
// same stream. An option that Tenure cannot honour always gets a warning.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/monitor/gclog"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/record/recorder"
)

// faultStatus is the exit status after a fault in Tenure itself: EX_SOFTWARE of sysexits.h.
const faultStatus = 70

const pathSeparator = string(os.PathListSeparator)

// Run does what java would do with args in this process, and returns the exit status.
func Run(args []string) int { return RunWith(args, Extras{}) }

// RunWith is [Run] with more than java's options.
func RunWith(args []string, extras Extras) int {
	l := launcher{start: clock.Now(), extras: extras}
	paceGoCollector()
	status, err := l.run(args)
	if !l.records && l.command != nil && (err != nil || status != 0) {
		l.emptyOldRecording()
	}
	if err == nil {
		return status
	}
	if r, ok := errors.AsType[*refusal](err); ok {
		fmt.Fprint(os.Stdout, r.stdout)
		fmt.Fprint(os.Stderr, r.stderr)
		return 1
	}
	l.reportFault(os.Stderr, err)
	return faultStatus
}

// CheckOptions returns the error with which a launch would refuse the words that come before the program.
func CheckOptions(options []string) error {
	env := environment{func(string) (string, bool) { return "", false }, io.Discard}
	c, err := parseCommand(append(slices.Clip(options), "Main"), env)
	if err == nil {
		_, err = parseOptions(c.options, env)
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return errors.New(strings.TrimPrefix(reason, "Error: "))
	}
	return nil
}

// A launcher holds what is known so far of one launch.
type launcher struct {
	start    time.Time
	extras   Extras
	command  *command
	settings *settings
	jdk      jdk.JDK
	records  bool     // the file of -XX:Record has been begun
	running  *Running // nil unless the VM is recorded
}

func (l *launcher) run(args []string) (status int, err error) {
	env := environment{os.LookupEnv, os.Stderr}
	if l.command, err = parseCommand(args, env); err != nil {
		return 0, err
	}
	if l.extras.BookFlags {
		var notices []string
		l.command.options, notices = modernize(l.command.options)
		for _, notice := range notices {
			fmt.Fprintln(os.Stderr, notice)
		}
	}
	if l.settings, err = parseOptions(l.command.options, env); err != nil {
		return 0, err
	}
	c, s := l.command, l.settings
	if s.printOptions {
		for _, setting := range s.echoed {
			fmt.Printf("VM option '%s'\n", setting)
		}
	}
	switch {
	case s.printDefaults:
		newSettings().printFinalFlags(os.Stdout)
		return 0, nil
	case c.help != "":
		fmt.Fprint(streamFor(c.help), Usage)
		return 0, nil
	case slices.Contains(s.logs, "-Xlog:help"):
		_, _ = io.WriteString(os.Stdout, gclog.Help)
		return 0, nil
	case c.query != "":
		c.main = vm.Main{}
	case l.extras.Bundle != nil: // its jar was checked when it was made
	case c.version == "" || c.main.Mode != 0:
		if err := c.checkProgram(); err != nil {
			return 0, err
		}
	}
	if err := cmp.Or(jvm.Supported(), l.findJDK()); err != nil {
		return 0, refuse("%v", err)
	}
	s.config.JavaHome, s.config.Streams = l.jdk.Home, vm.Streams{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	l.chooseClassPath()
	if err := l.checkOutputs(); err != nil {
		return 0, err
	}
	if c.isSource() {
		return l.runSource()
	}
	return l.runVM(c.main)
}

func (l *launcher) findJDK() (err error) {
	if l.extras.Bundle == nil {
		l.jdk, err = jdk.Find()
		return err
	}
	l.settings.config.Mount = &files.Mount{FS: l.extras.Bundle}
	l.settings.config.Library.PreferUTF8 = true // its jars' names are, in whatever locale it is run
	if l.jdk, err = jdk.OpenMounted(l.extras.Bundle, "."); err != nil {
		return fmt.Errorf("the bundle in this program %w", err)
	}
	return nil
}

func (l *launcher) chooseClassPath() {
	switch c, property := l.command, l.settings.classPath; {
	case c.main.Mode == vm.LaunchJar:
		c.classPath = c.main.What
	case c.hasClassPath:
	case property != nil:
		c.classPath = *property
	case c.main.Mode == vm.LaunchClass:
		c.classPath = "."
	}
}

func (l *launcher) runVM(main vm.Main) (status int, err error) {
	c, s := l.command, l.settings
	log := gclog.New(l.start, os.Stdout, os.Stderr)
	defer log.Close()
	if err := s.configureLog(log); err != nil {
		return 0, err
	}
	s.config.Heap.Listeners, s.config.Hooks.Log = append(s.config.Heap.Listeners, log), log
	if log.LogsSafepoints() {
		s.config.Heap.Pauses = log
	}
	if log.LogsExceptions() {
		s.config.Hooks.Exceptions = log
	}
	s.define("java.class.path", c.classPath)
	s.define("sun.java.command", strings.Join(append([]string{main.What}, main.Args...), " "))
	s.define("sun.java.launcher", "SUN_STANDARD")
	if main.Mode == vm.LaunchModule {
		name, _, _ := strings.Cut(main.What, "/")
		s.define("jdk.module.main", name)
	}
	if c.query == validateModules {
		s.define("jdk.module.validation", "true")
	}
	watcher, file, err := l.newRecorder(main)
	if err != nil {
		return 0, err
	}
	if file != nil {
		l.records = true
		defer file.Close()
	}
	s.config.Hooks.Code.KeepsLocals = recorder.KeepsLocals
	s.config.NativeCode = nativeCode()
	s.offerFlags()
	counters := s.newCounters()
	machine, err := jvm.New(s.config, s.jit)
	if err != nil {
		return 0, startFailure(err)
	}
	if err := s.manage(machine); err != nil {
		return 0, err
	}
	if watcher != nil {
		watcher.Attach(machine)
		defer l.serveReaders(Running{machine, watcher})()
	}
	for _, warning := range s.warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
	if s.printGivenFlags {
		s.printCommandLineFlags(os.Stdout)
	}
	if s.printRanges {
		s.printFlagRanges(os.Stdout)
	}
	if s.printFlags {
		s.printFinalFlags(os.Stdout)
	}
	defer l.serveTools(machine, counters)()
	if status, err = machine.Run(func(t *vm.Thread) error { return l.drive(t, main) }); err != nil {
		return 0, startFailure(err)
	}
	return status, nil
}

func startFailure(err error) error {
	if _, ok := errors.AsType[*vm.Fault](err); ok {
		return err
	}
	return badStart(err.Error())
}

func (l *launcher) reportFault(w io.Writer, fault error) {
	fmt.Fprint(w, "Tenure has stopped with a fatal error.")
	if !l.settings.config.OutOfMemory.Crash {
		fmt.Fprint(w, " This is a fault in Tenure, not in the program.")
	}
	fmt.Fprintf(w, "\n\nversion: %s\nJDK:     %s in %s\noptions: %s\n\n%v\n",
		Version(), l.jdk.Version, l.jdk.Home, strings.Join(l.settings.config.Library.Arguments, " "), fault)
}

// configureLog applies the -Xlog options in order, and then the older ones that stand for some.
func (s *settings) configureLog(log *gclog.Log) error {
	configure := func(option, given string) error {
		if !log.Configure(option) {
			return badOption("Invalid -Xlog option '%s', see error log for details.", given)
		}
		return nil
	}
	for _, option := range s.logs {
		if file, old := strings.CutPrefix(option, "-Xloggc:"); old {
			log.Deprecated("-Xloggc", "-Xlog:gc:"+file)
		} else if err := configure(option, option); err != nil {
			return err
		}
	}
	implied := "-Xlog:gc"
	if s.printGC {
		log.Deprecated("-XX:+PrintGC", implied)
	}
	if s.printGCDetails {
		implied += "*"
		log.Deprecated("-XX:+PrintGCDetails", implied)
	}
	switch {
	case s.gcLogFile != "":
		return configure(implied+`:file="`+s.gcLogFile+`"`, "-Xloggc:"+s.gcLogFile)
	case s.printGC || s.printGCDetails:
		return configure(implied, implied)
	}
	return nil
}

// An environment gives the variables that hold options.
type environment struct {
	lookup  func(name string) (string, bool)
	notices io.Writer
}

// options returns the words in a variable, and says that it was used.
func (e environment) options(name, prefix string) (words []string, ok bool) {
	value, set := e.lookup(name)
	if set {
		fmt.Fprintf(e.notices, "%sPicked up %s: %s\n", prefix, name, value)
	}
	return splitVariable(value)
}
