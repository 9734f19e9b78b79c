package diff

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

func (c *comparison) change(name, unit string, figure func(Run) uint64) report.Change {
	return report.Change{Name: name, Unit: unit, Old: figure(c.runs[0]), New: figure(c.runs[1])}
}

// total leaves out a figure that is 0 in both runs.
func (c *comparison) total(name, unit string, figure func(Run) uint64) {
	if change := c.change(name, unit, figure); change.Old+change.New > 0 {
		c.Totals = append(c.Totals, change)
	}
}

func (c *comparison) duration(name string, figure func(Run) time.Duration) {
	c.total(name, report.Nanoseconds, func(r Run) uint64 { return uint64(max(figure(r), 0)) })
}

func (c *comparison) addTotals() {
	if c.both(Run.traced) {
		if c.bothKnow(recording.Allocation) {
			c.total(c.Text("held by the program"), report.Bytes, func(r Run) uint64 { return r.Summary.Held })
		}
		c.total(c.Text("alive"), report.Bytes, func(r Run) uint64 { return r.Summary.All.Live.Bytes })
		c.total(c.Text("objects alive"), report.Number, func(r Run) uint64 { return r.Summary.All.Live.Objects })
	}
	if c.bothKnow(recording.Allocation) {
		c.total(c.Text("allocated"), report.Bytes, func(r Run) uint64 { return r.Summary.All.Born.Bytes })
		c.total(c.Text("objects allocated"), report.Number, func(r Run) uint64 { return r.Summary.All.Born.Objects })
		if c.both(Run.Generational) {
			c.total(c.Text("reached old"), report.Bytes, func(r Run) uint64 { return r.Summary.All.Promoted.Bytes })
		}
	}
	if c.both(func(r Run) bool { return r.Log != nil }) {
		c.addLogged()
	}
	if c.bothKnow(recording.Collections) {
		c.addCollections()
	}
}

func (c *comparison) addLogged() {
	if c.both(func(r Run) bool { return r.Log.Live != nil }) {
		c.total(c.Text("live data, when last known"), report.Bytes, func(r Run) uint64 { return r.Log.Live.Last })
	}
	flow := func(name string, of func(Run) *report.Flow) {
		if !c.both(func(r Run) bool { return of(r) != nil }) {
			return
		}
		c.total(name, report.Bytes, func(r Run) uint64 { return of(r).Bytes })
		if c.both(func(r Run) bool { return of(r).PerSecond > 0 }) {
			c.total(c.Text("  at a rate of"), report.BytesPerSecond, func(r Run) uint64 { return of(r).PerSecond })
		}
	}
	flow(c.Text("allocated"), func(r Run) *report.Flow { return r.Log.Allocated })
	flow(c.Text("promoted"), func(r Run) *report.Flow { return r.Log.Promoted })
}

func (c *comparison) addCollections() {
	c.total(c.Text("peak use of the heap"), report.Bytes, func(r Run) uint64 { return r.Summary.PeakUsed })
	c.total(c.Text("collections"), report.Number, func(r Run) uint64 { return uint64(len(r.Collections)) })
	counts := map[[2]string]*[2]uint64{}
	for side, r := range c.runs {
		for _, gc := range r.Collections {
			name := [2]string{gc.Kind, gc.Word}
			if counts[name] == nil {
				counts[name] = new([2]uint64)
			}
			counts[name][side]++
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		c.Totals = append(c.Totals, report.Change{
			Name: "  " + c.Sprintf("%s, %s", c.Term(name[0]), name[1]), Unit: report.Number, Old: counts[name][0], New: counts[name][1],
		})
	}
	if c.bothKnow(recording.Pauses) {
		c.addPauses()
	}
	if c.bothKnow(recording.Clock) {
		c.duration(c.Text("elapsed"), func(r Run) time.Duration { return r.Summary.Elapsed })
	}
}

func (c *comparison) addPauses() {
	c.duration(c.Text("paused"), func(r Run) time.Duration { return r.Summary.Paused })
	var ranked [2]report.Percentiles
	for side, r := range c.runs {
		ranked[side] = *cmp.Or(report.PausesOf(r.Recorded), new(report.Percentiles))
	}
	add := func(name string, before, after time.Duration) {
		if before+after > 0 {
			c.Totals = append(c.Totals, report.Change{Name: name, Unit: report.Nanoseconds, Old: uint64(before), New: uint64(after)})
		}
	}
	add(c.Text("median pause"), ranked[0].P50, ranked[1].P50)
	if c.both(func(r Run) bool { return len(r.Collections) >= 100 }) {
		add(c.Text("99th percentile"), ranked[0].P99, ranked[1].P99)
	}
	c.duration(c.Text("worst pause"), func(r Run) time.Duration { return r.Summary.WorstPause })
}

// addGrowth finds the figure for --max-growth, or why it could not be trusted.
func (c *comparison) addGrowth() {
	before, after := c.runs[0], c.runs[1]
	failed := slices.ContainsFunc(after.Notes, func(n report.Note) bool { return n.Word == report.OutOfMemory })
	switch {
	case before.flaw() != "" || after.flaw() != "":
		c.Unchecked = cmp.Or(before.flaw(), after.flaw())
	case before.runCount() > 1 || after.runCount() > 1:
		c.Unchecked = c.Text("a log has several runs, and only its last was compared. Give the files of one run")
	case failed:
		c.Unchecked = c.Sprintf("%s ran out of memory, so what it needed is not known", after.Name)
	case after.Summary.Status != 0 && after.Summary.Status != before.Summary.Status:
		c.Unchecked = c.Sprintf("%s ended with status %d, and may not have done the same work", after.Name, after.Summary.Status)
	case c.mixed() || before.traced() != after.traced():
		c.Unchecked = c.Sprintf("%s and %s do not measure the same", before.noun(), after.noun())
	case !before.traced():
		c.addLoggedGrowth()
	case !c.both(func(r Run) bool { return slices.ContainsFunc(r.Sites, func(s report.Site) bool { return s.Own }) }):
		c.Unchecked = c.Text("no line of the program was recorded. It did not start, or is in a jar that --own or -XX:RecordOwn must name")
	case before.Dump() != nil:
		c.Growth = new(c.change(c.Text("what is alive"), report.Bytes, func(r Run) uint64 { return r.Summary.Held }))
	default:
		c.Growth = new(c.change(c.Text("what the program holds at the end"), report.Bytes, func(r Run) uint64 { return r.Summary.Held }))
	}
}

func (c *comparison) addLoggedGrowth() {
	for _, r := range c.runs {
		if r.lateLive() == 0 {
			c.Unchecked = c.Sprintf("%s has no collection of old in its last quarter, so its live data is not known. End the run with jcmd PID GC.run", r.Name)
			return
		}
	}
	c.Growth = new(c.change(c.Text("the live data"), report.Bytes, Run.lateLive))
}

// lateLive returns a log's last measurement of live data, or 0 if that was not in the last quarter of its collections.
func (r Run) lateLive() uint64 {
	events := r.Recorded.Events
	for _, e := range slices.Backward(events[len(events)*3/4:]) {
		if gc := e.Collection; gc != nil && gc.Logged != nil && gc.Logged.Live > 0 {
			return gc.Logged.Live
		}
	}
	return 0
}
