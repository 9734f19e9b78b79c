package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/outfile"
	"github.com/tenure/tenure/internal/record/recording"
)

// reportOptions are those that explain and report share.
type reportOptions struct {
	analysis.Options
	gate       gate
	language   language
	flags      *pflag.FlagSet
	files      map[string]*string // by format
	sourcePath string
	live, hold bool
}

func (o *reportOptions) define(flags *pflag.FlagSet) {
	o.flags, o.files = flags, map[string]*string{}
	for _, f := range formats() {
		o.files[f.flag] = flags.String(f.flag, "", f.usage)
	}
	o.gate.define(flags)
	o.language.define(flags)
	flags.BoolVar(&o.live, "live", false, "serve a page on this machine that follows the running program")
	flags.StringSliceVar(&o.Own, "own", nil, "the `PACKAGES` that are the program (default: source files, class folders and the main jar)")
	flags.StringVar(&o.sourcePath, "source-path", "", "`DIRS` that hold the program's source, separated as in a class path")
	flags.BoolVar(&o.All, "all", false, "leave nothing out of the text")
}

// check refuses bad options before any program has run, or any of the recordings is read.
func (o *reportOptions) check(recordings []string, runs int) error {
	o.Language = o.language.chosen()
	o.gate.Printer = o.Language
	if err := o.gate.check(o.flags); err != nil {
		return err
	}
	o.SourcePath = filepath.SplitList(o.sourcePath)
	// The names as given are checked even if only numbered ones are written:
	// after --html *.tenure, the first recording would go unjudged.
	outputs := o.outputs(0)
	var inputs []outfile.Use
	for _, name := range recordings {
		inputs = append(inputs, outfile.Use{Role: "a recording to be read", Name: name})
	}
	for part := 1; runs > 1 && part <= runs; part++ {
		outputs = append(outputs, o.outputs(part)...)
	}
	return outfile.Check(outputs, inputs)
}

// output returns the file of a format, if it is wanted. If several recordings are
// reported, part numbers their files from 1.
func (o *reportOptions) output(f format, part int) (out outfile.Output, wanted bool) {
	name := *o.files[f.flag]
	out = outfile.Output{Option: "--" + f.flag, Name: name, Kind: f.kind}
	if part > 0 && !out.IsStream() {
		out.Name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, filepath.Ext(name)), part, filepath.Ext(name))
	}
	return out, name != ""
}

func (o *reportOptions) outputs(part int) (list []outfile.Output) {
	for _, f := range formats() {
		if out, wanted := o.output(f, part); wanted {
			list = append(list, out)
		}
	}
	return list
}

// deliverEarlier is for a log of several runs. The last has the files as they were named, and the others FILE-run1 and so on.
func (o *reportOptions) deliverEarlier(last *recording.Recording, part int) (err error) {
	if last.Log == nil {
		return nil
	}
	for i, rec := range last.Log.Earlier {
		earlier := *o
		earlier.files = map[string]*string{}
		for flag, name := range o.files {
			if earlier.files[flag] = new(""); *name != "" && flag != "pprof" && !(outfile.Output{Name: *name}).IsStream() {
				earlier.files[flag] = new(fmt.Sprintf("%s-run%d%s", strings.TrimSuffix(*name, filepath.Ext(*name)), i+1, filepath.Ext(*name)))
			}
		}
		if refusal := outfile.Check(earlier.outputs(part), nil); refusal != nil {
			return refusal
		}
		err = errors.Join(err, earlier.deliver(rec, os.Stdout, "", part))
		o.gate = earlier.gate
		fmt.Println()
	}
	return err
}

// deliver writes the report of a recording everywhere that it is wanted, and shows it to the gate.
func (o *reportOptions) deliver(rec *recording.Recording, to *os.File, args string, part int) error {
	r := analysis.Analyze(rec, o.Options)
	layout := text.For(to)
	layout.All, layout.Args = o.All, args
	err := text.Write(to, r, layout)
	data := r
	for _, f := range formats() {
		out, wanted := o.output(f, part)
		if !wanted {
			continue
		}
		shown := r
		if f.isData {
			if data.IsChinese() {
				english := o.Options
				english.Language = lang.English()
				data = analysis.Analyze(rec, english)
			}
			shown = data
		}
		err = errors.Join(err, out.Write(func(w io.Writer) error { return f.write(w, shown) }))
	}
	o.gate.judge(rec, r, o.Own)
	return err
}
