package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/cli/compare"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/outfile"
)

func compareCommand(status *int) *cobra.Command {
	o := compare.Options{Notify: func(notice string) { fmt.Fprintln(os.Stderr, text.Escape(notice)) }}
	html := outfile.Output{Option: "--html", Kind: pageKind()}
	var language language
	c := &cobra.Command{
		Use:                "compare [--with 'OPTIONS']... [--drive COMMAND] [--timeout D] JAVA-ARGS...",
		Short:              "Run a program with every collector, or with sets of options, and compare the runs",
		Example:            "  tenure compare Demo.java\n  tenure compare --with -Xmn8m --with '-Xmn32m -XX:SurvivorRatio=2' -Xmx64m -jar app.jar",
		DisableFlagParsing: true,
		RunE: withJavaArgs(func(java []string) error {
			if o.Args = java; o.Timeout <= 0 {
				return errors.New("--timeout must be more than 0")
			}
			if err := pointToDiff(java); err != nil {
				return err
			}
			if err := jvm.Supported(); err != nil {
				return err
			}
			if html.Name != "" {
				o.Outputs = []outfile.Output{html}
			}
			o.Printer = language.chosen()
			ctx, stop := launch.Interruptible()
			comparison, err := compare.Run(ctx, o)
			if caught := stop(); caught != 0 {
				*status = 128 + int(caught)
			}
			if err != nil {
				return escaped(err)
			}
			fmt.Fprintln(os.Stderr)
			err = text.WriteComparison(os.Stdout, comparison, text.For(os.Stdout))
			if html.Name != "" {
				err = errors.Join(err, html.Write(func(w io.Writer) error { return page.WriteComparison(w, comparison) }))
			}
			return err
		}),
	}
	c.Flags().StringArrayVar(&o.With, "with", nil, "make one run with these `OPTIONS` added (default: one run for each collector)")
	c.Flags().StringVar(&o.Drive, "drive", "", driveUsage)
	c.Flags().DurationVar(&o.Timeout, "timeout", 10*time.Minute, "stop a run after `D`, such as 30s")
	c.Flags().StringVar(&html.Name, "html", "", "also write a page that works offline to `FILE`")
	c.Flags().StringSliceVar(&o.Own, "own", nil, "the `PACKAGES` that are the program, as for explain")
	language.define(c.Flags())
	return c
}

// escaped makes an error that quotes a program safe for a terminal, line by line.
func escaped(err error) error {
	lines := strings.Split(strings.ReplaceAll(err.Error(), "\t", " "), "\n")
	for i, line := range lines {
		lines[i] = text.Escape(line)
	}
	return errors.New(strings.Join(lines, "\n"))
}
