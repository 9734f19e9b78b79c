package diagnostic

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/monitor/hprof"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/version"
)

// A command is one of jcmd's.
type command struct {
	name, about string
	operand     string // what its first argument is, if it takes one
	second      string // what an optional argument after that one is
	optional    bool   // the operand may be left out
	options     []option
	run         func(request, arguments) error
}

// An option is a switch, unless it has a value.
type option struct{ name, value, about string }

func commands() []command {
	all := option{name: "-all", about: "do not collect first"}
	plain := func(run func(request)) func(request, arguments) error {
		return func(r request, _ arguments) error { run(r); return nil }
	}
	return []command{
		{
			name: "GC.class_histogram", about: "Counts the instances and bytes of each class.",
			options: []option{all, {"-parallel", "n", "accepted; one thread does the counting"}},
			run:     func(r request, a arguments) error { r.printHistogram(!a.on("-all")); return nil },
		},
		{name: "GC.explain", about: "Traces the heap of a recorded VM, and explains the run so far.", run: request.explainCommand},
		{name: "GC.finalizer_info", about: "Counts the objects that are queued for finalization.", run: plain(request.printFinalizerQueue)},
		{
			name: "GC.heap_dump", about: "Writes the heap to a new HPROF file.", operand: "filename", run: request.heapDumpCommand,
			options: []option{
				all, {"-gz", "level", "compress with gzip, from 1 (fastest) to 9"}, {"-overwrite", "", "replace a regular file"},
				{"-parallel", "n", "accepted; one thread does the writing"},
			},
		},
		{name: "GC.heap_info", about: "Shows the size and use of each space.", run: plain(request.printHeap)},
		{name: "GC.run", about: "Collects the whole heap.", run: plain(func(r request) { r.t.Collect(world.CauseDiagnosticCommand) })},
		{name: "JVMTI.agent_load", about: "Starts a Java agent.", operand: "library path", second: "agent option", run: request.loadAgentCommand},
		{name: "ManagementAgent.start_local", about: "Lets this user's JMX clients connect.", run: request.startLocalManagement},
		{
			name: "Thread.dump_to_file", about: "Writes the stacks of all threads, virtual ones too, to a new file.", operand: "filepath",
			options: []option{{"-overwrite", "", "replace the file"}, {"-format", "format", "plain or json"}},
			run:     request.dumpThreadsCommand,
		},
		{
			name: "Thread.print", about: "Shows each thread's stack and locks, and the deadlocks.",
			options: []option{{"-l", "", "also list the locks of java.util.concurrent"}, {"-e", "", "accepted; there is no more to show"}},
			run:     func(r request, a arguments) error { r.printThreads(a.on("-l")); return nil },
		},
		{name: "VM.command_line", about: "Shows how the VM was started.", run: plain(request.printCommandLine)},
		{
			name: "VM.flags", about: "Shows the flags that were given or computed.", options: []option{{"-all", "", "show every flag"}},
			run: func(r request, a arguments) error { r.printFlags(a.on("-all")); return nil },
		},
		{
			name: "VM.set_flag", about: "Changes a manageable flag.", operand: "flag name", second: "value",
			run: func(r request, a arguments) error {
				if err := r.setFlag(a.operand, a.second, vm.ByManagement); err != nil {
					r.line("%v", err) // to HotSpot, the command has not failed
				}
				return nil
			},
		},
		{
			name: "VM.system_properties", about: "Shows the system properties.",
			run: func(r request, _ arguments) error { return r.printProperties("serializePropertiesToByteArray") },
		},
		{
			name: "VM.uptime", about: "Shows how long the VM has run.",
			run: plain(func(r request) { r.line("%.3f s", clock.Since(r.VM.Started).Seconds()) }),
		},
		{
			name: "VM.version", about: "Shows the versions of the VM and of the class library.",
			run: plain(func(r request) { r.line("%s version %s\nJDK %s", vm.Name, version.String(), r.JDK) }),
		},
		{
			name: "help", about: "Lists the commands, or describes one.", operand: "command", optional: true,
			options: []option{{"-all", "", "say what each command does"}},
			run:     func(r request, a arguments) error { r.help(a.operand, a.on("-all")); return nil },
		},
	}
}

func findCommand(name string) *command {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

// runCommands runs one command for each line.
func (r request) runCommands(text string) error {
	for line := range strings.Lines(text) {
		c, a, err := parse(line)
		if err == nil && c != nil {
			err = c.run(r, a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r request) heapDumpCommand(a arguments) (err error) {
	dump := hprof.Request{Path: a.operand, Live: !a.on("-all"), Overwrite: a.on("-overwrite")}
	if level, given := a.options["-gz"]; given {
		if dump.GzipLevel, err = gzipLevel(level); err != nil {
			return err
		}
	}
	dump.Report(r.t, r.out)
	return nil
}

func (r request) printCommandLine() {
	cfg := r.VM.Library()
	property := func(key string) string { value, _ := cfg.Property(key); return value }
	r.line("VM Arguments:")
	if len(cfg.Arguments) > 0 {
		r.line("jvm_args: %s ", strings.Join(cfg.Arguments, " "))
	}
	r.line("java_command: %s\njava_class_path (initial): %s\nLauncher Type: %s",
		property("sun.java.command"), property("java.class.path"), property("sun.java.launcher"))
}

func (r request) printFlags(all bool) {
	if all {
		r.PrintFlags(r.out)
		return
	}
	for _, f := range r.VM.Flags() {
		if f.Origin != vm.ByDefault {
			r.out.WriteString(asOption(f) + " ")
		}
	}
	r.line("")
}

func (r request) help(name string, all bool) {
	if name == "" {
		r.line("The following commands are available:")
		for _, c := range commands() {
			if r.line("%s", c.name); all {
				r.line("\t%s\n", c.about)
			}
		}
		r.line("\nTo learn more about one, use 'help <command>'.")
		return
	}
	c := findCommand(name)
	if c == nil {
		r.line("Help unavailable : '%s' : No such command", name)
		return
	}
	syntax := c.name
	if c.options != nil {
		syntax += " [options]"
	}
	if c.optional {
		syntax += " [<" + c.operand + ">]"
	} else if c.operand != "" {
		syntax += " <" + c.operand + ">"
	}
	if c.second != "" {
		syntax += " [<" + c.second + ">]"
	}
	r.line("%s\n%s\n\nSyntax : %s", c.name, c.about, syntax)
	for _, o := range c.options {
		if o.value != "" {
			o.name += "=<" + o.value + ">"
		}
		r.line("\t%s : %s", o.name, o.about)
	}
}
