package g1

import (
	"cmp"
	"fmt"
	"math"
	"sort"
	"time"

	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// firstByteCost is HotSpot's cautious guess, in nanoseconds by the number of workers, at what copying
// a byte takes. It fades slowly, which is why the young generation starts small and grows.
var firstByteCost = [...]float64{60, 30, 30, 15, 15, 10, 10, 9}

// bufferWaste is the share that is allowed for the unused ends of promotion buffers.
const bufferWaste = 0.1

// sizing chooses how many regions may be young. Its times are package cost's, in nanoseconds.
type sizing struct {
	youngTarget int
	youngRule   world.YoungRule
	firstEden   uintptr
	// fixedLeast and fixedMost are the bounds that flags have set, in regions, or 0.
	fixedLeast, fixedMost int
	byRatio               bool

	confidence                     float64
	edenSurvival, survivorSurvival survival
	byteCost, pendingCards         series
	// fromSurvivors and fromOld are the bytes that the next pause is likely to copy from those.
	fromSurvivors, fromOld float64
}

func (c *Collector) initSizing() {
	cfg := c.cfg
	c.confidence = float64(cfg.G1ConfidencePercent) / 100
	c.edenSurvival, c.survivorSurvival = newSurvival(c.confidence), newSurvival(c.confidence)
	c.byteCost.add(firstByteCost[min(int(c.workers), len(firstByteCost))-1])

	if c.byRatio = cfg.IsGiven("NewRatio"); c.byRatio && cfg.NewSize+cfg.MaxNewSize != 0 {
		c.w.Logf(world.TopicErgoWarning, "-XX:NewSize and -XX:MaxNewSize override -XX:NewRatio")
		c.byRatio = false
	}
	if cfg.MaxNewSize != 0 && cfg.NewSize > cfg.MaxNewSize {
		c.w.Publish(world.Warning{Text: fmt.Sprintf("NewSize (%dk) is greater than the MaxNewSize (%dk). A new max generation size of %[1]dk will be used.",
			cfg.NewSize>>10, cfg.MaxNewSize>>10)})
		cfg.MaxNewSize = cfg.NewSize
	}
	inRegions := func(size uint64) int { return int(min(size, max(1, min(size>>c.shift, uint64(len(c.all)))))) }
	c.fixedLeast, c.fixedMost = inRegions(cfg.NewSize), inRegions(cfg.MaxNewSize)
	_, most := c.youngBounds(len(c.all))
	cfg.MaxNewSize = uint64(c.bytes(most))
	c.retarget()
	c.firstEden = min(c.bytes(c.youngTarget), c.capacity())
}

// youngBounds returns those for a heap of so many regions.
func (c *Collector) youngBounds(heap int) (least, most int) {
	if c.byRatio {
		n := max(1, int(uint64(heap)/(c.cfg.NewRatio+1)))
		return n, n
	}
	share := func(percent uint64) int { return max(1, heap*int(percent)/100) }
	least, most = cmp.Or(c.fixedLeast, share(c.cfg.G1NewSizePercent)), cmp.Or(c.fixedMost, share(c.cfg.G1MaxNewSizePercent))
	if c.fixedLeast == 0 {
		least = min(least, most)
	}
	return least, max(least, most)
}

// adaptive reports whether the pause goal has a say.
func (c *Collector) adaptive() bool {
	return !c.byRatio && (c.fixedLeast == 0 || c.fixedLeast != c.fixedMost)
}

func (c *Collector) pauseGoal() float64 {
	return float64(c.cfg.MaxGCPauseMillis) * float64(time.Millisecond)
}

// retarget sets the number of young regions for the next pause. It returns what that would be with enough room.
func (c *Collector) retarget() (unbounded int) {
	c.predictSurvivors()
	survivors := c.count[survivorRegion]
	least, most := c.youngBounds(c.committed())
	room := max(0, c.count[freeRegion]-(c.committed()*int(c.cfg.G1ReservePercent)+99)/100)
	unbounded, c.youngRule = least, world.YoungFixed
	if c.adaptive() {
		// The program must run for the rest of the interval between two pauses.
		rest := time.Duration(min(c.cfg.GCPauseIntervalMillis-c.cfg.MaxGCPauseMillis, math.MaxInt32)) * time.Millisecond
		least = max(least, survivors+max(1, min(most, int(cost.Allocated(rest)>>c.shift))))
		if unbounded, c.youngRule = least, world.YoungLeast; c.stage == youngOnly && most > least {
			unbounded, c.youngRule = c.largestYoung(least, most, room)
		}
	}
	c.youngTarget = max(min(unbounded, room), least, survivors+1)
	if unbounded > c.youngTarget {
		c.youngRule = world.YoungRoom
	}
	return unbounded
}

// largestYoung returns the most regions within the bounds whose pause meets the goal, and whose survivors fit in the room.
func (c *Collector) largestYoung(least, most, room int) (int, world.YoungRule) {
	survivors := c.count[survivorRegion]
	inTime := func(young int) bool { return c.predictPause(young-survivors) <= c.pauseGoal() }
	fits := func(young int) bool {
		eden := young - survivors
		return eden < room && c.edenSurvival.through(eden)*(1+bufferWaste) <= c.confidence*float64(room-eden)
	}
	n := least + sort.Search(most-least, func(i int) bool { return !inTime(least+i+1) || !fits(least+i+1) })
	switch {
	case n == most:
		return n, world.YoungMost
	case !inTime(n + 1):
		return n, world.YoungPauseGoal
	}
	return n, world.YoungRoom
}

// predictPause returns the time of a young pause with so many regions of eden.
func (c *Collector) predictPause(eden int) float64 {
	bytes := c.fromSurvivors + c.edenSurvival.through(eden)*float64(c.size)
	fixed := cost.Pause + c.workers.Cards(int(c.pendingCards.predict(c.confidence))) + time.Duration(eden+c.count[survivorRegion])*cost.Region
	return float64(fixed) + bytes*c.byteCost.predict(c.confidence)
}

func (c *Collector) predictSurvivors() {
	c.fromSurvivors, c.fromOld = 0, 0
	for i, r := range c.survivors {
		age := len(c.survivors) - 1 - i
		c.fromSurvivors += float64(r.Used()) * (c.survivorSurvival.through(age) - c.survivorSurvival.through(age-1))
	}
	for _, r := range c.candidates[:min(c.minChosen, len(c.candidates))] {
		c.fromOld += float64(r.Used() - r.garbage)
	}
}

// likelySurvivors returns the bytes that a pause would copy from the young regions now.
func (c *Collector) likelySurvivors() uintptr {
	return uintptr(c.edenSurvival.through(c.count[edenRegion])*float64(c.size) + c.fromSurvivors)
}

// regionsToCopyInto returns how many free regions a pause would need now.
func (c *Collector) regionsToCopyInto() int {
	withWaste := func(bytes float64) int { return c.regionsFor(uintptr(bytes * (1 + bufferWaste))) }
	return withWaste(float64(c.likelySurvivors())) + withWaste(c.fromOld)
}

// mustPrevent reports whether taking some regions would leave too few for the next pause.
func (c *Collector) mustPrevent(taking int) bool {
	left := c.count[freeRegion] - taking
	return c.cfg.G1UsePreventiveGC && (c.count.young() > 0 || len(c.candidates) > 0) && left >= 0 && c.regionsToCopyInto() > left
}

// survivorLimit returns how many regions a pause may fill with survivors.
func (c *Collector) survivorLimit() int {
	return int((uint64(c.youngTarget)-1)/c.cfg.SurvivorRatio) + 1
}

func (c *Collector) desiredSurvivors() uint64 {
	return uint64(c.bytes(c.survivorLimit())) / object.WordSize * c.cfg.TargetSurvivorRatio / 100 * object.WordSize
}

// youngFigures gives the state in which a young pause begins.
func (c *Collector) youngFigures(started world.CollectionStarted) world.Figures {
	figures := world.Figures{
		world.FigureEden: uint64(c.count[edenRegion]), world.FigureYoungLimit: uint64(c.youngTarget), world.FigureYoungRule: uint64(c.youngRule),
		world.FigurePause: uint64(c.predictPause(c.count[edenRegion])), world.FigurePauseGoal: uint64(min(c.pauseGoal(), math.MaxInt64)),
		world.FigureFree: uint64(c.count[freeRegion]),
	}
	if started.Cause == world.CausePreventive {
		figures[world.FigureNeeded] = uint64(c.regionsToCopyInto())
	} else {
		c.noteCause(figures, started)
	}
	return figures
}

// noteCause gives the figures of a periodic collection, and of a humongous request that has no place.
func (c *Collector) noteCause(figures world.Figures, started world.CollectionStarted) {
	if started.Cause == world.CausePeriodic {
		interval, _ := c.periodicFlags()
		figures[world.FigureInterval] = uint64(interval)
	}
	if size := uintptr(started.Request.Size); c.isHumongous(size) {
		n := c.regionsFor(size)
		if first, longest := c.run(n); first < 0 {
			figures[world.FigureNeeded], figures[world.FigureLongestRun] = uint64(n), uint64(longest)
			figures[world.FigureFree] = uint64(c.count[freeRegion] + c.count[uncommitted])
		}
	}
}

// learn moves on to the next stage after a young pause, and plans the next.
func (c *Collector) learn(gc *world.Collection, pendingCards int, promoted uintptr, succeeded bool) {
	wasMixed := c.stage == mixed
	switch {
	case c.stage == beforeMixed:
		c.stage = mixed
	case wasMixed && len(c.candidates) == 0:
		c.stage = youngOnly
		c.considerCycle()
	}
	if succeeded {
		if c.byteCost.add(c.workers.CopyByte()); !wasMixed {
			c.pendingCards.add(float64(pendingCards))
		}
	}
	unbounded := c.retarget()
	c.notePeriod(promoted, c.bytes(unbounded), wasMixed, gc.Cause == world.CausePeriodic)
}
