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
		visit(c.From.Bottom, c.From.Top, world.Young)
		visit(c.Old.Top-out.Promoted, c.Old.Top, world.Promoted)
	}}
}
