package analysis

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// outOfMemory writes a note for the first error of each area.
func (a *analysis) outOfMemory() {
	thrown := map[string]uint64{}
	for _, e := range a.recorded.Events {
		if e.OutOfMemory != nil {
			thrown[e.OutOfMemory.Area]++
		}
	}
	for i, e := range a.recorded.Events {
		o := e.OutOfMemory
		if o == nil || thrown[o.Area] == 0 {
			continue
		}
		d, t := a.draft(report.KindFinding, report.OutOfMemory), new(recording.Trace)
		if rest := a.recorded.Events[i+1:]; len(rest) > 0 && rest[0].Trace != nil && rest[0].Trace.Moment == recording.AtOutOfMemory {
			t = rest[0].Trace
			d.at(t)
		}
		d.about(o.Site)
		d.Own = true // whoever asked last, the program has no memory left
		a.giveError(d, o, t)
		if d.Figures["errors"] = thrown[o.Area]; thrown[o.Area] > 1 {
			d.say("That was the first of %s such errors on record.", report.Count(thrown[o.Area]))
		}
		thrown[o.Area] = 0
		d.publish()
	}
}

// deferCure takes back the advice to enlarge the heap where a fault has been found.
func (a *analysis) deferCure() {
	faults := []string{report.WeakKeyPinned, report.LoaderLeak, report.FinalizerBacklog, report.StaleLocal, report.CycleLeak, report.Fragmentation}
	waste := a.found(report.Duplicates, report.Oversized, report.HumongousWaste)
	for i := range a.Notes {
		if n := &a.Notes[i]; n.Word == report.OutOfMemory && (a.found(faults...) || waste && n.Resize == resizeHeap) {
			n.Cure, n.Resize = a.Text("Start with the findings that follow."), ""
		}
	}
}

func (a *analysis) found(words ...string) bool {
	return slices.ContainsFunc(a.Notes, func(n report.Note) bool { return slices.Contains(words, n.Word) })
}

func (a *analysis) giveError(d *draft, o *recording.OutOfMemory, t *recording.Trace) {
	who := a.who(o.Site)
	switch o.Area {
	case recording.AreaHeap:
		a.heapError(d, o, t)
	case recording.AreaMetaspace:
		a.metaspaceError(d, o, t)
	case recording.AreaDirect:
		a.directError(d, o, t)
	case recording.AreaArraySize:
		d.say("%s asked for an array longer than the VM allows, whatever the heap's size.", who)
		d.Cure = a.Text("Split the data over several arrays.")
	case recording.AreaThreads:
		d.say("%s started a thread, and the system had no memory for its stack.", who)
		d.Cure = a.Text("Use a pool of threads, or smaller stacks (-Xss).")
	case recording.AreaBudget:
		d.say("a call from Go had allocated more than its budget when %s asked for more.", who)
		d.Cure = a.Text("Make the call allocate less, garbage included, or give it a larger budget.")
	case recording.AreaThrashing:
		d.say("a call from Go had filled the heap, and collections were taking most of the time, so %s was refused more.", who)
		d.Cure = a.Text("Find what the call keeps in the table of holders, or raise MaxHeap.")
	default:
		d.say("the class library refused a size that %s asked for, without trying the heap.", who)
		d.Cure = a.Text("The error's own message says which limit it was.")
	}
}

const resizeHeap = "-Xmx"

