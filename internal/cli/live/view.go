package live

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/diff"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	tableRows = 12
	pauseBars = 80
	// restFactor is how many times as long as an analysis took must pass before a poll starts another.
	restFactor = 9
)

// A view is the State of page/live/live.js.
type view struct {
	Program    string    `json:"program"`
	Status     string    `json:"status"`
	Longest    string    `json:"longest"`
	Spaces     []space   `json:"spaces"`
	Pauses     []pause   `json:"pauses"`
	Holders    table     `json:"holders"`
	Findings   []finding `json:"findings"`
	Marks      []mark    `json:"marks"`
	Ended      bool      `json:"ended"`
	Controlled bool      `json:"controlled"`
	Holding    bool      `json:"holding"`
	Held       int       `json:"held"`
	Step       string    `json:"step,omitempty"`
}

type space struct {
	Label string `json:"label"`
	recording.Space
}

type pause struct {
	Label string  `json:"label"`
	Kind  string  `json:"kind"`
	Share float64 `json:"share"` // of the longest
}

type finding struct {
	Word     string   `json:"word"`
	Headline string   `json:"headline"`
	Details  []string `json:"details,omitempty"`
	Cure     string   `json:"cure,omitempty"`
}

type table struct {
	Title string     `json:"title"`
	Rows  [][]string `json:"rows"` // the head first
}

func (s *Server) analyze(e recording.Excerpt) (diff.Run, error) {
	rec, err := e.Read()
	if err != nil {
		return diff.Run{}, err
	}
	return diff.Run{Report: analysis.Analyze(rec, s.Options), Recorded: rec}, nil
}

// refresh analyses the window if that has changed. A failure is kept like a view, so that no poll repeats the work.
func (s *Server) refresh() {
	start := time.Now()
	e := s.Window.Excerpt()
	if e.Written == s.viewed {
		return
	}
	run, err := s.analyze(e)
	if err == nil {
		s.view = viewOf(run, e.Dropped)
	}
	s.viewErr, s.viewed, s.restTill = err, e.Written, time.Now().Add(restFactor*time.Since(start))
}

func (s *Server) state() (view, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held, step := s.Brake.heldAt()
	if time.Now().After(s.restTill) || held != notHeld {
		s.refresh()
	}
	if s.viewErr != nil {
		return view{}, s.viewErr
	}
	v := s.view
	v.Marks, v.Held, v.Controlled, v.Holding = slices.Clone(s.marks), held, s.Brake != nil, s.Brake != nil && s.Brake.Engaged()
	if p := s.Options.Language; step != "" {
		v.Step, v.Status = step, p.Sprintf("Held after the %s of GC(%d). %s", p.Term(step), held, v.Status)
	} else if held != notHeld {
		v.Status = p.Sprintf("Held after GC(%d). %s", held, v.Status)
	}
	return v, nil
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

func viewOf(r diff.Run, dropped int) view {
	v := view{Program: filepath.Base(r.Run.Program), Ended: r.Summary.Complete}
	v.Status = r.Sprintf("%s by %s.", r.Plural(dropped+len(r.Collections), "collection"), seconds(r.Summary.Elapsed))
	if dropped > 0 {
		v.Status += r.Sprintf(" The last %s are explained.", report.Count(len(r.Collections)))
	}
	if v.Ended {
		v.Status += r.Text(" The program has ended.")
	}
	var spaces []recording.Space
	v.Holders = table{r.Text("Holders"), [][]string{{r.Text("holder"), r.Text("trend"), r.Text("holds"), r.Text("peak")}}}
	for _, e := range r.Recorded.Events {
		switch {
		case e.Collection != nil:
			spaces = e.Collection.After
		case e.Look != nil:
			v.Holders.Title = r.Sprintf("Holders at %s", seconds(e.Look.At))
		case e.Trace != nil:
			if spaces = e.Trace.Spaces; !e.Trace.Untraced {
				v.Holders.Title = r.Sprintf("Holders at %s", seconds(e.Trace.At))
			}
		}
	}
	for i, s := range spaces {
		v.Spaces = append(v.Spaces, space{r.Sprintf("%s: %s of %s", r.Term(r.Run.Spaces[i]), r.Size(s.Used), r.Size(s.Capacity)), s})
	}
	for _, h := range r.Notable(tableRows) {
		v.Holders.Rows = append(v.Holders.Rows, []string{r.Translate(h.Name), r.Term(h.Trend), r.Size(h.Now), r.Size(h.Peak)})
	}
	for _, n := range r.Notes {
		if n.Kind == report.KindFinding {
			v.Findings = append(v.Findings, finding{n.Word, n.Headline, n.Details, n.Cure})
		}
	}
	v.Pauses, v.Longest = pausesOf(r.Report)
	return v
}

func pausesOf(r *report.Report) (bars []pause, longest string) {
	collections := r.Collections[max(0, len(r.Collections)-pauseBars):]
	if len(collections) == 0 {
		return nil, r.Text("No collection yet.")
	}
	length := func(gc report.Collection) time.Duration { return cmp.Or(gc.LongestStep, gc.Pause) }
	label := func(gc report.Collection) string {
		return r.Sprintf("GC(%d), %s, %s: %.1f ms", gc.ID, r.Term(gc.Kind), gc.Word, 1000*length(gc).Seconds())
	}
	worst := slices.MaxFunc(collections, func(a, b report.Collection) int { return cmp.Compare(length(a), length(b)) })
	for _, gc := range collections {
		bars = append(bars, pause{label(gc), gc.Kind, float64(length(gc)) / float64(max(1, length(worst)))})
	}
	return bars, r.Sprintf("The longest of these is %s", label(worst))
}
