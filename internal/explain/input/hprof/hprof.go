// Package hprof reads HotSpot's heap dumps.
//
// One pass copies the dump into an image in Tenure's own object layout, so that package
// survey traces it as it does a running VM. The image is smaller than the file: an
// instance keeps its references and the few numbers that findings read, and an array of
// primitives only a hash. Each type is then weighed at the size that it had on HotSpot.
// The few strings that are needed are read from the file again.
//
// Invariants:
//
//  1. Whatever the file holds, each reference in the image is null or leads to an object there.
//  2. Every object has the site unknownLine, which the recording calls 0.
//  3. The content of a string reaches the recording only if [Options.Strings] says so,
//     or it is the JDK's version, or a name that the JDK gives to threads.
package hprof

import (
	"errors"
	"fmt"
	"io"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/record/survey"
	"github.com/tenure/tenure/internal/version"
)

// A Source is a dump's content, unzipped.
type Source interface {
	Open() (io.ReadCloser, error)
	// Pieces calls visit with some parts, which are in order and do not overlap.
	Pieces(pieces []Piece, visit func(i int, content []byte)) error
}

// A Piece is a part of a [Source].
type Piece struct {
	Offset int64
	Length int
}

// Options are those of package input.
type Options struct {
	Name     string // of the file
	Own      []string
	Strings  bool
	Wanted   func(class string) bool
	Progress func(step string, percent int)
}

// slowTrace is the number of objects from which tracing is announced.
const slowTrace = 2 << 20

// A dump is one that is being read.
type dump struct {
	Options
	source Source
	stream
	image
	classTable
	stacks

	survey  survey.Survey
	out     *recording.Recording
	groups  map[string]int // by class
	texts   map[object.Ref]string
	origins []origin   // by root
	main    *javaClass // nil if it is not known
}

// Read reads a dump. Of one that is damaged or cut short it reads the part before
// the fault, and says so in the recording's evidence.
func Read(from Source, o Options) (*recording.Recording, error) {
	d := &dump{Options: o, source: from, groups: map[string]int{}, texts: map[object.Ref]string{}}
	defer d.image.close()
	if err := d.image.open(); err != nil {
		return nil, err
	}
	if err := d.load(); err != nil {
		return nil, err
	}
	d.begin()
	if err := d.interpret(); err != nil {
		return nil, err
	}
	if err := d.trace(); err != nil {
		return nil, err
	}
	return d.out, nil
}

// load makes the image.
func (d *dump) load() error {
	content, err := d.source.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	d.stream = newStream(content)
	d.readRecords()
	objects := d.objects
	d.placeMirrors()
	switch {
	case d.noRoom != nil:
		return d.noRoom
	case objects == 0 && d.fault != nil:
		return fmt.Errorf("%w, before its first object", d.fault)
	case objects == 0:
		return errors.New("the file has HPROF's format, but no heap: it may be a profile of CPU time")
	}
	return d.link()
}

func (d *dump) begin() {
	e := &recording.Evidence{
		Files: []recording.File{{Kind: recording.HeapDump, Name: d.Name}}, Has: []recording.Fact{recording.Objects},
		Shows: []string{report.OutOfMemory, report.LoaderLeak, report.WeakKeyPinned, report.FinalizerBacklog, report.Duplicates, report.Oversized, report.NativeMemory},
		Hints: map[string]string{report.Growing: "one heap dump has no history; compare two with tenure diff --max-growth"},
	}
	if d.fault != nil {
		e.Damage = fmt.Sprintf("%v. What came later is missing, and that usually includes the threads and their locals", d.fault)
	}
	d.out = &recording.Recording{Start: recording.Start{Tenure: version.String(), Program: d.Name, Spaces: []string{}, Evidence: e}, Sites: make([]recording.Site, 1)}
	d.survey = survey.Survey{
		Subject: d, Heap: d.heap, Trace: &recording.Trace{Moment: recording.InDump, Spaces: []recording.Space{}},
		Holders: survey.NewHolders(func(h *recording.Holder) { d.out.Holders = append(d.out.Holders, *h) }),
		Direct:  recording.Amount{Objects: 1, Bytes: recording.LeastOutside}, // so it looks
	}
}

func (d *dump) remark(format string, args ...any) {
	e := d.out.Start.Evidence
	e.Remarks = append(e.Remarks, fmt.Sprintf(format, args...))
}

// interpret works out what the format does not say: the sizes, the program and the roots.
func (d *dump) interpret() error {
	d.findLoaders()
	release := d.versionString()
	if err := d.fetch(append(append(d.threadNames(), d.locations()...), release)); err != nil {
		return err
	}
	d.weigh(d.texts[release])
	d.findProgram()
	d.gatherRoots()
	return nil
}

func (d *dump) trace() error {
	if d.objects >= slowTrace && d.Progress != nil {
		d.Progress("Tracing "+report.Plural(d.objects, "object"), 100)
	}
	s := &d.survey
	walk, err := graph.New(d.heap, d.end().Offset(), s)
	if err != nil {
		return fmt.Errorf("no memory to trace the dump: %w", err)
	}
	defer walk.Close()
	if d.Wanted != nil {
		s.Wanted = func(group int) bool { return d.Wanted(d.out.Groups[group].Class) }
	}
	if d.Strings {
		s.Quote = d.quote
	}
	s.Reach(walk)
	s.Complete(true)
	var dead census.Table
	for r := range d.all {
		if !walk.Seen(r) {
			dead.Add(d.heap.KeyOf(r), d.heap.SizeOf(r), 0)
		}
	}
	t := s.Trace
	t.Unreachable, t.Threads = census.Tallies(census.ByGroup(d.Group, nil, &dead)), d.listThreads()
	d.out.Events = []recording.Record{{Trace: t}}
	return nil
}

// Class implements survey.Subject.
func (d *dump) Class(id object.TypeID) *survey.Class { return &d.kinds[id].Class }

// Mirrored implements survey.Subject.
func (d *dump) Mirrored(mirror object.Ref) *survey.Class { return &d.mirrored(mirror).Class }

// Site implements survey.Subject.
func (*dump) Site(uint32) int { return 0 }

// Group implements survey.Subject. Classes of one name are one group.
func (d *dump) Group(k census.Key) int {
	c := d.Class(k.Type())
	number, known := d.groups[c.Source]
	if !known {
		number, d.groups[c.Source] = len(d.groups), len(d.groups)
		loader := c.Extends("java/lang/ClassLoader") && !c.Extends("jdk/internal/reflect/DelegatingClassLoader") && !c.Extends("sun/reflect/DelegatingClassLoader")
		d.out.Groups = append(d.out.Groups, recording.Group{Class: c.Source, Loader: loader})
	}
	return number
}

// Content implements survey.Subject.
func (d *dump) Content(array object.Ref) []byte {
	return d.heap.Bytes(array, digestOffset, digestSize)
}

// IsBlank implements survey.Subject.
func (d *dump) IsBlank(array object.Ref) bool { return *d.heap.Mark(array)&blankBit != 0 }
