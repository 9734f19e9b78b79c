package recorder

import (
	"math"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/record/recording"
)

func spaces(u world.Usage) []recording.Space {
	list := make([]recording.Space, len(u.Pools))
	for i, p := range u.Pools {
		list[i] = recording.Space{Used: p.Used, Capacity: p.Committed}
	}
	return list
}

// extents returns the spaces of a pool, the occupied ones first.
func (r *Recorder) extents(role world.PoolRole) []world.Extent {
	return slices.DeleteFunc(r.vm.Heap.Extents(), func(e world.Extent) bool { return e.Role != role })
}

func (r *Recorder) oldSpaces() []world.Extent { return r.extents(world.OldPool) }

// survivorRoom returns what a young collection has left free in the survivor space.
func (r *Recorder) survivorRoom() (room uint64) {
	for _, e := range r.extents(world.SurvivorPool) {
		if r.vm.Heap.RegionSize() == 0 {
			return e.End - e.Top
		}
		room += e.End - e.Top
	}
	return room
}

func (r *Recorder) areas() recording.Areas {
	m := r.vm.Metaspace
	usage := m.Usage()
	a := recording.Areas{MetaspaceUsed: usage.Used, MetaspaceCommitted: usage.Committed, MetaspaceThreshold: m.Threshold()}
	a.ClassCommitted, a.ClassLimit = usage.ClassCommitted, m.ClassLimit
	if m.Limit != math.MaxUint64 {
		a.MetaspaceLimit = m.Limit
	}
	// The library keeps the account of direct memory.
	if bits := r.vm.Classes.Boot.Find("java/nio/Bits"); bits != nil && bits.IsInitialized() {
		reader := r.vm.Reader()
		static := func(f *library.Field) vm.Value { return reader.Get(object.Null, bits.LibraryField(f)) }
		counter := func(f *library.Field) uint64 {
			atomic := object.Ref(static(f))
			return uint64(reader.Get(atomic, r.classOf(atomic).LibraryField(library.AtomicLongValue)))
		}
		a.Direct = recording.Amount{Objects: counter(library.DirectCount), Bytes: counter(library.DirectCapacity)}
		a.DirectLimit = uint64(static(library.DirectLimit))
	}
	return a
}

// tracedErrors is how many OutOfMemoryErrors get a trace, and recordedErrors how
// many a record: a program may catch them in a loop.
const (
	tracedErrors   = 3
	recordedErrors = 1000
)

// OutOfMemory implements vm.Observer.
func (r *Recorder) OutOfMemory(t *vm.Thread, message string) {
	defer r.work()()
	if r.errors >= recordedErrors {
		return
	}
	e := &recording.OutOfMemory{At: r.since(clock.Now()), Area: recording.AreaMetaspace}
	switch {
	case message == "" && !r.libraryError(t, e):
		return
	case message == vm.Thrashed:
		e.Area = recording.AreaThrashing
	case strings.HasPrefix(message, vm.OverBudget):
		e.Area = recording.AreaBudget
	case strings.Contains(message, "heap") || message == vm.OverheadLimit:
		e.Area, e.Request, e.Overhead = recording.AreaHeap, r.request(r.refused), message == vm.OverheadLimit
		e.Free, e.LargestGap = r.fragmented.Free, r.fragmented.LargestGap
		r.refused, r.fragmented = world.Request{}, world.Fragmented{}
	case strings.Contains(message, "array"):
		e.Area = recording.AreaArraySize
	}
	if e.Area == recording.AreaMetaspace {
		e.Definers = r.definers()
	}
	e.Site, e.Spaces, e.Areas = r.site(t.Site()), spaces(r.vm.Heap.Usage()), r.areas()
	r.out.Add(recording.Record{OutOfMemory: e})
	if r.errors++; r.errors <= tracedErrors && !r.isOver() {
		r.trace(recording.AtOutOfMemory)
	}
	r.flush()
}

// libraryError finds the area of an error that Java code is constructing. One
// that the JDK does not make says nothing about memory.
func (r *Recorder) libraryError(t *vm.Thread, e *recording.OutOfMemory) bool {
	for f := range t.Walker.Frames() {
		m := f.Method
		switch e.Area = recording.AreaLibrary; {
		case m.Class.Extends("java/lang/Throwable"):
			continue
		case m.Class.Name == "java/nio/Bits" && m.Name == "reserveMemory":
			e.Area, e.Bytes = recording.AreaDirect, uint64(f.Parameter(1).Long())
		case m.Class.Name == "java/lang/Thread":
			e.Area = recording.AreaThreads
		case strings.HasPrefix(m.Class.Name, "jdk/internal/reflect/"):
			return false
		}
		// A static initializer keeps one for later.
		return m.Class.Loader.Privileged && m.Name != "<clinit>" && !m.Traits().Hidden
	}
	return false
}
