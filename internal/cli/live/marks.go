package live

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tenure/tenure/internal/explain/diff"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// maxMarks is how many moments are kept: the first, and the latest.
const maxMarks = 8

type mark struct {
	ID      int    `json:"id"`
	Label   string `json:"label"`
	excerpt recording.Excerpt
}

func (s *Server) mark() error {
	if err := s.Trace(); err != nil {
		return err
	}
	e := s.Window.Excerpt().UpToRequest()
	s.mu.Lock()
	defer s.mu.Unlock()
	run, err := s.analyze(e)
	if err != nil {
		return err
	}
	if run.End() == nil {
		return run.Errorf("the heap could not be traced: traces are off, or there was no memory for one")
	}
	if len(s.marks) == maxMarks {
		s.marks = slices.Delete(s.marks, 1, 2)
	}
	s.marked++
	s.marks = append(s.marks, mark{s.marked, run.Sprintf("moment %d, at %s", s.marked, seconds(run.End().At)), e})
	return nil
}

func (s *Server) difference(from, to string) ([]table, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var runs [2]diff.Run
	for side, id := range []string{from, to} {
		i := slices.IndexFunc(s.marks, func(m mark) bool { return strconv.Itoa(m.ID) == id })
		if i < 0 {
			return nil, s.Options.Language.Errorf("there is no moment %q", id)
		}
		var err error
		if runs[side], err = s.analyze(s.marks[i].excerpt); err != nil {
			return nil, err
		}
	}
	d := diff.Compare(runs[0], runs[1])
	return []table{
		changeTable(d, d.Text("Held, by holder"), d.Text("holder"), d.Text("held"), d.Holders),
		changeTable(d, d.Text("Alive, by line"), d.Text("line"), d.Text("alive"), d.Lines),
		changeTable(d, d.Text("Alive, by class"), d.Text("class"), d.Text("alive"), d.Classes),
	}, nil
}

// changeTable lists the largest changes in one column of a diff's rows.
func changeTable(d *report.Diff, title, subject, column string, rows []report.Row) table {
	var changes []report.Change
	for _, row := range rows {
		for _, c := range row.Changes {
			if c.Name == column && c.Distance() > 0 {
				c.Name = row.Name
				changes = append(changes, c)
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b report.Change) int { return cmp.Compare(b.Distance(), a.Distance()) })
	t := table{title, [][]string{{subject, d.Text("column|from"), d.Text("column|to"), d.Text("change")}}}
	for _, c := range changes[:min(len(changes), tableRows)] {
		t.Rows = append(t.Rows, []string{c.Name, c.Format(d.Printer, c.Old), c.Format(d.Printer, c.New), c.Delta(d.Printer)})
	}
	return t
}
