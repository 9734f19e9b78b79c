package generational

import (
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// minorSurvey describes the copies that an evacuation made, once the survivor
// spaces have changed places.
func (c *Collector) minorSurvey(out trace.Outcome) world.Survey {
	complete := out.Stranded.Size == 0
	return world.Survey{AllYoung: complete, Threshold: c.tenuringAge, Each: func(visit func(lo, hi uintptr, p world.Place)) {
		visit(c.from.Bottom, c.from.Top, world.Young)
		visit(c.old.Top-out.Promoted, c.old.Top, world.Promoted)
	}}
}

// fullSurvey is made between marking and sliding. Objects keep their order, so
// the young ones that reach old are the last there.
func (c *Collector) fullSurvey() world.Survey {
	if c.cfg.Watcher == nil {
		return world.Survey{}
	}
	young := c.spaces()[1:]
	var live uintptr
	for _, s := range young {
		live += c.slider.Live(s)
	}
	return world.Survey{Whole: true, AllYoung: true, Each: func(visit func(lo, hi uintptr, p world.Place)) {
		promoted := live
		for _, s := range young {
			visit(s.Bottom, s.Top, world.Young)
			promoted -= s.Used()
		}
		visit(c.old.Bottom, c.old.Top-promoted, world.Stayed)
		visit(c.old.Top-promoted, c.old.Top, world.Promoted)
	}}
}
