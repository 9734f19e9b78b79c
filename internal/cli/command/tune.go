package command

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/cli/tune"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/launch"
)

const driveUsage = "start this shell `COMMAND` with each run to make the load, and stop the program when it ends"

func tuneCommand(status *int) *cobra.Command {
	o := tune.Options{Notify: func(notice string) { fmt.Fprintln(os.Stderr, text.Escape(notice)) }}
	var maxHeap string
	var language language
	c := &cobra.Command{
		Use:                "tune [--goal pause|throughput|memory] [--budget D] [--drive COMMAND] JAVA-ARGS...",
		Short:              "Run a program again and again to find better flags, and confirm them on java",
		Example:            "  tenure tune -Xmx256m -jar app.jar\n  tenure tune --goal memory --drive ./load.sh -Xmx1g -jar server.jar",
		DisableFlagParsing: true,
	}
	c.RunE = withJavaArgs(func(java []string) error {
		var ok bool
		switch o.MaxHeap, ok = bytesize.Parse(maxHeap); {
		case !slices.Contains([]string{tune.Pause, tune.Throughput, tune.Memory}, o.Goal):
			return fmt.Errorf("--goal: %q is not pause, throughput or memory", o.Goal)
		case o.Budget <= 0:
			return errors.New("--budget must be more than 0")
		case !ok && c.Flags().Changed("max-heap"):
			return fmt.Errorf("--max-heap: %q is not a size such as 512m or 2g", maxHeap)
		case o.Goal == tune.Memory && o.AnyCollector:
			return errors.New("--goal memory changes only the heap's size, so it does not take --any-collector")
		}
		if err := jvm.Supported(); err != nil {
			return err
		}
		o.Args, o.Printer = java, language.chosen()
		ctx, stop := launch.Interruptible()
		result, err := tune.Run(ctx, o)
		if caught := stop(); caught != 0 {
			*status = 128 + int(caught)
		}
		if err != nil {
			return escaped(err)
		}
		fmt.Fprintln(os.Stderr)
		return text.WriteTuning(os.Stdout, result, text.For(os.Stdout))
	})
	c.Flags().StringVar(&o.Goal, "goal", tune.Pause, "what to make least: the total `pause`, the run's time (throughput) or the heap (memory)")
	c.Flags().DurationVar(&o.Budget, "budget", 10*time.Minute, "take no longer than `D` for all the runs")
	c.Flags().StringVar(&o.Drive, "drive", "", driveUsage)
	c.Flags().StringVar(&maxHeap, "max-heap", "", "let -Xmx grow as far as `SIZE`")
	c.Flags().BoolVar(&o.AnyCollector, "any-collector", false, "also try the others of Serial, Parallel and G1")
	language.define(c.Flags())
	return c
}
