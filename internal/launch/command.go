package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// A command is what java's launcher makes of its arguments: the program, and
// the options to hand to the VM, each in one word.
type command struct {
	main         vm.Main // no Mode if there is no program
	options      []string
	classPath    string
	hasClassPath bool
	argFiles     []string

	release, encoding string // --source and --encoding
	version, help     string // the option that asked for them
	showSettings      string // likewise
	query, described  string // a question in place of a run; the module that it names
	dryRun            bool
	doubtfulJar       bool // the class library is to judge it
}

// The questions about modules.
const (
	listModules     = "--list-modules"
	describeModule  = "--describe-module"
	validateModules = "--validate-modules"
)

// A valueOption takes the next word. Its last name, if long, also takes =value.
type valueOption struct {
	names []string
	needs string
	apply func(c *command, value string) // if nil, the VM gets name=value
}

var valueOptions = []valueOption{
	{[]string{"-cp", "-classpath", "--class-path"}, "class path specification", (*command).setClassPath},
	{[]string{"-jar"}, "jar file specification", func(c *command, v string) { c.main = vm.Main{Mode: vm.LaunchJar, What: v} }},
	{[]string{"-m", "--module"}, "module name", func(c *command, v string) { c.main = vm.Main{Mode: vm.LaunchModule, What: v} }},
	{[]string{"-d", describeModule}, "module name", func(c *command, v string) { c.query, c.described = describeModule, v }},
	{[]string{"--source"}, "source version", func(c *command, v string) { c.release = v }},
	{[]string{"-encoding", "--encoding"}, "the name of an encoding", func(c *command, v string) { c.encoding = v }},
	{[]string{"-p", "--module-path"}, "module path specification", nil},
	{[]string{"--upgrade-module-path"}, "upgrade module path specification", nil},
	{[]string{"--add-modules"}, "modules to be specified", nil},
	{[]string{"--limit-modules"}, "modules to be specified", nil},
	{[]string{"--add-exports"}, "modules to be specified", nil},
	{[]string{"--add-opens"}, "modules to be specified", nil},
	{[]string{"--add-reads"}, "modules to be specified", nil},
	{[]string{"--patch-module"}, "modules to be specified", nil},
	{[]string{"--enable-native-access"}, "modules to be specified", nil},
}

// parseCommand reads CLASSPATH, JDK_JAVA_OPTIONS and the arguments, in that order.
// With an error in the arguments, it returns what came before that.
func parseCommand(args []string, env environment) (*command, error) {
	c := &command{}
	if path, ok := env.lookup("CLASSPATH"); ok {
		c.setClassPath(path)
	}
	const variable = "JDK_JAVA_OPTIONS"
	extra, ok := env.options(variable, "NOTE: ")
	if !ok {
		return nil, refuse("Unmatched quote in environment variable %s", variable)
	}
	w := &words{rest: extra}
	last, err := c.read(w)
	switch {
	case err != nil:
		return nil, err
	case c.main.Mode == vm.LaunchClass:
		return nil, refuse("Cannot specify main class in environment variable %s", variable)
	case last != "":
		return nil, refuse("Option %s is not allowed in environment variable %s", last, variable)
	case c.dryRun:
		return nil, refuse("Option --dry-run is not allowed in environment variable %s", variable)
	}
	w.rest = args
	if _, err := c.read(w); err != nil {
		return c, err
	}
	c.main.Args, c.argFiles = w.remainder(), w.files
	return c, nil
}

// read takes options until one ends the command line, and returns that one.
func (c *command) read(w *words) (last string, err error) {
	for {
		word, ok, err := w.next()
		if !ok {
			return "", err
		}
		switch name, _, _ := strings.Cut(word, "="); name {
		case "-h", "-?", "-help", "--help", "-X", "--help-extra":
			c.help = word
			return word, nil
		case "-version", "--version", "-fullversion", "--full-version":
			c.version = word
			return word, nil
		case "-showversion", "--show-version":
			c.version = word
		case "--disable-@files":
			w.literal = true
		case "--dry-run":
			c.dryRun = true
		case listModules, validateModules:
			c.query = name
		default:
			if name, _, _ := strings.Cut(word, ":"); name == "-XshowSettings" {
				c.showSettings = word
				continue
			}
			if err := c.take(word, w); err != nil || c.main.Mode != 0 {
				return word, err
			}
		}
	}
}

func (c *command) take(word string, w *words) (err error) {
	if !strings.HasPrefix(word, "-") {
		c.main = vm.Main{Mode: vm.LaunchClass, What: word}
		return nil
	}
	name, value, ok := word, "", false
	if strings.HasPrefix(word, "--") {
		name, value, ok = strings.Cut(word, "=")
	}
	i := slices.IndexFunc(valueOptions, func(o valueOption) bool { return slices.Contains(o.names, name) })
	if i < 0 {
		c.options = append(c.options, word)
		return nil
	}
	option := valueOptions[i]
	if !ok {
		if value, ok, err = w.next(); err != nil {
			return err
		}
		if !ok || strings.HasPrefix(value, "-") {
			return refuse("%s requires %s", name, option.needs)
		}
	}
	if option.apply == nil {
		c.options = append(c.options, option.names[len(option.names)-1]+"="+value)
	} else {
		option.apply(c, value)
	}
	return nil
}

// setClassPath replaces each entry dir/* by the jars in dir, if there are any.
func (c *command) setClassPath(path string) {
	var entries []string
	for entry := range strings.SplitSeq(path, pathSeparator) {
		if jars := wildcardJars(entry); jars != nil {
			entries = append(entries, jars...)
		} else {
			entries = append(entries, entry)
		}
	}
	c.classPath, c.hasClassPath = strings.Join(entries, pathSeparator), true
}

func wildcardJars(entry string) (jars []string) {
	dir, last := filepath.Split(entry)
	if last != "*" || exists(entry) {
		return nil
	}
	files, _ := os.ReadDir(dir + ".") // a missing folder adds nothing
	for _, f := range files {
		if name := f.Name(); (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, pathSeparator) {
			jars = append(jars, dir+name)
		}
	}
	return jars
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isSource reports whether the program is a source file.
func (c *command) isSource() bool {
	return c.main.Mode == vm.LaunchClass && (c.release != "" || strings.EqualFold(filepath.Ext(c.main.What), ".java") && exists(c.main.What))
}

// checkProgram refuses a program that the VM need not be started for.
func (c *command) checkProgram() error {
	switch {
	case c.main.Mode == 0:
		return &refusal{stderr: Usage}
	case !c.isSource() && c.release != "":
		return refuse("--source is for a source file, not for -jar or --module")
	case !c.isSource() && c.encoding != "":
		return refuse("--encoding is for a source file, and there is no source file %s", c.main.What)
	case c.main.Mode != vm.LaunchJar:
		return nil
	}
	return c.glanceAtJar()
}
