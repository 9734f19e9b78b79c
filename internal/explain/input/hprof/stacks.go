package hprof

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/record/survey"
)

// How much of the stacks is listed.
const (
	maxThreads = 24
	maxFrames  = 64
)

// nativeLine is that of a native method's frame.
const nativeLine = -3

type frame struct {
	method, file uint64 // symbols
	class        uint32 // a serial
	line         int32
}

type thread struct {
	survey.Thread
	serial uint32
	root   int // that of its Thread object
	frames []frame
}

// A rootEntry is a root as the dump has it.
type rootEntry struct {
	object        object.Ref // a place, until the image is linked
	tag           byte
	thread, frame uint32
}

type stacks struct {
	frames   map[uint64]frame
	traces   map[uint32][]frame
	threads  []*thread
	bySerial map[uint32]*thread
	roots    []rootEntry
}

func newStacks() stacks {
	return stacks{frames: map[uint64]frame{}, traces: map[uint32][]frame{}, bySerial: map[uint32]*thread{}}
}

func (d *dump) readFrame() {
	id, method, _, file := d.id(), d.id(), d.id(), d.id()
	d.frames[id] = frame{method, file, d.u4(), int32(d.u4())}
}

func (d *dump) readTrace(end int64) {
	serial, _, count := d.u4(), d.u4(), d.u4()
	var frames []frame
	for ; count > 0 && d.fault == nil && d.offset() <= end; count-- {
		frames = append(frames, d.frames[d.id()])
	}
	d.traces[serial] = frames
}

func (d *dump) readRoot(tag byte) {
	if tag != rootUnknown && (tag < rootGlobal || tag > rootThread) {
		d.damaged("no entry of a heap has the tag %#x", tag)
		return
	}
	x := rootEntry{object: object.Ref(d.placeOf(d.id())), tag: tag}
	switch tag {
	case rootGlobal:
		d.id()
	case rootNativeLocal, rootLocal:
		x.thread, x.frame = d.u4(), d.u4()
	case rootNativeStack, rootThreadBlock:
		x.thread = d.u4()
	case rootThread:
		serial, trace := d.u4(), d.u4()
		if x.thread = serial; d.fault == nil && d.bySerial[serial] == nil {
			t := &thread{serial: serial, root: len(d.roots), frames: d.traces[trace]}
			d.threads, d.bySerial[serial] = append(d.threads, t), t
			delete(d.traces, trace)
		}
	}
	if d.fault == nil {
		d.roots = append(d.roots, x)
	}
}

// classOfFrame returns a class without a name if the dump lacks the frame's.
func (d *dump) classOfFrame(f frame) *javaClass {
	if c := d.classes[d.serials[f.class]]; c != nil {
		return c
	}
	return &javaClass{Class: survey.Class{Source: "?", JDK: true}}
}

func (d *dump) methodName(f frame) string {
	return d.classOfFrame(f).ShortName() + "." + d.symbol(f.method)
}

// failed reports whether the dump was written for a thread's OutOfMemoryError. HotSpot says so with one more frame.
func (d *dump) failed(t *thread) bool {
	return len(t.frames) > 0 && d.classOfFrame(t.frames[0]).Name == "java/lang/OutOfMemoryError" && d.symbol(t.frames[0].method) == "<init>"
}

func (d *dump) nameString(t *thread) object.Ref {
	return d.survey.Field(d.roots[t.root].object, library.ThreadName)
}

func (d *dump) threadNames() (strings []object.Ref) {
	for _, t := range d.threads {
		strings = append(strings, d.nameString(t))
	}
	return strings
}

var jdkThreadName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(main|Reference Handler|Finalizer|Signal Dispatcher|Common-Cleaner|Notification Thread|Attach Listener|DestroyJavaVM|` +
		`(Thread|Timer|Cleaner|pool-\d{1,6}-thread|ForkJoinPool(-\d{1,6}|\.commonPool)-worker)-\d{1,6})$`)
})

// nameOf names a thread by its code, unless strings are wanted: a server may put a user or a request in the name.
func (d *dump) nameOf(t *thread) string {
	if name := d.texts[d.nameString(t)]; name != "" && d.Strings || jdkThreadName().MatchString(name) {
		return name
	}
	for _, f := range slices.Backward(t.frames) {
		if c := d.classOfFrame(f); !c.JDK && !c.hidden {
			return fmt.Sprintf("#%d in %s", t.serial, d.methodName(f))
		}
	}
	return fmt.Sprintf("#%d", t.serial)
}

// listThreads has the thread that failed first, and then those that are in the program.
func (d *dump) listThreads() (list []recording.Thread) {
	var ranks [3][]*thread
	for _, t := range d.threads {
		rank := 2
		if d.failed(t) {
			rank = 0
		} else if slices.ContainsFunc(t.frames, func(f frame) bool { return d.classOfFrame(f).Own }) {
			rank = 1
		}
		ranks[rank] = append(ranks[rank], t)
	}
	threads := slices.Concat(ranks[:]...)
	for _, t := range threads[:min(len(threads), maxThreads)] {
		listed, frames := recording.Thread{Name: t.Name, Failed: d.failed(t)}, t.frames
		if listed.Failed {
			frames = frames[1:]
		}
		for _, f := range frames {
			if c := d.classOfFrame(f); len(listed.Frames) == maxFrames {
				listed.Omitted++
			} else if !c.hidden {
				listed.Frames = append(listed.Frames, recording.StackFrame{
					Method: d.methodName(f), File: d.symbol(f.file), Line: max(int(f.line), 0), Native: f.line == nativeLine, Own: c.Own,
				})
			}
		}
		list = append(list, listed)
	}
	return list
}
