package tune

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/record/recording"
)

// A reason is a change of flags, and what in a recording speaks for it.
type reason struct {
	flags []string
	why   string
}

// The places of the spaces in a recording of the three collectors.
const eden, survivor, old = 0, 1, 2

// A profile is what a recording shows that flags could change.
type profile struct {
	heap, young, survivor uint64 // the largest capacities
	live                  uint64 // the most that a full collection left
	copied, promoted      uint64 // by young collections
	grew                  bool
	youngs, fulls         int
	youngTime, fullTime   time.Duration // without those that the program or metaspace asked for
	words                 map[string]int
	rules                 map[string]uint64 // bytes that reached old
	humongous, metaspace  uint64            // the mean size of such objects; the most committed
}

func profileOf(r *run) profile {
	p := profile{heap: r.report.Run.MaxHeap, words: map[string]int{}, rules: map[string]uint64{}}
	for _, e := range r.Recording.Events {
		gc := e.Collection
		if gc == nil {
			continue
		}
		p.words[gc.Word]++
		p.metaspace = max(p.metaspace, gc.Areas.MetaspaceCommitted)
		p.young, p.survivor = max(p.young, gc.Before[eden].Capacity+2*gc.Before[survivor].Capacity), max(p.survivor, gc.After[survivor].Capacity)
		p.grew = p.grew || gc.Before[eden].Capacity+2*gc.Before[survivor].Capacity+gc.Before[old].Capacity < p.heap/4*3
		switch asked := gc.Word == recording.Explicit || gc.Word == recording.MetaspaceThreshold; {
		case gc.Kind == recording.Young && !asked:
			p.youngs, p.youngTime, p.copied = p.youngs+1, p.youngTime+gc.Pause, p.copied+gc.After[survivor].Used
			p.promoted += gc.After[old].Used - min(gc.After[old].Used, gc.Before[old].Used)
		case gc.Kind == recording.Full:
			if p.live = max(p.live, gc.After[eden].Used+gc.After[survivor].Used+gc.After[old].Used); !asked {
				p.fulls, p.fullTime = p.fulls+1, p.fullTime+gc.Pause
			}
		}
	}
	var large recording.Amount
	for _, g := range r.report.Groups {
		for word, amount := range g.Rules {
			p.rules[word] += amount.Bytes
		}
		large.Add(g.Rules[recording.Humongous])
	}
	p.humongous = large.Bytes / max(large.Objects, 1)
	if n := len(r.report.Collections); p.live == 0 && n > 0 { // then old has had to hold no more than this
		p.live = r.report.Collections[n-1].After[old]
	}
	return p
}

// An adviser lists changes, the most promising first.
type adviser struct {
	lang.Printer
	profile
	list []reason
}

func (a *adviser) suggest(why string, flags ...string) { a.list = append(a.list, reason{flags, why}) }

func (s *search) moves(r *run) []reason {
	if len(r.report.Collections) == 0 {
		return nil
	}
	a := &adviser{Printer: s.Printer, profile: profileOf(r)}
	if s.MaxHeap >= a.heap+megabyte {
		a.suggest(a.Sprintf("%s ran in a heap of %s; a larger one fills less often.", a.Plural(len(r.report.Collections), "collection"), a.Size(a.heap)),
			sized("-Xmx", s.MaxHeap))
	}
	if a.grew && (s.sized || s.MaxHeap != 0) && a.heap%megabyte == 0 {
		a.suggest(a.Text("The heap began small, and was collected on its way to its limit."), sized("-Xms", a.heap))
	}
	if n := a.words[recording.MetaspaceThreshold]; n > 0 {
		a.suggest(a.Sprintf("%s ran only because class metadata had passed a threshold, at up to %s.", a.Plural(n, "collection"), a.Size(a.metaspace)),
			sized("-XX:MetaspaceSize=", 2*a.metaspace))
	}
	if !s.sized && s.MaxHeap == 0 { // a share of the machine is no size to fill
		a.heap = min(a.heap, 4*max(a.young+a.live, r.report.Summary.PeakUsed))
	}
	if r.report.Run.RegionSize != 0 {
		a.regions(r)
	} else {
		a.sizeYoung()
		d, _ := core.Describe(r.report.Run.Collector)
		a.sizeSurvivors(d.CopiesInParallel)
	}
	for _, name := range core.Collectors() {
		if s.AnyCollector && collectorFlag(name) != "" && name != r.report.Run.Collector {
			a.suggest(a.Text("This collector did the same work in less time."), collectorFlag(name))
		}
	}
	return a.list
}

