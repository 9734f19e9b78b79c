package report

import (
	"fmt"
	"time"

	"github.com/tenure/tenure/internal/explain/lang"
)

// DiffVersion is that of a [Diff]'s JSON.
const DiffVersion = 1

// A Diff is what changed from one run to another. It has only the figures that both runs know.
type Diff struct {
	lang.Printer `json:"-"` // the language of its words

	Version int    `json:"diffVersion"`
	Old     string `json:"old"` // the files' names
	New     string `json:"new"`
	// Growth is the change in the figure that --max-growth limits. If there is none, Unchecked says why.
	Growth    *Change `json:"growth,omitempty"`
	Unchecked string  `json:"unchecked,omitempty"`

	Totals []Change `json:"totals"`
	// These have only what changed, the largest change first.
	Holders []Row `json:"holders"`
	Lines   []Row `json:"lines"`
	Classes []Row `json:"classes"`

	Came    []Verdict `json:"came"`
	Went    []Verdict `json:"went"`
	Stayed  []Verdict `json:"stayed"`
	Remarks []string  `json:"remarks,omitempty"` // what could not be compared
}

// The units of a [Change].
const (
	Bytes          = "bytes"
	Number         = "count"
	Nanoseconds    = "nanoseconds"
	BytesPerSecond = "bytes/s"
)

// A Change is one figure of both runs.
type Change struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
	Old  uint64 `json:"old"`
	New  uint64 `json:"new"`
}

// A Row is a holder, line or class. All the rows of a table have the same figures.
type Row struct {
	Name    string   `json:"name"`          // in the new run, if it is there
	Was     string   `json:"was,omitempty"` // its name in the old run, if that differs
	Changes []Change `json:"changes"`
}

// A Verdict is a finding of one run, or of both as the new one has it.
type Verdict struct {
	Word     string `json:"word"`
	Headline string `json:"headline"`
}

// Distance returns the size of the change.
func (c Change) Distance() uint64 { return max(c.Old, c.New) - min(c.Old, c.New) }

// Format writes a value in the change's unit.
func (c Change) Format(p lang.Printer, value uint64) string {
	switch c.Unit {
	case Bytes:
		return p.Size(value)
	case BytesPerSecond:
		return p.Size(value) + "/s"
	case Nanoseconds:
		return Time(time.Duration(value))
	}
	return Count(value)
}

// Delta writes the change with its sign, or "" if there is none.
func (c Change) Delta(p lang.Printer) string {
	switch {
	case c.New > c.Old:
		return "+" + c.Format(p, c.Distance())
	case c.New < c.Old:
		return "-" + c.Format(p, c.Distance())
	}
	return ""
}

// Percent writes the change as a share of the old figure, or "" if that says nothing.
func (c Change) Percent() string {
	if c.Old == 0 || c.Distance() <= c.Old/200 {
		return ""
	}
	return fmt.Sprintf("%+.0f%%", 100*(float64(c.New)/float64(c.Old)-1))
}

// Label is the row's name, with the old one.
func (r Row) Label(p lang.Printer) string {
	if r.Was == "" {
		return r.Name
	}
	return p.Sprintf("%s (was %s)", r.Name, r.Was)
}

// Weight is the largest change of the row in bytes.
func (r Row) Weight() (bytes uint64) {
	for _, c := range r.Changes {
		if c.Unit == Bytes {
			bytes = max(bytes, c.Distance())
		}
	}
	return bytes
}

// A Table is rows of one kind.
type Table struct {
	Title, Subject string
	Rows           []Row
}

// Tables returns those that have a row.
func (d *Diff) Tables() (tables []Table) {
	for _, t := range []Table{
		{d.Text("Holders"), d.Text("holder"), d.Holders}, {d.Text("Lines"), d.Text("line"), d.Lines}, {d.Text("Classes"), d.Text("class"), d.Classes},
	} {
		if len(t.Rows) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// Verdicts are findings under a title.
type Verdicts struct {
	Title string
	Bad   bool
	List  []Verdict
}

// Findings returns those that came, went and stayed, where there are any.
func (d *Diff) Findings() (all []Verdicts) {
	for _, v := range []Verdicts{
		{d.Text("Findings that came"), true, d.Came}, {d.Text("Findings that went"), false, d.Went}, {d.Text("Findings that stayed"), true, d.Stayed},
	} {
		if len(v.List) > 0 {
			all = append(all, v)
		}
	}
	return all
}

// NeedsExcesses reports whether the first release's recordings lack the evidence for a word.
func NeedsExcesses(word string) bool {
	return word == NativeMemory || word == Duplicates || word == Oversized
}