func (a *analysis) metaspaceError(d *draft, o *recording.OutOfMemory, t *recording.Trace) {
	d.say("metaspace had no room for a class that %s loaded: %s is committed.", a.who(o.Site), a.Size(o.Areas.MetaspaceCommitted))
	if limit := o.Areas.MetaspaceLimit; limit != 0 {
		d.say("MaxMetaspaceSize is %s.", a.Size(limit))
		d.Resize = "-XX:MaxMetaspaceSize="
	}
	a.listGroups(d, t, func(g report.Group) bool { return g.Loader || g.Class == "java.lang.Class" })
	if len(o.Definers) == 0 {
		d.Cure = a.Text("Load fewer classes. Which loaders have them is not known from this recording.")
		return
	}
	// The JDK's classes are there in any program, so they come first only if they are nearly all.
	most := o.Definers[0]
	if most.Class == "" && len(o.Definers) > 1 && o.Definers[1].Classes >= most.Classes/jdkClassShare {
		most = o.Definers[1]
	}
	name, classes := cmp.Or(recording.ShortName(most.Class), a.Text("the boot loader")), report.Count(most.Classes)
	d.Figures["classes"] = most.Classes
	switch {
	case most.Hidden:
		d.say("%s hidden classes belong to %s. Each stays while its Class object, or an instance, is held.", classes, name)
		d.Cure = a.Sprintf("Define each class once and reuse it, or let go of those that %s has finished with.", d.holder(a.Text("the program")))
	case most.Class == "":
		d.say("Most classes, %s, are the JDK's own.", classes)
		d.Cure = a.Text("The limit is too low for this program.")
	case most.Lasting:
		d.say("%s classes belong to %s, which lasts as long as the program, so none of them can be unloaded.", classes, name)
		d.Cure = a.Sprintf("If %s makes classes, define each once and reuse it, or define hidden classes. If all are needed, the limit is too low.", a.who(o.Site))
	case most.Loaders == 1:
		d.say("%s classes belong to one %s.", classes, name)
		d.Cure = a.Text("A class is unloaded only with its loader: define each once and reuse it, or give those that pass a loader of their own.")
	default:
		d.say("%s classes belong to %s × %s.", classes, report.Count(most.Loaders), name)
		d.Cure = a.Sprintf("A class is unloaded only with its loader: drop the loaders that %s has finished with.", d.holder(a.Text("the program")))
	}
}

func (a *analysis) directError(d *draft, o *recording.OutOfMemory, t *recording.Trace) {
	asked, direct := a.Text("an unknown amount"), o.Areas.Direct
	if o.Bytes > 0 {
		asked, d.Figures["request"] = a.Size(o.Bytes), o.Bytes
	}
	d.say("%s asked for %s of direct memory, and %s already held %s of the %s allowed.",
		a.who(o.Site), asked, a.Plural(direct.Objects, "buffer"), a.Size(direct.Bytes), a.Size(o.Areas.DirectLimit))
	a.listGroups(d, t, func(g report.Group) bool { return g.Class == directBuffer })
	d.Cure = a.Sprintf("Direct memory is freed only once its buffer has been collected: reuse buffers, or let go of those that %s holds.", d.holder(a.Text("the program")))
	if d.Resize = "-XX:MaxDirectMemorySize="; o.Bytes > o.Areas.DirectLimit {
		d.Cure = a.Text("That one request is over the limit: ask for less at a time, or raise the limit.")
	}
}

func (a *analysis) heapError(d *draft, o *recording.OutOfMemory, t *recording.Trace) {
	var request, largest uint64
	if o.Request != nil {
		request = o.Request.Bytes
	}
	for _, s := range o.Spaces {
		largest = max(largest, s.Capacity)
	}
	if a.regional() { // any region can serve
		largest = a.Run.MaxHeap
	}
	d.Figures["request"], d.Figures["used"] = request, total(o.Spaces).Used
	asked, used := a.Sprintf("%s asked for %s", a.who(o.Site), a.asked(o.Request)), a.Sprintf("%s in use, with -Xmx at %s", a.Size(total(o.Spaces).Used), a.Size(a.Run.MaxHeap))
	switch {
	case a.collector.Motion == world.Never:
		if d.say("%s, and the heap had no room: it had %s, and this collector never frees anything.", asked, used); a.blameGarbage(d, o, t) {
			return
		}
	case o.Overhead:
		d.say("%s, and the collector gave up (\"GC overhead limit exceeded\"): a full collection left %s.", asked, used)
		d.say("Five in a row had left under GCHeapFreeLimit of the heap free and taken over GCTimeLimit of the time%s. "+
			"-XX:-UseGCOverheadLimit only puts the error off.", a.byModel())
	default:
		d.say("%s, and the heap had no room: a full collection left %s.", asked, used)
	}
	if usable := a.space(o.Spaces, world.EdenPool).Capacity + a.space(o.Spaces, world.OldPool).Capacity; a.adaptive() && usable > 0 && usable < a.Run.MaxHeap-a.Run.MaxHeap/gapShare {
		d.say("Eden and old have %s of that. The rest is the young generation's, for its survivor spaces, and serves no request.", a.Size(usable))
	}
	d.Cure = a.Text("Let go of what is no longer needed; if all of it is, the heap is too small.")
	d.Resize = resizeHeap
	if request > largest && total(o.Spaces).Used < request {
		d.say("An object must fit in one space, and the largest has %s.", a.Size(largest))
		d.Cure = a.Text("Ask for less at a time, or enlarge the heap.")
	}
	a.blameHolders(d, a.measurementOf(t), request)
}

