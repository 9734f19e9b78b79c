package analysis

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// A sighting is something that a trace found, and how much it came to.
type sighting[T any] struct {
	what  T
	trace *recording.Trace
	bytes uint64
}

// sightings keeps the worst of each kind.
type sightings[T any] map[int]sighting[T]

func (s sightings[T]) add(kind int, what T, t *recording.Trace, bytes uint64) {
	if was, seen := s[kind]; !seen || bytes > was.bytes {
		s[kind] = sighting[T]{what, t, bytes}
	}
}

func (s sightings[T]) worst() (list []sighting[T]) {
	for _, kind := range first(ranked(s, func(x sighting[T]) uint64 { return x.bytes }), maxAlike) {
		list = append(list, s[kind])
	}
	return list
}

// staleLocal leaves out the end of the program, when such a slot costs nothing.
func (a *analysis) staleLocal() {
	found := sightings[recording.StaleSlot]{}
	for _, t := range a.traces {
		for _, s := range t.StaleSlots {
			if bytes := s.Retained.Bytes; t.Moment != recording.AtEnd && a.Sites[s.Stored].Own && bytes >= max(much, t.Live.Total().Bytes/staleShare) {
				found.add(s.Stored, s, t, bytes)
			}
		}
	}
	for _, x := range found.worst() {
		s, d := x.what, a.draft(report.KindFinding, report.StaleLocal)
		d.about(s.Stored)
		d.at(x.trace)
		d.Figures["bytes"], d.Figures["slot"] = x.bytes, uint64(s.Index)
		stored, standing := a.Sites[s.Stored].Name, a.Sites[s.Standing].Name
		if s.Name != "" {
			d.say("the variable `%s` in %s is out of scope, yet %s it was all that held %s.", s.Name, s.Method, a.whenTraced(x.trace), a.Size(x.bytes))
			d.Cure = a.Sprintf("Set `%s` to null before its block ends, or move the block into a method of its own.", s.Name)
		} else {
			d.say("slot %d of %s has no name in the source, yet %s it was all that held %s.", s.Index, s.Method, a.whenTraced(x.trace), a.Size(x.bytes))
			d.Cure = a.Text("Move that loop or block into a method of its own.")
		}
		d.say("%s stored the %s there. By %s nothing had reused the slot, and in interpreted code it is a root until something does.",
			stored, a.Groups[s.Group].Name, standing)
		if d.Paths = append(d.Paths, s.Largest.Path); len(s.Largest.Path.Steps) > 1 {
			d.say("It holds %s: %s", a.Objects(s.Largest.Path.Target(), s.Largest.Objects), a.Route(s.Largest.Path))
		}
		d.publish()
	}
}

func (a *analysis) weakKeyPinned() {
	found := sightings[recording.PinnedKey]{}
	for _, t := range a.traces {
		for _, p := range t.PinnedKeys {
			if a.concerns(p) {
				found.add(p.ToValue.Target(), p, t, p.Retained.Bytes)
			}
		}
	}
	for _, x := range found.worst() {
		p, value := x.what, x.what.ToValue.Target()
		d := a.finding(report.WeakKeyPinned, value)
		d.at(x.trace)
		d.Figures["entries"], d.Figures["bytes"] = p.Entries, x.bytes
		keys := a.Sprintf("%s %s keys", report.Count(p.Entries), p.Map)
		if p.Entries == 1 {
			keys = a.Sprintf("1 %s key", p.Map)
		}
		d.say("%s, %s (%s) could never be cleared, because the value, %s, leads back to its own key.",
			a.whenTraced(x.trace), keys, a.Size(x.bytes), a.Objects(value, 1))
		d.route(a.Text("The value is held strongly"), p.ToValue)
		d.say("And from there to the key: %s", strings.Join(a.Hops(p.ToKey), " → "))
		d.Paths = append(d.Paths, recording.Path{Kind: p.ToValue.Kind, Root: p.ToValue.Root, Steps: slices.Concat(p.ToValue.Steps[:len(p.ToValue.Steps)-1], p.ToKey)})
		d.Holders = a.holderAt(x.trace, value)
		if d.Cure = a.Sprintf("Hold the key weakly from the value, or remove the entry from %s yourself.", d.holder(a.Text("the map"))); p.Map == "ThreadLocal" {
			d.Cure = a.Sprintf("Call remove() on the ThreadLocal when the work is done, or %s keeps the value.", d.holder(a.Text("the thread")))
		}
		d.publish()
	}
}

