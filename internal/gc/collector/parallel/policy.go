package parallel

import (
	"time"

	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// HotSpot's constants for the adaptive size policy.
const (
	readyAfter = 5 // young collections, before survivor spaces are resized or anything shrinks

	// At first a generation grows by a supplement too, in percent, which is halved after so many collections.
	firstSupplement              = 80
	youngHalfLife, oldHalfLife   = 8, 2
	tolerance                    = 1.1 // how far the two costs may differ before the tenuring threshold moves
	fadeAfter                    = 10  // usual intervals without a full collection, from when its cost counts less
	overheadRounds, softClearing = 5, 4
)

// A policy sizes the spaces by the costs of past collections. Its times are package cost's.
type policy struct {
	cfg *world.Config
	// eden and survivor are the sizes that it wants, and promotion the room in old.
	eden, promotion, survivor uintptr

	young, full        history
	survived, promoted world.PaddedAverage
	edenLive, oldLive  world.Average

	futile                 int  // full collections in a row that were over the limit of overhead
	overLimit              bool // so the request is to fail
	clearSoft, softCleared bool // the next full collection is to clear every soft reference; the last one has
}

// A history is that of one kind of collection.
type history struct {
	count          int
	since          time.Duration // the last one
	pause          world.PaddedAverage
	cost, interval world.Average // its share of the time from the end of one to the end of the next, and that time
	bySize         trend         // how the pause varies with the size that the policy sets
	supplement     uintptr
}

func newPolicy(cfg *world.Config, eden, promotion, survivor uintptr) *policy {
	times, sizes := world.Average{Weight: uint32(cfg.AdaptiveTimeWeight)}, world.Average{Weight: uint32(cfg.AdaptiveSizePolicyWeight)}
	fresh := history{pause: world.PaddedAverage{Average: times, Padding: 1}, cost: times, interval: times, supplement: firstSupplement}
	return &policy{
		cfg: cfg, eden: eden, promotion: promotion, survivor: survivor, young: fresh, full: fresh, edenLive: sizes, oldLive: sizes,
		survived: world.PaddedAverage{Average: sizes, Padding: float32(cfg.SurvivorPadding)},
		promoted: world.PaddedAverage{Average: sizes, Padding: float32(cfg.PromotedPadding), SkipsZero: true},
	}
}

// run lets time pass.
func (p *policy) run(d time.Duration) { p.young.since, p.full.since = p.young.since+d, p.full.since+d }

// learnsFrom reports whether a collection says anything of the program's needs.
func (p *policy) learnsFrom(cause world.Cause) bool {
	return cause == world.CauseAllocationFailure || cause == world.CauseErgonomics || cause.ByUser() && p.cfg.UseAdaptiveSizePolicyWithSystemGC
}

func (p *policy) afterYoung(cause world.Cause, pause time.Duration) {
	if p.run(pause); p.learnsFrom(cause) || !cause.ByUser() && cause != world.CauseStress {
		p.young.add(pause, p.eden)
	}
	p.young.since = 0
}

func (p *policy) afterFull(cause world.Cause, pause time.Duration) {
	if p.run(pause); p.learnsFrom(cause) {
		p.full.add(pause, p.promotion)
	}
	p.full.since = 0
}

func (h *history) add(pause time.Duration, size uintptr) {
	h.count++
	h.pause.Add(float32(pause.Seconds()))
	h.cost.Add(float32(pause) / float32(h.since))
	h.interval.Add(float32(h.since))
	h.bySize.add(float64(size), pause.Seconds())
}

// noteSurvivors takes a young collection that has succeeded. After an overflow, what was promoted would have survived too.
func (p *policy) noteSurvivors(overflowed bool, survived, promoted uintptr) {
	if overflowed {
		survived += promoted
	}
	p.survived.Add(float32(survived))
	p.promoted.Add(float32(promoted))
	p.futile = 0
}

func (p *policy) promotionEstimate() uintptr { return uintptr(p.promoted.Padded()) }

// cost returns the share of the time that collections take.
func (p *policy) cost() float64 { return min(1, float64(p.young.cost.Value()+p.full.cost.Value())) }

// goal returns the first of the three that is not met, with the cost that counts for it.
func (p *policy) goal() (world.Goal, float64) {
	full := float64(p.full.cost.Value())
	if usual := fadeAfter * float64(p.full.interval.Value()); usual > 0 && float64(p.full.since) > usual {
		full *= usual / float64(p.full.since)
	}
	cost := min(1, full+float64(p.young.cost.Value()))
	switch {
	case p.young.exceeds(p.cfg.MaxGCPauseMillis) || p.full.exceeds(p.cfg.MaxGCPauseMillis):
		return world.GoalPause, cost
	case cost > p.allowedCost():
		return world.GoalThroughput, cost
	}
	return world.GoalFootprint, cost
}

func (p *policy) allowedCost() float64 { return 1 / (1 + float64(p.cfg.GCTimeRatio)) }

func (h *history) exceeds(millis uint64) bool {
	return float64(h.pause.Padded()) > float64(millis)/1000
}

// sizeSurvivors sets the size of a survivor space, and returns the step that the tenuring threshold takes.
func (p *policy) sizeSurvivors(figures world.Figures, overflowed bool, most uintptr) (step int) {
	if !p.cfg.UsePSAdaptiveSurvivorSizePolicy || p.young.count < readyAfter {
		return 0
	}
	wanted := max(grain, mem.AlignUp(uintptr(p.survived.Padded()), grain))
	p.survivor = min(wanted, most)
	figures[world.FigureSurviving], figures[world.FigureSurvivorMost] = uint64(p.survived.Padded()), uint64(most)
	switch young, full := p.young.cost.Value(), p.full.cost.Value(); {
	case overflowed || wanted > most || young > full*tolerance:
		return -1
	case full > young*tolerance:
		return 1
	}
	return 0
}

// grown returns a size with this kind of collection's share of an increment.
func (p *policy) grown(h *history, size uintptr, percent uint64) uintptr {
	increment := mem.AlignUp(size/100*(uintptr(percent)+h.supplement), grain)
	return size + uintptr(float64(h.cost.Value())/p.cost()*float64(increment))
}

func (p *policy) decrement(size uintptr, percent uint64) uintptr {
	return size / 100 * uintptr(percent) / uintptr(p.cfg.AdaptiveSizeDecrementScaleFactor)
}

// shrunk returns a size without its share, among both, of a decrement.
func (p *policy) shrunk(size, other uintptr, percent uint64) uintptr {
	if p.young.count < readyAfter {
		return size
	}
	return size - uintptr(float64(size)/float64(max(size+other, 1))*float64(p.decrement(size, percent)))
}

func (p *policy) sizeEden(figures world.Figures, eden *space.Bump, most uintptr) {
	p.edenLive.Add(float32(eden.Used()))
	size, percent := eden.Capacity(), p.cfg.YoungGenerationSizeIncrement
	goal, cost := p.goal()
	tooLong := goal == world.GoalPause && p.young.pause.Padded() > p.full.pause.Padded()
	if goal != world.GoalPause && p.young.exceeds(p.cfg.MaxGCMinorPauseMillis) {
		goal, tooLong = world.GoalPause, true
	}
	switch {
	case tooLong && p.young.bySize.rises():
		size -= mem.AlignDown(p.decrement(size, percent), grain)
	case goal == world.GoalThroughput:
		size = p.grown(&p.young, size, percent)
	case goal == world.GoalFootprint:
		size = p.shrunk(size, p.promotion, percent)
	}
	if p.eden, most = max(grain, mem.AlignUp(size, grain)), mem.AlignDown(most, grain); p.eden > most {
		p.eden = max(most, eden.Capacity())
	}
	figures[world.FigureEdenGoal] = uint64(goal)
	figures[world.FigureCostPerMille], figures[world.FigureGoalPerMille] = uint64(1000*cost+0.5), uint64(1000*p.allowedCost()+0.5)
}

func (p *policy) sizeOld(live, eden, maxOld uintptr) {
	p.oldLive.Add(float32(live))
	size, percent := p.promotion, p.cfg.TenuredGenerationSizeIncrement
	switch goal, _ := p.goal(); {
	case goal == world.GoalThroughput:
		size = p.grown(&p.full, size, percent)
	case goal == world.GoalFootprint:
		size = p.shrunk(size, eden, percent)
	case p.young.pause.Padded() <= p.full.pause.Padded() && p.full.bySize.rises():
		size -= mem.AlignDown(p.decrement(size, percent), grain)
	}
	most := max(maxOld-min(maxOld, uintptr(p.oldLive.Value())), p.promotion)
	p.promotion = min(max(grain, mem.AlignUp(size, grain)), mem.AlignDown(most, grain))
}

// oldFree returns the room that old should have above its live bytes.
func (p *policy) oldFree(live uintptr) uintptr {
	at := func(percent uint64) uintptr {
		return uintptr(min(float64(live+1)*float64(percent)/float64(100-percent), world.MaxHeap))
	}
	return min(max(p.promotion+p.promotionEstimate(), at(p.cfg.MinHeapFreeRatio)), at(p.cfg.MaxHeapFreeRatio))
}

func (p *policy) decay(full bool) {
	if full && p.full.count%oldHalfLife == 0 {
		p.full.supplement /= 2
	} else if !full && p.young.count >= readyAfter && p.young.count%youngHalfLife == 0 {
		p.young.supplement /= 2
	}
}

// checkOverhead counts the full collections in a row that take nearly all the time and leave nearly no room.
func (p *policy) checkOverhead(figures world.Figures, edenLive, maxEden, maxOld uintptr) {
	tight := func(live float64, most uintptr) bool {
		return float64(most)-live < float64(most)*float64(p.cfg.GCHeapFreeLimit)/100
	}
	if p.cost() <= float64(p.cfg.GCTimeLimit)/100 || !tight(float64(p.oldLive.Value()), maxOld) ||
		!tight(min(float64(edenLive), float64(p.edenLive.Value())), maxEden) {
		p.futile = 0
		return
	}
	p.futile++
	figures[world.FigureFutile] = uint64(p.futile)
	if p.cfg.UseGCOverheadLimit {
		if p.clearSoft = p.futile == softClearing; p.futile >= overheadRounds {
			p.overLimit, p.futile = true, 0
		}
	}
}

// A trend is a line fitted by least squares.
type trend struct{ n, x, y, xx, xy float64 }

func (t *trend) add(x, y float64) { *t = trend{t.n + 1, t.x + x, t.y + y, t.xx + x*x, t.xy + x*y} }

// rises reports whether a smaller x is likely to give a smaller y, or nothing is known.
func (t *trend) rises() bool { return t.n*t.xx <= t.x*t.x || t.n*t.xy >= t.x*t.y }
