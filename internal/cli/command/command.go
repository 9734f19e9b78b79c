// Package command holds the commands that explain a run: explain, report, why, diff, compare, tune and tour.
// docs/explain.md describes them.
//
// Each checks its options before it runs or reads anything, and leaves the exit
// status where it was told to.
package command

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/launch"
)

// All returns the commands.
func All(status *int) []*cobra.Command {
	commands := []*cobra.Command{explainCommand(status), reportCommand(status), whyCommand(), diffCommand(status), compareCommand(status), tuneCommand(status), tourCommand(status)}
	for _, c := range commands {
		c.DisableFlagsInUseLine = true
		c.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return err })
	}
	return commands
}

func explainCommand(status *int) *cobra.Command {
	var o reportOptions
	c := &cobra.Command{
		Use:                "explain [REPORT-OPTIONS] JAVA-ARGS...",
		Short:              "Run a program as run does, then say what the collector did and why",
		Example:            "  tenure explain -Xmx20m -Xmn10m Demo.java\n  tenure explain --fail-on growing -jar app.jar",
		DisableFlagParsing: true,
		RunE: withJavaArgs(func(java []string) error {
			if err := o.check(nil, 1); err != nil {
				return err
			}
			var err error
			*status, err = o.explain(java)
			if passed := o.gate.close(); !passed && *status == 0 {
				*status = 1
			}
			return err
		}),
	}
	o.define(c.Flags())
	c.Flags().BoolVar(&o.hold, "hold", false, "as --live, and hold the program at each collection from the first")
	return c
}

// withJavaArgs runs a command whose own options are followed by java's arguments.
func withJavaArgs(run func(java []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		own, java := splitArgs(c.Flags(), args)
		if err := c.Flags().Parse(own); err != nil {
			return err
		}
		if help, _ := c.Flags().GetBool("help"); help || len(args) == 0 {
			return c.Help()
		}
		if name := misplaced(c.Flags(), java); name != "" {
			return fmt.Errorf("%s is an option of tenure %s, and must come before java's options", name, c.Name())
		}
		return run(java)
	}
}

// misplaced returns a command's own option that java would refuse, and not pass on to the program.
func misplaced(flags *pflag.FlagSet, java []string) string {
	for i, word := range java {
		name, _, _ := strings.Cut(word, "=")
		if bare, long := strings.CutPrefix(name, "--"); long && flags.Lookup(bare) != nil {
			if err := launch.CheckOptions(java[:i+1]); err != nil && strings.HasSuffix(err.Error(), "option: "+word) {
				return name
			}
		}
	}
	return ""
}

// splitArgs divides arguments at the first that is not one of a command's own options.
func splitArgs(flags *pflag.FlagSet, args []string) (own, java []string) {
	n := 0
	for n < len(args) {
		name, _, hasValue := strings.Cut(args[n], "=")
		f := flags.Lookup(strings.TrimPrefix(name, "--"))
		if name == "-h" {
			f = flags.Lookup("help")
		} else if !strings.HasPrefix(name, "--") {
			break
		}
		if f == nil {
			break
		}
		if n++; !hasValue && f.NoOptDefVal == "" {
			n = min(n+1, len(args))
		}
	}
	return args[:n], args[n:]
}

func (o *reportOptions) explain(args []string) (status int, err error) {
	status, r, err := o.runRecorded(args)
	if err != nil {
		return status, err
	}
	neverStarted := o.Language.Text("the program did not start")
	if r == nil { // nothing ran, and the launcher has said why
		o.gate.cannotCheck(neverStarted)
		return status, nil
	}
	if status != 0 && !r.ReachedProgram() { // nor did it get as far as the program
		o.gate.cannotCheck(neverStarted)
		return status, nil
	}
	fmt.Fprintln(os.Stderr)
	return status, o.deliver(r, os.Stderr, shellWords(args), 0)
}

// shellWords returns arguments as they could be typed again, or "" if that is too
// long to help or may hold a secret.
func shellWords(args []string) string {
	args = slices.DeleteFunc(slices.Clone(args), func(word string) bool { return strings.HasPrefix(word, "-XX:Record=") })
	line := strings.Join(args, " ")
	if len(line) > 120 || strings.ContainsAny(strings.Join(args, ""), " \t\n'\"\\$&|;<>()*?`#") || strings.Contains(" "+line, " -D") {
		return ""
	}
	return line
}

func reportCommand(status *int) *cobra.Command {
	var o reportOptions
	var quote bool
	c := &cobra.Command{
		Use:     "report [REPORT-OPTIONS] FILE...",
		Short:   "Explain runs that were recorded with -XX:Record=FILE, or HotSpot's heap dumps and GC logs",
		Example: "  tenure report --max-live 50m target/*.tenure\n  tenure report java_pid4711.hprof --html dump.html\n  tenure report gc.log*",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, names []string) error {
			runs := input.Runs(names)
			if err := o.check(names, len(runs)); err != nil {
				return err
			}
			if o.live {
				return o.follow(names)
			}
			var failures error
			for i, run := range runs {
				part := 0
				if len(runs) > 1 {
					part = i + 1
					fmt.Printf("%s==> %s <==\n", strings.Repeat("\n", min(i, 1)), text.Escape(strings.Join(run.Names(), " ")))
				}
				r, err := withProgress(o.Language, input.Options{Own: o.Own, Strings: quote}, run.Read)
				if err == nil {
					r = freshen(r, run)
					err = errors.Join(o.deliverEarlier(r, part), o.deliver(r, os.Stdout, "", part))
				}
				failures = errors.Join(failures, err)
			}
			if !o.gate.close() {
				*status = 1
			}
			return failures
		},
	}
	o.define(c.Flags())
	defineStrings(c.Flags(), &quote)
	return c
}

func defineStrings(flags *pflag.FlagSet, quote *bool) {
	flags.BoolVar(quote, "strings", false, "quote a heap dump's strings, which may be secret: the names of threads, and a value that has many copies")
}

func whyCommand() *cobra.Command {
	var all bool
	var at uint
	var language language
	var o input.Options
	c := &cobra.Command{
		Use:     "why FILE... TARGET [--at N]",
		Short:   "Tell what a field holds, or what became of the objects of one line or class",
		Example: "  tenure why run.tenure Shop.sessions\n  tenure why run.tenure Demo.java:12\n  tenure why run.tenure HashMap.Node --at 3\n  tenure why heap.hprof Session\n  tenure why gc.log 'GC(12)'",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			names, target := args[:len(args)-1], args[len(args)-1]
			o.Wanted = func(class string) bool { return analysis.NamesClass(target, class) }
			r, err := read(language.chosen(), names, o)
			if err != nil {
				return err
			}
			collection := analysis.AtEnd
			if c.Flags().Changed("at") {
				collection = int(min(at, 1<<31))
			}
			notes, err := analysis.Why(r, target, collection, analysis.Options{All: all, Own: o.Own, Language: language.chosen()})
			if err != nil {
				return errors.New(text.Escape(err.Error()))
			}
			layout := text.For(os.Stdout)
			layout.Printer, layout.All = language.chosen(), all
			return text.WriteNotes(os.Stdout, notes, layout)
		},
	}
	c.Flags().UintVar(&at, "at", 0, "show the paths of the traced collection nearest GC(`N`), not those at the end")
	defineStrings(c.Flags(), &o.Strings)
	language.define(c.Flags())
	c.Flags().StringSliceVar(&o.Own, "own", nil, "the `PACKAGES` that are the program, as for report")
	c.Flags().BoolVar(&all, "all", false, "leave nothing out")
	return c
}