// loaderLeak looks at the moments after which nothing more is let go.
func (a *analysis) loaderLeak() {
	found := sightings[recording.Tally]{}
	for i, t := range a.traces {
		for _, live := range t.Live {
			final := t.Moment != recording.AtCollection || i == len(a.traces)-1
			if final && a.Groups[live.Group].Loader && live.Objects >= manyLoaders && (a.Owns(live.Group) || a.heldByProgram(t, live.Group) >= manyLoaders) {
				found.add(live.Group, live, t, live.Objects)
			}
		}
	}
	for _, x := range found.worst() {
		group := x.what.Group
		d := a.finding(report.LoaderLeak, group)
		d.at(x.trace)
		d.Own, d.Figures["loaders"] = true, x.what.Objects
		made := ""
		if a.Knows(recording.Allocation) {
			made = a.Sprintf(", of %s made there", report.Count(a.Groups[group].Born.Objects))
		}
		d.say("%s were still alive %s%s. Each keeps its classes and all their statics.", a.Objects(group, x.what.Objects), a.whenTraced(x.trace), made)
		if p, ok := pathTo(x.trace, group); ok {
			d.route(a.Text("One of them is held by"), p)
		}
		d.Holders = a.holderAt(x.trace, group)
		d.Cure = a.Sprintf("Cut the path from %s when a loader's work is done: one object of one of its classes is enough to keep it.", d.holder(a.Text("its root")))
		d.publish()
	}
}

// heldByProgram counts the objects of a group that lie below the program's holders.
func (a *analysis) heldByProgram(t *recording.Trace, group int) (objects uint64) {
	m := a.measurementOf(t)
	for i, h := range m.Holdings {
		if m.own[i] {
			objects += amountOf(h.Contents, group).Objects
		}
	}
	return objects
}

func (a *analysis) finalizerBacklog() {
	found := sightings[*recording.Backlog]{}
	for _, t := range a.traces {
		if b := t.Backlog; b != nil && b.Waiting.Total().Objects > 1 && b.Retained.Bytes >= max(much, heapOf(total(t.Spaces).Capacity, &t.Account)/backlogShare) {
			found.add(0, b, t, b.Retained.Bytes)
		}
	}
	for _, x := range found.worst() {
		main := x.what.Waiting[0]
		d := a.finding(report.FinalizerBacklog, main.Group)
		d.at(x.trace)
		d.Figures["objects"], d.Figures["bytes"] = x.what.Waiting.Total().Objects, x.bytes
		d.say("%s, %s were unreachable but waiting for finalize(). The queue held %s of the heap's %s.",
			a.whenTraced(x.trace), a.Objects(main.Group, main.Objects), a.Size(x.bytes), a.Size(heapOf(total(x.trace.Spaces).Capacity, &x.trace.Account)))
		d.say("One thread runs every finalize() in turn, and an object can be freed only by a collection after its own has run.")
		d.Cure = a.Sprintf("Remove finalize() from %s: release resources in close(), with try-with-resources.", a.Groups[main.Group].Name)
		d.publish()
	}
}

