package hprof

import (
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/record/survey"
)

// An origin tells where a root is.
type origin struct {
	frame *frame // nil if it is in none
	name  string // of one that is the VM's
}

func (d *dump) addRoot(x survey.Root, o origin) {
	if x.Object != object.Null {
		d.survey.Roots, d.origins = append(d.survey.Roots, x), append(d.origins, o)
	}
}

func (d *dump) gatherRoots() {
	for _, t := range d.threads {
		t.Object, t.Name, t.Frames = d.roots[t.root].object, d.nameOf(t), make([][]int, len(t.frames))
		t.Finalizing = slices.ContainsFunc(t.frames, func(f frame) bool { return survey.RunsFinalizer(d.classOfFrame(f).Name, d.symbol(f.method)) })
		d.survey.Threads = append(d.survey.Threads, &t.Thread)
		d.addRoot(survey.Root{Object: t.Object, Kind: world.RootVM, Wave: survey.OtherRoots, Landmark: true, Thread: &t.Thread}, origin{})
	}
	d.addClassRoots()
	for _, x := range d.roots {
		d.addEntry(x)
	}
	// A method keeps its class loaded.
	for _, t := range d.threads {
		for _, f := range t.frames {
			if c := d.classOfFrame(f); !c.JDK {
				d.addRoot(survey.Root{Object: c.mirror, Kind: world.RootVM, Wave: t.FrameWave(false)}, origin{name: "running code"})
			}
		}
	}
}

// addClassRoots adds the classes and loaders that stay. The dump marks only the boot loader's.
func (d *dump) addClassRoots() {
	home, added := d.home(), map[object.Ref]bool{}
	for _, c := range d.list {
		loader := d.loaderOf(c)
		if builtIn, _ := d.builtIn(loader); !builtIn && loader != home || c.hidden && !c.JDK {
			continue
		}
		d.addRoot(survey.ClassRoot(c.mirror, c.Own), origin{})
		if loader != object.Null && !added[loader] {
			added[loader] = true
			x := survey.Root{Object: loader, Kind: world.RootVM, Wave: survey.OtherRoots, Landmark: true}
			d.addRoot(x, origin{name: "class loader " + d.survey.ClassOf(loader).ShortName()})
		}
	}
}

func (d *dump) addEntry(e rootEntry) {
	x, o := survey.Root{Object: e.object, Kind: world.RootVM, Wave: survey.OtherRoots}, origin{name: "a root that the dump does not name"}
	t, depth := d.bySerial[e.thread], int64(e.frame)
	if t != nil && e.tag == rootNativeLocal && d.failed(t) { // HotSpot counts these without the frame that it adds
		depth++
	}
	switch {
	case e.object == object.Null || e.tag == rootThread:
		return
	case e.tag == rootGlobal:
		x.Kind = world.RootJNIGlobal
	case e.tag == rootMonitor:
		x.Kind, o.name = world.RootMonitor, "a lock"
	case e.tag == rootClass || e.tag == rootUnknown || t == nil:
	case e.tag == rootLocal && depth < int64(len(t.frames)):
		o.frame, t.Frames[depth] = &t.frames[depth], append(t.Frames[depth], len(d.survey.Roots))
		x.Kind, x.Thread, x.Wave = world.RootFrame, &t.Thread, t.FrameWave(d.classOfFrame(*o.frame).Own)
	case e.tag == rootNativeLocal && depth < int64(len(t.frames)) && t.frames[depth].line == nativeLine:
		x.Kind, x.Thread, o.frame = world.RootJNILocal, &t.Thread, &t.frames[depth]
	default:
		x.Kind, x.Thread = world.RootHandle, &t.Thread
	}
	d.addRoot(x, o)
}

// Origin implements survey.Subject.
func (d *dump) Origin(root int) string {
	x, name := &d.survey.Roots[root], d.holderName(root)
	if x.Kind == world.RootFrame && x.Thread.Name != "main" {
		name += fmt.Sprintf(" (thread %q)", x.Thread.Name)
	}
	return name
}

// holderName tells a method's locals apart by their classes, since a dump has neither their names nor their slots.
func (d *dump) holderName(root int) string {
	switch x, o := &d.survey.Roots[root], d.origins[root]; {
	case x.Kind == world.RootFrame:
		return fmt.Sprintf("a local %s in %s", d.survey.ClassOf(x.Object).ShortName(), d.methodName(*o.frame))
	case x.Kind == world.RootJNILocal:
		return fmt.Sprintf("the set of %s references made by %s", x.Kind, d.methodName(*o.frame))
	case x.Kind == world.RootJNIGlobal:
		return fmt.Sprintf("the set of %s references", x.Kind)
	case x.Thread == nil:
		return "the VM (" + o.name + ")"
	}
	return ""
}

// OwnHolder implements survey.Subject.
func (d *dump) OwnHolder(root int) graph.Field {
	holders, kind := d.survey.Holders, recording.ByLocal
	switch x := &d.survey.Roots[root]; {
	case x.Kind == world.RootJNIGlobal:
		return holders.Field(recording.Holder{Kind: recording.ByJNIGlobal, Name: d.holderName(root)})
	case x.Kind == world.RootJNILocal:
		kind = recording.ByJNILocal
	case x.Wave != survey.OwnFrames:
		return 0
	}
	return holders.In(&d.classOfFrame(*d.origins[root].frame).Class, kind, d.holderName(root))
}
