package recording

import (
	"errors"
	"fmt"
)

// Limits that no VM reaches, and that keep a reader's loops short.
const (
	maxSpaces = 8
	maxAge    = 16
	maxDepth  = 64
	maxCells  = 1 << 16
)

// A checker holds a record to what came before it, and keeps the first fault.
type checker struct {
	*Recording
	err error
}

func (c *checker) within(what string, n, limit int) {
	if c.err == nil && (n < 0 || n >= limit) {
		c.err = fmt.Errorf("%s %d is out of range", what, n)
	}
}

func (c *checker) require(ok bool, fault string) {
	if c.err == nil && !ok {
		c.err = errors.New(fault)
	}
}

func (c *checker) site(n int)  { c.within("site", n, len(c.Sites)) }
func (c *checker) group(n int) { c.within("group", n, len(c.Groups)) }

func (r *Recording) check(record *Record) error {
	c := checker{Recording: r}
	c.require((record.Start != nil) == (r.Start.Spaces == nil), "the start record must come first, and once")
	c.require(r.End == nil, "a record follows the end")
	if s := record.Start; s != nil {
		c.require(len(s.Spaces) > 0 && len(s.Spaces) <= maxSpaces, "the heap has no spaces, or too many")
	}
	if g := record.Group; g != nil {
		c.site(g.Site)
	}
	if record.Collection != nil {
		c.collection(record.Collection)
	}
	if record.CycleStep != nil {
		c.step(record.CycleStep)
	}
	if record.Trace != nil {
		c.trace(record.Trace)
	}
	if l := record.Look; l != nil {
		c.require(len(l.Holdings) > 0, "a look has no holdings")
		c.account(&l.Account)
	}
	if o := record.OutOfMemory; o != nil {
		c.site(o.Site)
		c.request(o.Request)
		c.spaces(o.Spaces)
	}
	if v := record.Compiled; v != nil {
		c.group(v.Group)
	}
	return c.err
}

func (c *checker) spaces(spaces []Space) {
	c.require(len(spaces) == len(c.Start.Spaces), "the number of spaces has changed")
}

func (c *checker) request(r *Request) {
	if r != nil {
		c.group(r.Group)
	}
}

func (c *checker) tallies(lists ...Tallies) {
	for _, list := range lists {
		for _, t := range list {
			c.group(t.Group)
			c.require(t.Objects > 0, "a tally counts no object")
		}
	}
}

func (c *checker) moves(moves []Move) {
	for _, m := range moves {
		c.within("age", m.Age, maxAge)
		c.tallies(m.Tallies)
		c.tallies(m.Unused)
	}
}

func (c *checker) collection(gc *Collection) {
	c.require(gc.ID >= 0, "a collection's number is negative")
	c.site(gc.Site)
	c.request(gc.Request)
	c.request(gc.Stranded)
	c.spaces(gc.Before)
	c.spaces(gc.After)
	c.tallies(gc.Born, gc.Old)
	c.moves(gc.BornOld)
	c.moves(gc.Moves)
	for _, cohort := range gc.Young {
		c.within("age", cohort.Age, maxAge)
		c.tallies(cohort.Tallies)
	}
	for _, cleared := range gc.Cleared {
		c.tallies(cleared.Tallies)
	}
	if gc.Ring != nil {
		c.steps(gc.Ring.Steps)
		c.require(len(gc.Ring.Counts) == len(gc.Ring.Steps), "a ring lacks counts")
	}
	if gc.Ages != nil {
		c.within("age", len(gc.Ages.Bytes), maxAge)
	}
	for i := range gc.Frames {
		c.frame(&gc.Frames[i])
	}
}

func (c *checker) frame(f *Frame) {
	c.within("the number of spaces", len(f.Spaces), maxSpaces+1)
	if f.Grid != nil {
		c.grid(f.Grid)
	}
	for _, s := range f.Spaces {
		cells := 0
		for _, run := range s.Runs {
			c.within("a run of", run[0], maxCells-cells)
			c.site(run[1])
			c.within("cell state", run[2], CellDead+1)
			cells += run[0]
		}
	}
}

func (c *checker) steps(steps []Step) {
	c.require(len(steps) > 0, "a path is empty")
	for _, s := range steps {
		c.group(s.Group)
	}
}

func (c *checker) held(list ...Held) {
	for _, h := range list {
		c.steps(h.Path.Steps)
	}
}

func (c *checker) account(a *Account) {
	depths := make([]int, len(a.Holdings))
	for i, h := range a.Holdings {
		if i > 0 {
			c.within("holder", h.Holder, len(c.Holders))
			if c.within("holding", h.Parent, i); c.err == nil {
				depths[i] = depths[h.Parent] + 1
				c.within("the depth", depths[i], maxDepth)
			}
		}
		if c.tallies(h.Contents); h.Path != nil {
			c.steps(h.Path.Steps)
		}
	}
	for _, e := range a.Excesses {
		c.site(e.Site)
		if c.within("holding", e.Holding, len(a.Holdings)); e.Path != nil {
			c.steps(e.Path.Steps)
		}
	}
	for _, s := range a.Shares {
		c.within("holding", s.Holding, len(a.Holdings))
		c.within("holding", s.Other, len(a.Holdings))
	}
}

func (c *checker) trace(t *Trace) {
	c.account(&t.Account)
	c.spaces(t.Spaces)
	c.tallies(t.Born, t.Live, t.LiveOld, t.Soft, t.Finalizing)
	c.moves(t.BornOld)
	c.held(t.Resurrected...)
	for _, p := range t.Paths {
		c.steps(p.Steps)
	}
	for _, r := range t.Retainers {
		c.held(r.Contents...)
	}
	for _, thread := range t.Threads {
		for _, f := range thread.Frames {
			for _, s := range f.Slots {
				c.group(s.Group)
			}
		}
	}
	for _, s := range t.StaleSlots {
		c.site(s.Stored)
		c.site(s.Standing)
		c.group(s.Group)
		c.held(s.Largest)
	}
	for _, p := range t.PinnedKeys {
		c.steps(p.ToValue.Steps)
		c.steps(p.ToKey)
	}
	for _, n := range t.Nepotism {
		c.group(n.Group)
	}
	if t.Frame != nil {
		c.frame(t.Frame)
	}
	if t.Backlog != nil {
		c.require(len(t.Backlog.Waiting) > 0, "a backlog is empty")
		c.tallies(t.Backlog.Waiting)
	}
}
