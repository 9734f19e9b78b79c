package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// A dump is one trace, of objects whose lines are not known. Any of them may be the
// program's, so all are charged to holders, and the JDK's own count too.

// dump returns the trace of a heap dump, or nil.
func (a *analysis) dump() *recording.Trace {
	if a.Dump() == nil {
		return nil
	}
	return a.traces[len(a.traces)-1]
}

// adoptDump must come before the trace is added.
func (a *analysis) adoptDump() {
	if a.Run.Evidence.From(recording.HeapDump) {
		a.Sites[0].Own, a.Sites[0].Name = true, a.Text("an unknown line")
	}
}

// closeDump completes the figures, and makes the tree.
func (a *analysis) closeDump() {
	t := a.dump()
	if t == nil {
		return
	}
	a.Dump().Largest = nil // a class has too many holders for one path to be typical
	for _, dead := range t.Unreachable {
		for _, f := range []*report.Figures{&a.Groups[dead.Group].Figures, &a.Sites[0].Figures, &a.Summary.All, &a.Summary.Own} {
			f.Dead.Add(dead.Amount)
		}
	}
	m := a.measurementOf(t)
	branches := make([]report.Branch, len(m.Holdings))
	for _, s := range m.Shares {
		for i := s.Holding; i > 0 && !m.within(s.Other, i); i = m.Holdings[i].Parent {
			branches[i].Shared += s.Bytes
		}
	}
	for i, h := range slices.Backward(m.Holdings) {
		b := &branches[i]
		slices.SortStableFunc(b.Below, func(p, q report.Branch) int { return cmp.Compare(q.Bytes, p.Bytes) })
		if i == 0 {
			a.Tree = b.Below
			break
		}
		b.Add(h.Amount)
		if b.Holder, b.Shared = a.recorded.Holders[h.Holder], min(b.Shared, b.Bytes); b.Kind == recording.ByField {
			b.Instances = h.Slots
		}
		if len(h.Contents) > 0 {
			b.Most = &report.Content{Group: h.Contents[0].Group, Amount: h.Contents[0].Amount}
		}
		branches[h.Parent].Add(b.Amount)
		branches[h.Parent].Below = append(branches[h.Parent].Below, *b)
	}
}

// dumpError writes the note of a dump that was written for an OutOfMemoryError.
func (a *analysis) dumpError() {
	t := a.dump()
	if t == nil || len(t.Threads) == 0 || !t.Threads[0].Failed {
		return
	}
	d, thread, m := a.draft(report.KindFinding, report.OutOfMemory), t.Threads[0], a.measurementOf(t)
	d.Own, d.Figures["used"] = true, m.Account.Bytes()
	d.say("thread %q ran out of memory%s, with %s reachable.", thread.Name, a.placeOf(thread.Frames), a.Size(m.Account.Bytes()))
	d.say("A dump does not say which memory was full, or how much was asked for. The error's message does.")
	d.Cure, d.Resize = a.Text("Let go of what is no longer needed; if all of it is, the heap is too small."), resizeHeap
	if dead := t.Unreachable.Total().Bytes; dead > m.Account.Bytes() {
		d.say("Most of the heap, %s, was garbage that had not been collected.", a.Size(dead))
		d.Cure, d.Resize = a.Text("See whether the collector frees anything: Epsilon does not. Otherwise the memory that was full is not the heap."), ""
	} else {
		a.blameHolders(d, m, 0)
	}
	if len(thread.Frames) > 0 && thread.Frames[0].Native && loadsClass(thread.Frames[0].Method) {
		var classes uint64
		if i := slices.IndexFunc(a.Groups, func(g report.Group) bool { return g.Class == "java.lang.Class" }); i >= 0 {
			classes = a.Groups[i].Total().Objects
		}
		d.Details = slices.Insert(d.Details, 1, a.Sprintf("It was loading a class, and %s were loaded, so metaspace is the likely one.", report.Count(classes)))
		d.Cure = a.Text("If it was metaspace, define each class once and reuse it, and drop the loaders that are finished with. If it was the heap, start with the holders.")
		d.Resize = ""
	}
	d.publish()
}

