// Tenure is a Java virtual machine with its own garbage-collected heap.
// docs/command-line.md describes the command.
package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/cli/command"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/process"
	"github.com/tenure/tenure/internal/platform/signals"
)

const example = "tenure run -Xmx20m -Xlog:gc Demo.java"

// The process's first thread cannot end, so C's thread-locals would outlive a Java thread that got it.
func init() { runtime.LockOSThread() }

func main() {
	launch.FitProcess()
	signals.Adopt()
	// A Java thread that blocks in a system call holds a thread of the system's,
	// and Go ends the process at 10,000 of them.
	debug.SetMaxThreads(math.MaxInt32)
	runOwnBundle()
	if jdk.OwnHome() != "" {
		os.Exit(command.Run(os.Args[1:]))
	}

	status := 0
	root := &cobra.Command{
		Use:           "tenure",
		Short:         "Tenure runs Java programs on its own garbage-collected heap.",
		Example:       "  " + example,
		Version:       launch.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	run := &cobra.Command{
		Use:                "run",
		Short:              "Run a class, a jar or a source file, with java's options",
		DisableFlagParsing: true,
		Run:                func(_ *cobra.Command, args []string) { status = command.Run(args) },
	}
	run.SetHelpFunc(func(*cobra.Command, []string) { fmt.Print(launch.Usage) })
	root.AddCommand(bundleCommand(), linkCommand(&status), run)
	root.AddCommand(command.All(&status)...)
	addAboutCommands(root)
	if len(os.Args) > 1 && slices.Contains([]string{"report", "why", "diff"}, os.Args[1]) { // whose arguments are files
		root.SetArgs(process.ExpandPatterns(os.Args[1:]))
	}
	if failed, err := root.ExecuteC(); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", printable(err))
		if failed == root {
			fmt.Fprintln(os.Stderr, "The program and java's options come after run, as in:", example)
		}
		status = 1
	}
	os.Exit(status)
}

// printable escapes what a terminal would obey, since an error may quote a file. Lines and tabs stay.
func printable(err error) string {
	return regexp.MustCompile(`[^\n\t]+`).ReplaceAllStringFunc(err.Error(), text.Escape)
}
