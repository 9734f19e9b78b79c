package recording

import "time"

// A CycleStep is a pause, or the end, of a cycle during which other collections go on.
// The cycle's [Collection] comes first, and describes only its start.
type CycleStep struct {
	Cycle int           `json:"cycle"` // its ID
	Name  string        `json:"name"`
	At    time.Duration `json:"at"`

	// Of a pause:
	Pause   time.Duration     `json:"pause,omitempty"`
	Before  []Space           `json:"before,omitempty"`
	After   []Space           `json:"after,omitempty"`
	Figures map[string]uint64 `json:"figures,omitempty"`
	Births
	Cleared []Cleared `json:"cleared,omitempty"`
	Frames  []Frame   `json:"frames,omitempty"`
}

// The names of steps. A cycle that was undone has only its end.
const (
	StepRemark  = "remark"
	StepCleanup = "cleanup"
	StepEnd     = "end"
	StepAbort   = "abort" // a full collection has ended it
)

// addStep gives a step to its cycle.
func (r *Recording) addStep(step *CycleStep) {
	gc := r.openCycle
	gc.Steps, gc.Span = append(gc.Steps, step), step.At+step.Pause-gc.At
	gc.Pause, gc.LongestStep = gc.Pause+step.Pause, max(gc.LongestStep, step.Pause)
}

// A Grid pictures a heap of regions, from its bottom to the last one that is committed.
type Grid struct {
	Kinds  string       `json:"kinds"` // a letter for each
	Cells  []RegionCell `json:"cells"`
	Chosen []int        `json:"chosen,omitempty"` // the indexes of those that the collection empties
}

// A RegionCell holds the percentages of a region that are in use and that are dead, and the site with most in it.
// What is dead is sampled in a marked frame or the last one, and otherwise is what the last marking found.
type RegionCell [3]int

// The kinds of region.
const (
	RegionUncommitted = '.'
	RegionFree        = 'F'
	RegionEden        = 'E'
	RegionSurvivor    = 'S'
	RegionOld         = 'O'
	RegionHumongous   = 'H' // the first of an object's
	RegionContinued   = 'C'
)

func (c *checker) step(s *CycleStep) {
	c.require(c.openCycle != nil && c.openCycle.ID == s.Cycle, "a step belongs to no cycle")
	if s.Before != nil || s.After != nil {
		c.spaces(s.Before)
		c.spaces(s.After)
	}
	c.tallies(s.Born)
	c.moves(s.BornOld)
	for _, cleared := range s.Cleared {
		c.tallies(cleared.Tallies)
	}
	for i := range s.Frames {
		c.frame(&s.Frames[i])
	}
}

func (c *checker) grid(g *Grid) {
	c.within("the number of regions", len(g.Cells), maxCells)
	c.require(len(g.Kinds) == len(g.Cells), "a grid lacks cells")
	for _, cell := range g.Cells {
		c.within("percentage", cell[0], 101)
		c.within("percentage", cell[1], 101)
		c.site(cell[2])
	}
	for _, i := range g.Chosen {
		c.within("region", i, len(g.Cells))
	}
}
