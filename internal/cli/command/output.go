package command

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/profile"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/explain/text"
)

// A format is a file that a report can also be written to.
type format struct {
	flag, usage string
	write       func(io.Writer, *report.Report) error
}

func formats() []format {
	return []format{
		{"html", "also write a page that works offline to `FILE`", page.Write},
		{"json", "also write the data to `FILE`", func(w io.Writer, r *report.Report) error { return json.NewEncoder(w).Encode(r) }},
		{"pprof", "also write allocated, promoted and live bytes by line to `FILE`, for go tool pprof", profile.Write},
	}
}

// reportOptions are those that explain and report share.
type reportOptions struct {
	analysis.Options
	files      map[string]*string // by format
	failOn     []string
	maxLive    string
	sourcePath string
	all        bool

	liveLimit uint64
}

func (o *reportOptions) define(flags *pflag.FlagSet) {
	o.files = map[string]*string{}
	for _, f := range formats() {
		o.files[f.flag] = flags.String(f.flag, "", f.usage)
	}
	flags.StringSliceVar(&o.failOn, "fail-on", nil, "exit with 1 if one of these `WORDS` applies to the program's own objects")
	flags.StringVar(&o.maxLive, "max-live", "", "exit with 1 if the program's own objects hold more than `SIZE` at the end")
	flags.StringSliceVar(&o.Own, "own", nil, "the `PACKAGES` that are the program (default: source files, class folders and the main jar)")
	flags.StringVar(&o.sourcePath, "source-path", "", "`DIRS` that hold the program's source, separated by colons")
	flags.BoolVar(&o.all, "all", false, "leave nothing out of the text")
}

// check refuses bad options before any program has run.
func (o *reportOptions) check() error {
	for _, word := range o.failOn {
		if !slices.Contains(report.Words(), word) {
			return fmt.Errorf("--fail-on: %q is not a word; they are %s", word, strings.Join(report.Words(), ", "))
		}
	}
	var ok bool
	if o.liveLimit, ok = bytesize.Parse(o.maxLive); !ok && o.maxLive != "" {
		return fmt.Errorf("--max-live: %q is not a size such as 512k, 50m or 2g", o.maxLive)
	}
	for _, f := range formats() {
		if err := checkFolderOf(f.flag, *o.files[f.flag]); err != nil {
			return err
		}
	}
	o.SourcePath = filepath.SplitList(o.sourcePath)
	return nil
}

// checkFolderOf refuses a flag's file, if it names one, in a folder that does not exist.
func checkFolderOf(flag, name string) error {
	if info, err := os.Stat(filepath.Dir(name)); name != "" && (err != nil || !info.IsDir()) {
		return fmt.Errorf("--%s: there is no folder %s", flag, filepath.Dir(name))
	}
	return nil
}

// deliver writes a report everywhere that it is wanted, and says whether it passes
// the checks. If several recordings are reported, part numbers their files from 1.
func (o *reportOptions) deliver(r *report.Report, to *os.File, args string, part int) (passed bool, err error) {
	layout := text.For(to)
	layout.All, layout.Args = o.all, args
	err = text.Write(to, r, layout)
	for _, f := range formats() {
		name := *o.files[f.flag]
		if name == "" {
			continue
		}
		if part > 0 {
			name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, filepath.Ext(name)), part, filepath.Ext(name))
		}
		err = errors.Join(err, WriteFile(name, func(w io.Writer) error { return f.write(w, r) }))
	}
	failures := o.judge(r)
	for _, failure := range failures {
		fmt.Fprintf(os.Stderr, "\ntenure: %s\n", text.Escape(failure))
	}
	return failures == nil, err
}

func (o *reportOptions) judge(r *report.Report) (failures []string) {
	for _, n := range r.Notes {
		if n.Own && slices.Contains(o.failOn, n.Word) {
			failures = append(failures, fmt.Sprintf("--fail-on %s: %s", n.Word, n.Headline))
		}
	}
	switch live := r.Summary.Own.Live.Bytes; {
	case o.maxLive == "":
	case r.End() == nil:
		failures = append(failures, "--max-live cannot be checked: the recording has no trace at the program's end")
	case !slices.ContainsFunc(r.Sites, func(s report.Site) bool { return s.Own }):
		failures = append(failures, "--max-live cannot be checked: no line of the program was recorded; see --own")
	case live > o.liveLimit:
		failure := fmt.Sprintf("--max-live %s: the program's objects hold %s at the end.", o.maxLive, report.Size(live))
		for _, h := range r.End().Largest {
			if r.Owns(h.Path.Target()) {
				failure += fmt.Sprintf(" %s is %s, held by %s", report.Size(h.Bytes), r.Objects(h.Path.Target(), h.Objects), r.Route(h.Path))
				break
			}
		}
		failures = append(failures, failure)
	}
	return failures
}

// WriteFile replaces a file only once all of it has been written. Anything but a
// plain file, such as /dev/stdout, is written in place.
func WriteFile(name string, write func(io.Writer) error) error {
	path, plain := name, true
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		plain = false
	} else {
		path = fmt.Sprintf("%s.%d.tmp", name, os.Getpid())
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err == nil {
		buffered := bufio.NewWriter(f)
		if err = errors.Join(write(buffered), buffered.Flush(), f.Close()); err == nil && plain {
			err = os.Rename(path, name)
		}
	}
	if err == nil {
		return nil
	}
	if plain {
		_ = os.Remove(path) // it may never have been made
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}
