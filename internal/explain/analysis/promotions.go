package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	// A note on a rule names this many groups, and none under a negligible share of the largest.
	namedGroups = 4
	negligible  = 50
	// Under this many bytes of the JDK's classes are what any call may leave behind.
	trivial = 4 << 10
)

func isLibrary(class string) bool {
	return slices.ContainsFunc([]string{"java.", "jdk.", "sun.", "byte[", "char[", "int[", "long["}, func(p string) bool { return strings.HasPrefix(class, p) })
}

// whyPromoted writes a note for each rule that put objects in old, the one that
// moved most first. It is about the program's objects, if there are any.
func (a *analysis) whyPromoted() {
	own, others, bytes := map[string]map[int]*rule{}, map[string]map[int]*rule{}, map[string]uint64{}
	for group := range a.books {
		for word, r := range a.books[group].rules {
			m := others
			if a.Owns(group) && (r.Bytes >= trivial || !isLibrary(a.Groups[group].Class)) {
				m = own
			}
			if m[word] == nil {
				m[word] = map[int]*rule{}
			}
			m[word][group] = r
			bytes[word] += r.Bytes
		}
	}
	for _, word := range ranked(bytes, itself) {
		d := a.draft(report.KindPromotion, word)
		d.Figures["bytes"] = bytes[word]
		if own[word] != nil {
			a.ownPromotion(d, own[word])
		} else {
			a.otherPromotion(d, others[word])
		}
		d.publish()
	}
}

func ruleBytes(r *rule) uint64 { return r.Bytes }

func (a *analysis) ownPromotion(d *draft, rules map[int]*rule) {
	groups := ranked(rules, ruleBytes)
	main := rules[groups[0]]
	d.about(a.Groups[groups[0]].Site)
	d.Collections = main.collections
	d.say("%s (%s) %s.", a.Objects(groups[0], main.Objects), a.objectSize(main.Bytes), a.arrival(main))
	a.giveRule(d, main)
	a.tellFate(d, groups[0])
	var also []string
	var rest uint64
	for i, group := range groups[1:] {
		if r := rules[group]; i+1 < namedGroups && r.Bytes >= main.Bytes/negligible {
			also = append(also, a.Sprintf("%s (%s)", a.Objects(group, r.Objects), a.objectSize(r.Bytes)))
			d.about(a.Groups[group].Site)
		} else {
			rest += r.Bytes
		}
	}
	if also != nil && rest > 0 {
		also = append(also, a.Sprintf("%s of other objects", a.Size(rest)))
	}
	if also != nil {
		d.say("By the same rule: %s.", a.List(also))
	}
}

// tellFate says, once, whether a group is still alive.
func (a *analysis) tellFate(d *draft, group int) {
	told := func(n report.Note) bool {
		return slices.ContainsFunc(n.Paths, func(p recording.Path) bool { return p.Target() == group })
	}
	if a.End() == nil || slices.ContainsFunc(a.Notes, told) {
		return
	}
	g := a.Groups[group]
	if p, ok := pathTo(a.traces[len(a.traces)-1], group); ok && g.Live == g.Born {
		d.route(a.Sprintf("Still alive %s", a.AtEnd()), p)
	} else if ok {
		d.route(a.Sprintf("Of the %s made there, %s still alive %s", report.Count(g.Born.Objects), a.areCount(g.Live.Objects), a.AtEnd()), p)
	} else if g.Dead == g.Born {
		d.say("None is alive %s.", a.AtEnd())
	}
}

func (a *analysis) areCount(n uint64) string {
	if n == 1 {
		return a.Text("1 is")
	}
	return a.Sprintf("%s are", report.Count(n))
}

func (a *analysis) otherPromotion(d *draft, rules map[int]*rule) {
	groups := ranked(rules, ruleBytes)
	main, whose := rules[groups[0]], a.Sprintf("origin|%s objects", a.Sites[0].Name)
	if slices.ContainsFunc(groups, func(g int) bool { return a.Groups[g].Site != 0 }) {
		whose = a.Sprintf("origin|%s objects", a.Text(report.Libraries))
	}
	d.Collections = main.collections
	d.say("%s of %s reached old by this rule.", a.Size(d.Figures["bytes"]), whose)
}