func loadsClass(method string) bool {
	return strings.HasPrefix(method, "ClassLoader.defineClass") || method == "ClassLoader.findBootstrapClass" || method == "Class.forName0"
}

// placeOf names the innermost frame, and the program's if that is another.
func (a *analysis) placeOf(frames []recording.StackFrame) (text string) {
	name := func(f recording.StackFrame) string {
		if f.Line == 0 {
			return f.Method
		}
		return fmt.Sprintf("%s (%s:%d)", f.Method, f.File, f.Line)
	}
	if len(frames) > 0 {
		text = a.Sprintf("place| in %s", name(frames[0]))
	}
	if i := slices.IndexFunc(frames, func(f recording.StackFrame) bool { return f.Own }); i > 0 {
		text += a.Sprintf(", called for %s", name(frames[i]))
	}
	return text
}

// concerns reports whether keys that are pinned are the program's fault. A dump does not say who
// made the values, so they must be many, or be held through a field of the program's.
func (a *analysis) concerns(p recording.PinnedKey) bool {
	if a.Knows(recording.Allocation) {
		return a.Owns(p.ToValue.Target())
	}
	own := slices.ContainsFunc(slices.Concat(p.ToValue.Steps, p.ToKey), func(s recording.Step) bool { return s.Via != "" && !s.Minor })
	return own || p.Retained.Bytes >= much
}

// heapOf returns the heap's capacity, or in a dump, which lacks that, all that is reachable.
func heapOf(capacity uint64, account *recording.Account) uint64 {
	return cmp.Or(capacity, account.Bytes())
}

// whyInDump tells what a holder has, or what holds the objects of a class.
func (a *analysis) whyInDump(target string, at int) ([]report.Note, error) {
	t := a.dump()
	switch {
	case t == nil:
		return nil, a.Errorf("%s has no objects to ask about: give a heap dump too, or a recording", a.Translate(a.Run.Evidence.Noun()))
	case at != AtEnd:
		return nil, a.Errorf("--at needs a recording: a heap dump is one moment")
	}
	if damage := a.Run.Evidence.Damage; damage != "" {
		d := a.draft("", "")
		d.say("Only a part could be read.")
		d.say("That is because %s.", a.Translate(damage))
		d.publish()
	}
	if a.whyHeld(target, at) {
		return a.Notes, nil
	}
	matches := map[int]uint64{}
	for group, g := range a.Groups {
		if NamesClass(target, g.Class) {
			matches[group] = g.Total().Bytes
		}
	}
	if len(matches) == 0 {
		var holders []string
		for _, h := range a.Notable(maxAlike) {
			holders = append(holders, a.Translate(h.Name))
		}
		return nil, a.Errorf("the dump has no object of a class %q, and no such holder has much. It does not know lines. The largest holders are %s", target, a.List(holders))
	}
	for _, group := range ranked(matches, itself) {
		a.tellClass(group, t)
	}
	return a.Notes, nil
}

func (a *analysis) tellClass(group int, t *recording.Trace) {
	d, g, m := a.draft("", ""), a.Groups[group], a.measurementOf(t)
	d.say("%s: %s in the dump.", g.Class, a.amount(g.Total()))
	a.tellHolder(d, group, t)
	held := map[int]recording.Amount{}
	for holder, b := range a.holders {
		var sum recording.Amount
		for _, i := range a.stakeAt(b, m.moment).holdings {
			sum.Add(amountOf(m.Holdings[i].Contents, group))
		}
		if sum.Objects > 0 {
			held[holder] = sum
		}
	}
	holders := ranked(held, func(x recording.Amount) uint64 { return x.Bytes })
	if !a.options.All {
		holders = first(holders, maxBranches)
	}
	for _, holder := range holders {
		d.say("  %s has %s.", a.holderName(holder), a.amount(held[holder]))
	}
	if g.Dead.Objects > 0 {
		d.say("Reached from no root of the dump: %s.", a.amount(g.Dead))
	}
	d.publish()
}