func (a *analysis) resurrected() {
	found := sightings[recording.Held]{}
	for _, t := range a.traces {
		for _, h := range t.Resurrected {
			if group := h.Path.Target(); a.Owns(group) && a.books[group].cleared["final"] != nil {
				found.add(group, h, t, h.Bytes)
			}
		}
	}
	for _, x := range found.worst() {
		group := x.what.Path.Target()
		d, queued := a.finding(report.Resurrected, group), a.books[group].cleared["final"]
		d.Collections, d.Figures["objects"] = queued.collections, x.what.Objects
		d.say("%s was found unreachable in %s, and finalization made it reachable again.",
			a.Objects(group, x.what.Objects), a.Ranges(queued.collections))
		d.route(a.Sprintf("Held %s by", a.whenTraced(x.trace)), x.what.Path)
		d.say("finalize() runs only once, so next time it will be freed without a call.")
		d.Holders = a.holderAt(x.trace, group)
		d.Cure = a.Sprintf("Do not let `this` escape from finalize() to %s.", d.holder(a.Text("anything that lives")))
		d.publish()
	}
}

func (a *analysis) nepotism() {
	type favour struct {
		episode
		recording.Nepotism
	}
	found := map[int]*favour{}
	for _, t := range a.traces {
		if !a.hasCollection(t.Collection) {
			continue
		}
		gc := a.collections[a.indexOf(t.Collection)]
		copied := a.Collections[a.indexOf(t.Collection)].Promoted + a.space(gc.After, world.SurvivorPool).Used
		for _, n := range t.Nepotism {
			if wentAhead := gc.Census || gc.Moves != nil; wentAhead && gc.Variant != recording.VariantMixed && a.Owns(n.Group) && n.Kept.Bytes >= max(much, copied/nepotismShare) {
				if found[n.Group] == nil {
					found[n.Group] = &favour{Nepotism: n}
				}
				found[n.Group].add(n.Kept, gc)
			}
		}
	}
	for _, group := range first(ranked(found, func(f *favour) uint64 { return f.Bytes }), maxAlike) {
		f, d := found[group], a.finding(report.Nepotism, group)
		// A collection of the JDK's that is dropped in old does this once, and no more.
		library, once := isJDKs(a.Groups[group].Class), len(f.collections) == 1 && f.collections[0][0] == f.collections[0][1]
		if library && once {
			continue
		}
		d.Collections, d.Figures["bytes"] = f.collections, f.Bytes
		d.say("%s of garbage survived %s only because a dead object in old pointed at it.", a.Size(f.Bytes), a.Ranges(f.collections))
		d.say("In GC(%d) the dead holder was %s, and its field `%s` led to them.", f.collections[0][0], a.Objects(group, f.Holders), f.Field)
		d.say("A young collection takes all of old to be alive. What it promotes then dies in old too, and does the same to the next one. Only traced collections are counted here.")
		d.Cure = a.Sprintf("Set `%s` to null when such an object is taken out of use.", f.Field)
		if strings.HasPrefix(f.Field, "[") {
			d.Cure = a.Text("Clear the array's elements before dropping it, or reuse it.")
		} else if library {
			d.Cure = a.Text("Clear such a collection before dropping it, or reuse it.")
		}
		d.publish()
	}
}

func (a *analysis) cycleLeak() {
	var worst *recording.Collection
	for _, gc := range a.collections {
		c := gc.Ring
		if c != nil && a.Owns(c.Steps[0].Group) && (c.OwnClass || c.Leaked.Bytes >= much) && (worst == nil || c.Leaked.Bytes > worst.Ring.Leaked.Bytes) {
			worst = gc
		}
	}
	if worst == nil {
		return
	}
	c := worst.Ring
	d := a.finding(report.CycleLeak, c.Steps[0].Group)
	d.Collections, d.Figures["bytes"] = report.Extend(nil, worst.ID), c.Leaked.Bytes
	d.say("after GC(%d), %s of the program's (%s) were unreachable and not freed. Objects in a cycle keep each other's counts above zero:",
		worst.ID, a.Plural(c.Leaked.Objects, "object"), a.Size(c.Leaked.Bytes))
	for i, s := range first(c.Steps, 6) {
		next := a.Text("the next")
		if i == c.Length-1 {
			next = a.Text("the first")
		}
		d.say("  %s, count %d: `%s` holds %s", a.Objects(s.Group, 1), c.Counts[i], s.Via, next)
	}
	d.Cure, d.Try = a.Text("Clear one link before dropping the objects, or make it a weak reference."), "-XX:+CollectCycles"
	d.publish()
}
