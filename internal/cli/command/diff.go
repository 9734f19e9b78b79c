package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/diff"
	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/outfile"
)

type diffOptions struct {
	input.Options
	html, json outfile.Output
	maxGrowth  string
	all        bool
}

func diffCommand(status *int) *cobra.Command {
	o := diffOptions{
		html: outfile.Output{Option: "--html", Kind: pageKind()},
		json: outfile.Output{Option: "--json", Kind: outfile.Kind{Name: "a diff's JSON", Recognises: isDiffJSON}},
	}
	c := &cobra.Command{
		Use:     "diff OLD NEW [--max-growth SIZE]",
		Short:   "Say what changed between two recordings, heap dumps or GC logs",
		Example: "  tenure diff before.tenure after.tenure --max-growth 2m\n  tenure diff monday.hprof friday.hprof --html diff.html",
		Args:    cobra.ExactArgs(2),
		RunE: func(c *cobra.Command, names []string) error {
			limit, ok := bytesize.Parse(o.maxGrowth)
			gated := c.Flags().Changed("max-growth")
			if gated && !ok {
				return fmt.Errorf("--max-growth: %q is not a size such as 0, 512k or 50m", o.maxGrowth)
			}
			changes, err := o.run(names)
			if changes != nil && gated && !passesGrowth(changes, o.maxGrowth, limit) {
				*status = 1
			}
			return err
		},
	}
	c.Flags().StringVar(&o.maxGrowth, "max-growth", "", "exit with 1 if the program holds over `SIZE` more than it did")
	c.Flags().StringVar(&o.html.Name, "html", "", "also write a page that works offline to `FILE`")
	c.Flags().StringVar(&o.json.Name, "json", "", "also write the data to `FILE`")
	c.Flags().BoolVar(&o.all, "all", false, "leave nothing out of the text")
	c.Flags().StringSliceVar(&o.Own, "own", nil, "the `PACKAGES` that are the program, as for report")
	defineStrings(c.Flags(), &o.Strings)
	return c
}

func isDiffJSON(content io.Reader) bool {
	return regexp.MustCompile(`^\s*\{\s*"diffVersion":\s*\d+,\s*"old":`).Match(outfile.Head(content))
}

func (o *diffOptions) run(names []string) (*report.Diff, error) {
	var outputs []outfile.Output
	for _, out := range []outfile.Output{o.html, o.json} {
		if out.Name != "" {
			outputs = append(outputs, out)
		}
	}
	if err := outfile.Check(outputs, []outfile.Use{{Role: "the old run", Name: names[0]}, {Role: "the new run", Name: names[1]}}); err != nil {
		return nil, err
	}
	var runs [2]diff.Run
	for i, name := range names {
		rec, err := read([]string{name}, o.Options)
		if err != nil {
			return nil, err
		}
		runs[i] = diff.Run{Name: name, Report: analysis.Analyze(rec, analysis.Options{Own: o.Own}), Recorded: rec}
	}
	changes, layout := diff.Compare(runs[0], runs[1]), text.For(os.Stdout)
	layout.All = o.all
	err := text.WriteDiff(os.Stdout, changes, layout)
	if o.html.Name != "" {
		err = errors.Join(err, o.html.Write(func(w io.Writer) error { return page.WriteDiff(w, changes, runs[0].Report, runs[1].Report) }))
	}
	if o.json.Name != "" {
		err = errors.Join(err, o.json.Write(func(w io.Writer) error { return json.NewEncoder(w).Encode(changes) }))
	}
	return changes, err
}

// passesGrowth says why not on standard error.
func passesGrowth(d *report.Diff, given string, limit uint64) bool {
	var g gate
	switch c := d.Growth; {
	case c == nil:
		g.fail("--max-growth cannot be checked: %s", d.Unchecked)
	case c.New > c.Old && c.Distance() > limit:
		var most report.Change
		for _, h := range d.Holders {
			if held := h.Changes[0]; held.New > held.Old && held.Distance() > most.Distance() {
				most, most.Name = held, h.Name
			}
		}
		blame := ""
		if most.Name != "" {
			blame = fmt.Sprintf(" %s gained %s.", most.Name, report.Size(most.Distance()))
		}
		g.fail("--max-growth %s: %s grew by %s, from %s to %s.%s", given, c.Name, report.Size(c.Distance()), report.Size(c.Old), report.Size(c.New), blame)
	}
	return !g.failed
}

// pointToDiff refuses the arguments of compare if they are files that were recorded, and no program.
func pointToDiff(args []string) error {
	if len(args) == 0 || !input.IsEvidence(args[0]) {
		return nil
	}
	line := "OLD NEW"
	if words := shellWords(args); len(args) == 2 && words != "" {
		line = words
	}
	return errors.New(text.Escape(fmt.Sprintf("compare runs a program, and %s is none. To compare two recordings, heap dumps or GC logs: tenure diff %s", args[0], line)))
}