func (a *analysis) arrival(r *rule) string {
	if r.gc == nil {
		return a.Text("skipped eden, to be born in old")
	}
	return a.Sprintf("went to old in %s", a.Ranges(r.collections))
}

// giveRule states the figures that were compared, on the occasion that moved most.
func (a *analysis) giveRule(d *draft, r *rule) {
	m, each := r.move, r.most.Bytes/r.most.Objects
	d.Figures["size"], d.Figures["limit"], d.Figures["age"] = each, m.Limit, uint64(m.Age)
	they, needs := a.Text("it"), a.Sprintf("it needs %s", a.objectSize(each))
	if r.Objects > 1 {
		they, needs = a.Text("one of them"), a.Sprintf("one of them needs %s", a.objectSize(each))
	}
	if r.most.Objects > 1 {
		if they, needs = a.Text("they"), a.Sprintf("each needs %s", a.objectSize(each)); r.most.Bytes%(8*r.most.Objects) != 0 {
			needs = a.Sprintf("they need %s on average", a.objectSize(each))
		}
	}
	switch word := m.Word; {
	case word == recording.Pretenured:
		d.say("PretenureSizeThreshold is %s, and %s.", a.objectSize(m.Limit), needs)
	case word == recording.LargerThanEden:
		d.say("The whole of eden holds %s, and %s.", a.Size(m.Limit), needs)
	case word == recording.NoRoomInEden:
		d.say("Even after a collection eden had only %s free, and %s. What is alive in eden fits nowhere else.", a.objectSize(m.Limit), needs)
	case word == recording.HalfOfEden:
		d.say("Half of eden is %s, and %s. Such a request goes to old if eden has no room for it just then, without waiting for a collection.", a.Size(m.Limit), needs)
	case word == recording.Humongous:
		a.giveHumongous(d, r, needs)
	case r.gc == nil:
	case word == recording.EvacuationFailed:
		a.tellStranding(d, r.gc)
	case word == recording.AdaptiveAge:
		a.giveAdaptiveAge(d, r)
	case word == recording.FullCollection && a.regional():
		d.say("After a full collection every region in use is old, whatever the age of its objects.")
	case word == recording.MaxAge:
		d.say("By then %s had survived %s, which is MaxTenuringThreshold.", they, a.Plural(m.Age, "young collection"))
	case word == recording.FullCollection:
		d.say("A full collection moves every live young object to old, whatever its age, as far as there is room.")
	case word == recording.SurvivorOverflow:
		d.say("%s, and %s. So %s went at age %d.", a.survivorRoom(r, each), needs, a.objectSize(r.most.Bytes), m.Age)
	case word == recording.DynamicAge && r.ages != nil && a.regional() && uint64(r.ages.Ages.Threshold) != m.Limit:
		d.say("In GC(%d) the threshold was %d: the age at which the survivors of GC(%d) add up to more than is desired, now that the young generation has been resized.",
			r.gc.ID, m.Limit, r.ages.ID)
	case word == recording.DynamicAge && r.ages != nil:
		a.giveAges(d, r)
	}
}

// survivorRoom says why the survivor space could not take an object of some size.
func (a *analysis) survivorRoom(r *rule, each uint64) string {
	capacity, left := a.space(r.gc.Before, world.SurvivorPool).Capacity, r.move.Limit
	room, given := r.gc.Figures[world.FigureSurvivorRoom]
	if given { // the space that was copied to has another size than the one that was emptied
		capacity, left = room, room-min(room, a.space(r.gc.After, world.SurvivorPool).Used)
	}
	switch {
	case a.collector.CopiesInParallel && !given:
		return a.Sprintf("In GC(%d) the survivor space had no room left", r.gc.ID)
	case each > capacity:
		return a.Sprintf("The whole survivor space holds %s", a.Size(capacity))
	case given && (left >= each || !r.gc.Census): // what is left lies at the ends of regions and of the workers' buffers
		return a.Sprintf("In GC(%d) other survivors left no piece of the survivor space's %s that was large enough", r.gc.ID, a.Size(capacity))
	}
	return a.Sprintf("In GC(%d) other survivors left %s free of the survivor space's %s", r.gc.ID, a.objectSize(left), a.Size(capacity))
}