// sizeYoung divides the heap. Old needs what is alive and some room; the rest does most for eden.
func (a *adviser) sizeYoung() {
	const least = 2 * megabyte
	most := min(a.heap-min(a.heap, a.live+a.live/4), a.heap/4*3)
	larger := a.Sprintf("%s took %s, and promoted %s. In a larger eden they are fewer, and more objects die before one comes.",
		a.Plural(a.youngs, "young collection"), report.Time(a.youngTime), a.Size(a.promoted))
	smaller := a.Sprintf("%s took %s, with up to %s alive. A smaller young generation leaves old more room between them.",
		a.Plural(a.fulls, "full collection"), report.Time(a.fullTime), a.Size(a.live))
	sizes := []uint64{most, most / 3 * 2, min(2*a.young, most)}
	if a.fullTime > a.youngTime {
		sizes = []uint64{most / 3 * 2, most / 3, most}
	}
	if a.fulls > 0 {
		sizes = append(sizes, a.young/3*2)
	}
	for _, size := range sizes {
		switch {
		case size < least:
		case size > a.young+a.young/8 && a.youngs > 0:
			a.suggest(larger, sized("-Xmn", size))
		case size < a.young-a.young/8 && a.fulls > 0:
			a.suggest(smaller, sized("-Xmn", size))
		}
	}
}

func (a *adviser) sizeSurvivors(adaptive bool) {
	// SurvivorRatio holds only while the policy is off.
	ratio := func(n uint64) []string {
		flags := []string{fmt.Sprintf("-XX:SurvivorRatio=%d", n)}
		if adaptive {
			flags = append(flags, "-XX:-UseAdaptiveSizePolicy")
		}
		return flags
	}
	now := max(a.young/max(a.survivor, 1), 3) - 2
	early := a.rules[recording.SurvivorOverflow] + a.rules[recording.DynamicAge] + a.rules[recording.AdaptiveAge]
	if early > a.promoted/2 && a.fulls > 0 && now > 1 {
		why := a.Sprintf("%s went to old early, for lack of room in a survivor space of %s. In a larger one it can die young.", a.Size(early), a.Size(a.survivor))
		a.suggest(why, ratio(max(now/3, 1))...)
	}
	if a.copied > max(a.promoted/4, megabyte) {
		why := a.Sprintf("Young collections copied %s between the survivor spaces. What lasts is copied less often if it goes to old sooner.", a.Size(a.copied))
		a.suggest(why, "-XX:MaxTenuringThreshold=1")
		a.suggest(a.Sentences(why, a.Text("Eden then gets the survivors' room.")), append(ratio(wideEden), "-XX:MaxTenuringThreshold=0")...)
	} else if a.youngs > 1 && now < wideEden {
		a.suggest(a.Sprintf("The survivor spaces of %s did little, so eden gets their room.", a.Size(a.survivor)), ratio(wideEden)...)
	}
}

// wideEden is the SurvivorRatio that leaves next to nothing to the survivors.
const wideEden = 30

func (a *adviser) regions(r *run) {
	const mostRegion, fewestRegions = 32 * megabyte, 12
	if region := uint64(1) << bits.Len64(2*a.humongous); a.words[recording.Humongous] > 0 && region <= min(mostRegion, a.heap/fewestRegions) {
		a.suggest(a.Sprintf("Objects of %s on average took regions of their own, and started %s. In larger regions they are born in eden.",
			a.Size(a.humongous), a.Plural(a.words[recording.Humongous], "collection")), sized("-XX:G1HeapRegionSize=", region))
	}
	if r.flags.set("young") {
		a.suggest(a.Text("A fixed young generation kept G1 from sizing it to the free regions and the pause goal."), freeYoung)
	}
	a.sizeYoung()
	if a.fulls > 0 {
		a.suggest(a.Sprintf("%s ran because marking had not freed regions in time, so it is to start earlier.", a.Plural(a.fulls, "full collection")),
			"-XX:-G1UseAdaptiveIHOP", fmt.Sprintf("-XX:InitiatingHeapOccupancyPercent=%d", min(100*a.live/a.heap+5, 45)))
	}
	if slices.ContainsFunc(r.report.Notes, func(n report.Note) bool { return n.Word == recording.EvacuationFailed }) {
		a.suggest(a.Text("Some pauses found no free region to copy into."), "-XX:G1ReservePercent=20")
	}
	if a.copied > max(a.promoted, megabyte) {
		a.suggest(a.Sprintf("Young collections copied %s between survivor regions. What lasts is copied less often if it goes to old sooner.", a.Size(a.copied)),
			"-XX:MaxTenuringThreshold=1")
	}
}
