package command

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/diff"
	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/outfile"
	"github.com/tenure/tenure/internal/record/recording"
)

type diffOptions struct {
	input.Options
	html, json outfile.Output
	maxGrowth  string
	all        bool
	language   language
}

func diffCommand(status *int) *cobra.Command {
	o := diffOptions{
		html: outfile.Output{Option: "--html", Kind: pageKind()},
		json: outfile.Output{Option: "--json", Kind: outfile.Kind{Name: "a diff's JSON", Recognises: isDiffJSON}},
	}
	c := &cobra.Command{
		Use:     "diff OLD NEW [--max-growth SIZE]",
		Short:   "Say what changed between two recordings, heap dumps or GC logs",
		Example: "  tenure diff before.tenure after.tenure --max-growth 2m\n  tenure diff monday.hprof friday.hprof --html diff.html\n  tenure diff old/gc.log* -- new/gc.log*",
		RunE: func(c *cobra.Command, names []string) error {
			limit, ok := bytesize.Parse(o.maxGrowth)
			gated := c.Flags().Changed("max-growth")
			if gated && !ok {
				return fmt.Errorf("--max-growth: %q is not a size such as 0, 512k or 50m", o.maxGrowth)
			}
			split := c.ArgsLenAtDash()
			if len(names) == 2 {
				split = 1
			} else if split < 1 || split == len(names) {
				return errors.New("diff takes two files, or two sets with -- between them: tenure diff old/gc.log* -- new/gc.log*")
			}
			changes, err := o.run([2][]string{names[:split], names[split:]})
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
	o.language.define(c.Flags())
	return c
}

func isDiffJSON(content io.Reader) bool {
	return regexp.MustCompile(`^\s*\{\s*"diffVersion":\s*\d+,\s*"old":`).Match(outfile.Head(content))
}

func (o *diffOptions) run(sides [2][]string) (*report.Diff, error) {
	var outputs []outfile.Output
	for _, out := range []outfile.Output{o.html, o.json} {
		if out.Name != "" {
			outputs = append(outputs, out)
		}
	}
	var uses []outfile.Use
	for i, role := range []string{"the old run", "the new run"} {
		for _, name := range slices.Concat(sides[i], input.Rotated(sides[i][0])) {
			uses = append(uses, outfile.Use{Role: role, Name: name})
		}
	}
	if err := outfile.Check(outputs, uses); err != nil {
		return nil, err
	}
	var recorded [2]*recording.Recording
	var files [2]int
	for i, names := range sides {
		var err error
		if recorded[i], files[i], err = o.readSide(names, sides[1-i]); err != nil {
			return nil, err
		}
	}
	analyze := func(p lang.Printer) (runs [2]diff.Run) {
		for i, rec := range recorded {
			runs[i] = diff.Run{Name: sides[i][0], Report: analysis.Analyze(rec, analysis.Options{Own: o.Own, Language: p}), Recorded: rec}
			if files[i] > 1 {
				runs[i].Name = p.Sprintf("%s (with %s)", runs[i].Name, p.Plural(files[i]-1, "more file"))
			}
		}
		return runs
	}
	runs := analyze(o.language.chosen())
	changes, layout := diff.Compare(runs[0], runs[1]), text.For(os.Stdout)
	layout.All = o.all
	err := text.WriteDiff(os.Stdout, changes, layout)
	if o.html.Name != "" {
		err = errors.Join(err, o.html.Write(func(w io.Writer) error { return page.WriteDiff(w, changes, runs[0].Report, runs[1].Report) }))
	}
	if o.json.Name != "" {
		data := changes
		if changes.IsChinese() { // data is in English
			runs = analyze(lang.English())
			data = diff.Compare(runs[0], runs[1])
		}
		err = errors.Join(err, o.json.Write(func(w io.Writer) error { return json.NewEncoder(w).Encode(data) }))
	}
	return changes, err
}

// readSide also returns the number of files. A lone log that lacks its run's beginning
// brings the files that were rotated out of it, unless the other side has one of them.
func (o *diffOptions) readSide(names, others []string) (*recording.Recording, int, error) {
	rec, err := read(o.language.chosen(), names, o.Options)
	rotated := input.Rotated(names[0])
	if len(names) > 1 || rotated == nil || slices.ContainsFunc(others, func(name string) bool { return slices.Contains(rotated, filepath.Clean(name)) }) {
		return rec, len(names), err
	}
	if err == nil && (rec.Log == nil || len(rec.Log.Earlier) > 0 || rec.Log.From == 0 && len(rec.Events) > 0 && rec.Events[0].Collection.ID == 0) {
		return rec, 1, nil
	}
	set, setErr := read(o.language.chosen(), append(rotated, names[0]), o.Options) // the log itself may be empty
	if setErr != nil || set.Log == nil {
		return nil, 0, cmp.Or(err, setErr)
	}
	if !slices.ContainsFunc(set.Start.Evidence.Files, func(f recording.File) bool { return f.Name == filepath.Base(names[0]) }) && err == nil {
		return rec, 1, nil
	}
	set.Log.Earlier = nil // which nobody asked for
	return set, len(set.Start.Evidence.Files), nil
}

// passesGrowth says why not on standard error.
func passesGrowth(d *report.Diff, given string, limit uint64) bool {
	g := gate{Printer: d.Printer}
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
			blame = g.Sprintf(" %s gained %s.", most.Name, g.Size(most.Distance()))
		}
		g.fail("--max-growth %s: %s grew by %s, from %s to %s.%s", given, c.Name, g.Size(c.Distance()), g.Size(c.Old), g.Size(c.New), blame)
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