// ageRows bounds the rows of an age table. The largest ages are kept.
const ageRows = 5

func (a *analysis) giveAges(d *draft, r *rule) {
	ages := r.ages.Ages
	d.Figures["desired"] = ages.Desired
	if a.thresholdWasHighest(r.ages) {
		d.say("GC(%d) had lowered the threshold from %d to %d, the age at which its survivors add up to more than the desired %s:",
			r.ages.ID, ages.MaxThreshold, ages.Threshold, a.Size(ages.Desired))
	} else {
		d.say("GC(%d) had set the threshold to %d (at most %d), the age at which its survivors add up to more than the desired %s:",
			r.ages.ID, ages.Threshold, ages.MaxThreshold, a.Size(ages.Desired))
	}
	counted := first(ages.Bytes, max(ages.Threshold, 0))
	least := uint64(1)
	if sorted := slices.Sorted(slices.Values(counted)); len(sorted) > ageRows {
		least = max(least, sorted[len(sorted)-ageRows])
	}
	var sum uint64
	for i, bytes := range counted {
		if sum += bytes; bytes >= least || i+1 == len(counted) {
			d.say("  age %-2d %8s, total %8s  %s", i+1, a.Size(bytes), a.Size(sum), a.owners(d, r.ages, i+1))
		}
	}
	d.say("A new threshold governs the next young collection, so GC(%d) promoted all of age %d or more.", r.gc.ID, ages.Threshold)
}

// thresholdWasHighest reports whether the threshold is known to have been at its maximum until a collection set it.
func (a *analysis) thresholdWasHighest(gc *recording.Collection) bool {
	for _, earlier := range slices.Backward(a.collections[:slices.Index(a.collections, gc)]) {
		if earlier.Ages != nil {
			return earlier.Ages.Threshold >= gc.Ages.MaxThreshold
		}
	}
	return a.collections[0].ID == 0 // or else a window has dropped the start
}

// owners says whose bytes one age of a collection's survivors were.
func (a *analysis) owners(d *draft, gc *recording.Collection, age int) string {
	bySite := map[int]uint64{}
	for _, cohort := range gc.Young {
		for _, t := range cohort.Tallies {
			if cohort.Age == age {
				bySite[a.Groups[t.Group].Site] += t.Bytes
			}
		}
	}
	sites := ranked(bySite, itself)
	var parts []string
	for _, site := range first(sites, 3) {
		if bySite[site] >= bySite[sites[0]]/negligible || site == 0 {
			parts = append(parts, a.Sites[site].Name+" "+a.Size(bySite[site]))
			d.about(site)
		}
	}
	return cmp.Or(a.Series(parts), "-")
}

// scalarReplaced lists the program's groups that the compiler's last verdict removed.
func (a *analysis) scalarReplaced() {
	d := a.draft(report.KindCompiler, report.ScalarReplaced)
	var names []string
	for group, escape := range a.verdicts() {
		if escape != nil && *escape == "" && a.Owns(group) {
			names = append(names, a.Objects(group, 1))
			d.about(a.Groups[group].Site)
		}
	}
	if n := len(names); n > namedGroups+1 {
		names = append(names[:namedGroups], a.Plural(n-namedGroups, "other"))
	}
	if names != nil {
		d.say("compiled code does not allocate %s.", a.List(names))
		d.say("They never leave the code that makes them, so their fields are kept in registers. The figures count only those made before it was compiled.")
		d.Try = "-XX:-DoEscapeAnalysis"
		d.publish()
	}
}

// verdicts returns for each group how it escapes, or nil if the compiler has not said.
func (a *analysis) verdicts() []*string {
	escapes := make([]*string, len(a.Groups))
	for _, e := range a.recorded.Events {
		if v := e.Compiled; v != nil {
			escapes[v.Group] = &v.Escape
		}
	}
	return escapes
}
