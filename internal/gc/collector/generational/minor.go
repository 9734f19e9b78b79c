package generational

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// minor empties eden and the from-space, or says why it could not.
func (c *Collector) minor(gc *world.Collection) (trouble world.Reason) {
	g := c.guarantee()
	g.ID = gc.ID
	c.w.Publish(g)
	if !g.Holds {
		c.promoted.add(0)
		return world.ReasonGuaranteeRefused
	}

	e := c.evacuator
	e.Begin(gc, trace.Evacuation{To: &c.to, Old: &c.old, Threshold: c.tenuringAge, Grow: c.growOld, Warmer: c.warmer})
	e.Roots()
	e.Remembered() // by invariant 2, the rest of old can be skipped
	e.Drain()
	e.WeakRefs()
	out := e.End()

	c.promoted.add(out.Promoted)
	c.from, c.to = c.to, c.from
	gc.Survey = c.minorSurvey(out)
	if out.Stranded.Size != 0 {
		c.w.Publish(world.PromotionFailed{ID: gc.ID, Object: out.Stranded})
		return world.ReasonPromotionFailed // invariant 4
	}
	c.empty(&c.eden)
	c.empty(&c.to)
	c.setTenuringAge(gc, out)
	return ""
}

// guarantee judges whether old can probably take what a minor collection promotes.
func (c *Collector) guarantee() world.GuaranteeChecked {
	g := world.GuaranteeChecked{
		ToSpaceEmpty: c.to.Empty(),
		Available:    uint64(c.oldArea.Limit - c.old.Top),
		YoungUsed:    uint64(c.eden.Used() + c.from.Used()),
		Estimate:     c.promoted.estimate(),
	}
	g.Holds = g.ToSpaceEmpty && g.Available >= min(g.YoungUsed, g.Estimate)
	return g
}

func (c *Collector) empty(s *space.Bump) {
	c.poison(s.Bottom, s.Top)
	s.Top = s.Bottom
}

func (c *Collector) poison(lo, hi uintptr) {
	if c.cfg.StressGC != 0 && lo < hi {
		c.w.Memory.Poison(lo, hi)
	}
}

// setTenuringAge takes the first age at which the survivors, counted from the
// youngest, exceed their share of the survivor space.
func (c *Collector) setTenuringAge(gc *world.Collection, out trace.Outcome) {
	desired := uint64(c.to.Capacity()) / object.WordSize * c.cfg.TargetSurvivorRatio / 100 * object.WordSize
	age, total := 1, uint64(0)
	for ; age <= object.MaxAge; age++ {
		if total += out.Ages[age]; total > desired {
			break
		}
	}
	most := int(c.cfg.MaxTenuringThreshold)
	c.tenuringAge = min(age, most)
	c.w.Publish(world.AgesComputed{
		ID: gc.ID, Bytes: out.Ages, DesiredSurvivorSize: desired,
		Threshold: c.tenuringAge, MaxThreshold: most, Promoted: uint64(out.Promoted),
	})
}

// A paddedAverage estimates the bytes that a minor collection promotes: their
// average plus three deviations. A sample of 0 leaves the deviation alone.
type paddedAverage struct {
	average   world.Average
	deviation float32
}

func newPaddedAverage() paddedAverage { return paddedAverage{average: world.Average{Weight: 10}} }

func (p *paddedAverage) add(bytes uintptr) {
	sample := float32(bytes)
	p.average.Add(sample)
	if distance := sample - p.average.Value(); bytes != 0 {
		p.deviation = p.average.Blend(p.deviation, max(distance, -distance))
	}
}

func (p *paddedAverage) estimate() uint64 { return uint64(p.average.Value() + float32(3*p.deviation)) }
