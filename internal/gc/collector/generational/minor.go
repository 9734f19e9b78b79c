package generational

import (
	"github.com/tenure/tenure/internal/gc/collector/generations"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// minor empties eden and the from-space, or says why it could not.
func (c *Collector) minor(gc *world.Collection) (trouble world.Reason) {
	g := c.guarantee()
	g.ID = gc.ID
	c.w.Publish(g)
	if !g.Holds {
		c.promoted.Add(0)
		return world.ReasonGuaranteeRefused
	}

	e := c.evacuator
	e.Begin(gc, trace.Evacuation{To: &c.To, Old: &c.Old, Threshold: c.tenuringAge, Grow: c.growOld, Warmer: c.warmer})
	e.Roots()
	e.Remembered() // by invariant 2, the rest of old can be skipped
	e.Drain()
	e.WeakRefs()
	out := e.End()

	c.promoted.Add(float32(out.Promoted))
	c.From, c.To = c.To, c.From
	gc.Survey = c.minorSurvey(out)
	if out.Stranded.Size != 0 {
		c.w.Publish(world.PromotionFailed{ID: gc.ID, Object: out.Stranded})
		return world.ReasonPromotionFailed // invariant 4
	}
	generations.Empty(c.w, &c.Eden)
	generations.Empty(c.w, &c.To)
	c.setTenuringAge(gc, out)
	return ""
}

// guarantee judges whether old can probably take what a minor collection promotes.
func (c *Collector) guarantee() world.GuaranteeChecked {
	g := world.GuaranteeChecked{
		ToSpaceEmpty: c.To.Empty(),
		Available:    uint64(c.OldArea.Limit - c.Old.Top),
		YoungUsed:    uint64(c.YoungUsed()),
		Estimate:     uint64(c.promoted.Padded()),
	}
	g.Holds = g.ToSpaceEmpty && g.Available >= min(g.YoungUsed, g.Estimate)
	return g
}

// setTenuringAge takes the first age at which the survivors, counted from the
// youngest, exceed their share of the survivor space.
func (c *Collector) setTenuringAge(gc *world.Collection, out trace.Outcome) {
	desired := uint64(c.To.Capacity()) / object.WordSize * c.cfg.TargetSurvivorRatio / 100 * object.WordSize
	most := int(c.cfg.MaxTenuringThreshold)
	c.tenuringAge = out.Ages.Threshold(desired, most)
	gc.LogThreshold(desired, c.tenuringAge)
	gc.LogAges(&out.Ages, c.tenuringAge)
	c.w.Publish(world.AgesComputed{
		ID: gc.ID, Bytes: out.Ages, DesiredSurvivorSize: desired,
		Threshold: c.tenuringAge, MaxThreshold: most, Promoted: uint64(out.Promoted),
	})
}
