package g1

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/world"
)

// referrerCost is the time of finding the references to an old object, as a share of that of copying it.
const referrerCost = 0.5

func (r *region) live() uintptr { return r.Used() - r.garbage }

// reclaimable counts the unused end too, as emptying the region frees that.
func (r *region) reclaimable() uintptr { return r.Capacity() - r.live() }

// worthCopying reports whether little enough of an old region is alive.
func (c *Collector) worthCopying(r *region) bool {
	return r.live() < c.size*uintptr(c.cfg.G1MixedGCLiveThresholdPercent)/100
}

// rankCandidates lists the regions for mixed pauses. The least gainful are left out as long as their garbage can be put up with.
func (c *Collector) rankCandidates(figures world.Figures) {
	for r := range c.each(oldRegion, humongousRegion) {
		switch {
		case r.tracking != rebuilding:
		case r.leaf:
			c.track(r, complete)
		case c.worthCopying(r):
			c.track(r, complete)
			c.candidates = append(c.candidates, r)
		default:
			c.track(r, untracked)
		}
	}
	slices.SortStableFunc(c.candidates, func(a, b *region) int { return cmp.Compare(a.live(), b.live()) })
	share := func() int { return (len(c.candidates)-1)/int(max(1, min(c.cfg.G1MixedGCCountTarget, 1<<30))) + 1 }
	allowed := c.capacity() * uintptr(c.cfg.G1HeapWastePercent) / 100
	for least := share(); len(c.candidates) > least; {
		last := c.candidates[len(c.candidates)-1]
		if last.reclaimable() > allowed {
			break
		}
		allowed -= last.reclaimable()
		c.track(last, untracked)
		c.candidates = c.candidates[:len(c.candidates)-1]
	}
	c.minChosen = share()
	if figures[world.FigureCandidates] = uint64(len(c.candidates)); len(c.candidates) > 0 {
		c.stage = beforeMixed
		noteContents(figures, c.candidates)
	}
}

func noteContents(figures world.Figures, regions []*region) {
	for _, r := range regions {
		figures[world.FigureGarbage] += uint64(r.garbage)
		figures[world.FigureLive] += uint64(r.live())
	}
}

// chooseOld takes a mixed pause's share of the candidates, and more while the pause goal allows.
func (c *Collector) chooseOld(figures world.Figures) []*region {
	most := max(c.minChosen, (c.committed()*int(c.cfg.G1OldCSetRegionThresholdPercent)+99)/100)
	pause, n, rule := c.predictPause(c.count[edenRegion]), 0, world.OldAll
	for ; n < len(c.candidates); n++ {
		with := pause + float64(cost.Region) + float64(c.candidates[n].live())*(1+referrerCost)*c.byteCost.predict(c.confidence)
		switch {
		case n < c.minChosen:
		case n >= most:
			rule = world.OldMost
		case !c.adaptive():
			rule = world.OldLeast
		case with > c.pauseGoal():
			rule = world.OldPauseGoal
		}
		if rule != world.OldAll {
			break
		}
		pause = with
	}
	chosen := c.candidates[:n:n]
	figures[world.FigureCandidates], figures[world.FigureChosen] = uint64(len(c.candidates)), uint64(n)
	figures[world.FigurePause], figures[world.FigureOldRule] = uint64(pause), uint64(rule)
	noteContents(figures, chosen)
	c.candidates = c.candidates[n:]
	return chosen
}

func (c *Collector) dropCandidates() {
	for _, r := range c.candidates {
		c.track(r, untracked)
	}
	c.candidates, c.stage = nil, youngOnly
}