// byModel qualifies a time that Tenure's collectors compare. HotSpot's read a clock.
func (a *analysis) byModel() string {
	if a.Run.Evidence != nil {
		return ""
	}
	return a.Text(", by a cost model")
}

// blameGarbage explains the error of a heap that is never collected. It reports whether a collector may be all that is lacking.
func (a *analysis) blameGarbage(d *draft, o *recording.OutOfMemory, t *recording.Trace) bool {
	live, used := t.Live.Total().Bytes, total(o.Spaces).Used
	if t.Live == nil {
		d.say("No collection ever ran, so most of that may be garbage.")
	} else {
		d.say("No collection ever ran: %s of that is alive, and %s is garbage.", a.Size(live), a.Size(used-min(used, live)))
	}
	if live+d.Figures["request"] > a.Run.MaxHeap/2 {
		return false
	}
	d.Cure, d.Try = a.Text("Use a collector that frees memory, or a heap that holds all that the program ever allocates."), "-XX:Collector="+core.Collectors()[0]
	return true
}

// blameHolders names those that had most at a measurement.
func (a *analysis) blameHolders(d *draft, m *measurement, request uint64) {
	n := slices.Index(a.measurements, m)
	if n < 0 {
		return
	}
	holders := ranked(a.holders, func(b *holderBook) uint64 { return a.stakeAt(b, n).bytes })
	for _, holder := range first(holders, maxAlike) {
		s := a.stakeAt(a.holders[holder], n)
		contents := a.contents(s)
		if s.bytes < max(a.stakeAt(a.holders[holders[0]], n).bytes, request)/20 || len(contents) == 0 {
			break
		}
		d.say("Held by %s: %s, of which %s is %s", a.holderName(holder), a.Size(s.bytes), a.Size(contents[0].Bytes), a.Content(contents[0].Group, contents[0].Objects))
		if p := s.path(); p != nil {
			d.say("  %s", a.Route(*p))
			d.Paths = append(d.Paths, *p)
		}
		if d.Holders == nil {
			d.Cure = cmp.Or(a.nativeCure(holder), a.Sprintf("Let go of what %s no longer needs; if it needs all, the heap is too small.", a.holderName(holder)))
		}
		d.Holders = append(d.Holders, a.holderName(holder))
		d.about(a.Groups[contents[0].Group].Site)
	}
}

// listGroups shows the most numerous live groups of a kind, with their paths.
func (a *analysis) listGroups(d *draft, t *recording.Trace, wanted func(report.Group) bool) {
	counts := map[int]uint64{}
	for _, live := range t.Live {
		if a.Owns(live.Group) && wanted(a.Groups[live.Group]) {
			counts[live.Group] = live.Objects
		}
	}
	for _, group := range first(ranked(counts, itself), 2) {
		if p, ok := pathTo(t, group); ok {
			d.route(a.Sprintf("Alive: %s, held by", a.Objects(group, counts[group])), p)
			d.about(a.Groups[group].Site)
			if d.Holders == nil {
				d.Holders = a.holderAt(t, group)
			}
		}
	}
}

func (a *analysis) fragmentation() {
	var last []report.Range
	for _, e := range a.recorded.Events {
		if e.Collection != nil {
			last = report.Extend(nil, e.Collection.ID)
		}
		o := e.OutOfMemory
		if o == nil || o.Free <= total(o.Spaces).Capacity/gapShare || o.Request == nil {
			continue
		}
		d := a.finding(report.Fragmentation, o.Request.Group)
		d.Collections = last
		d.Figures["request"], d.Figures["free"], d.Figures["largestGap"] = o.Request.Bytes, o.Free, o.LargestGap
		d.say("%s asked for %s. A full collection left %s free, but the largest gap was %s.",
			a.who(o.Site), a.asked(o.Request), a.Size(o.Free), a.Size(o.LargestGap))
		if a.regional() {
			a.regionGaps(d, o)
		} else {
			d.say("This collector never moves an object, so it cannot join the gaps between the survivors.")
			d.Cure, d.Try = a.Text("Allocate together what lasts, or use a collector that compacts."), "-XX:Collector="+compactor()
		}
		d.publish()
		return
	}
}

// compactor names the collector that differs from one that leaves gaps only in
// that it slides the survivors together.
func compactor() string {
	for _, d := range core.Descriptions() {
		if d.Motion == world.Slides && !d.Generational {
			return d.Name
		}
	}
	return core.Collectors()[0]
}
