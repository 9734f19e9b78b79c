package diagnostic

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/monitor/hprof"
)

// A row counts the instances of a class.
type row struct {
	class            *class.Class
	instances, bytes uint64
}

func (r request) printHistogram(live bool) {
	var rows []row // by type id
	r.t.StopFor("GC_HeapInspection", func() {
		if live {
			r.t.Collect(world.CauseHeapInspection)
		}
		heap := r.VM.Heap
		hprof.Objects(heap, live)(func(obj object.Ref) {
			id := heap.Memory().TypeOf(obj)
			rows = append(rows, make([]row, max(int(id)+1-len(rows), 0))...)
			row := &rows[id]
			if row.class == nil {
				row.class = r.VM.Classes.ByID(id)
			}
			row.instances++
			row.bytes += uint64(heap.SizeOf(obj))
		})
	})
	rows = slices.DeleteFunc(rows, func(x row) bool { return x.class == nil })
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), strings.Compare(a.class.Name, b.class.Name))
	})
	r.line(" num     #instances         #bytes  class name (module)\n%s", strings.Repeat("-", 55))
	var total row
	for i, x := range rows {
		r.line("%4d: %13d %14d  %s%s", i+1, x.instances, x.bytes, x.class.JavaName(), moduleOf(x.class))
		total.instances, total.bytes = total.instances+x.instances, total.bytes+x.bytes
	}
	r.line("Total %13d %14d", total.instances, total.bytes)
}

func moduleOf(c *class.Class) string {
	switch m := c.Module(); {
	case m.Name == "":
		return ""
	case m.Version == "":
		return " (" + m.Name + ")"
	default:
		return " (" + m.Name + "@" + m.Version + ")"
	}
}

// inspectHeap is jmap's histogram, which may go to a file.
func (r request) inspectHeap(live bool, path string) error {
	if r.printHistogram(live); path == "" {
		return nil
	}
	f, err := hprof.Create(path)
	if err != nil {
		return err
	}
	_, err = r.out.WriteTo(f)
	if err = errors.Join(err, f.Close()); err != nil {
		os.Remove(path)
		return err
	}
	r.line("Heap inspection file created: %s", path)
	return nil
}

// printFinalizerQueue reads the queue itself, since its lock may be held by a stuck thread.
func (r request) printFinalizerQueue() {
	counts := map[string]int{}
	r.t.StopOthers(func() {
		heap, finalizer := r.VM.Reader(), r.VM.Classes.Boot.Find("java/lang/ref/Finalizer")
		field := func(obj object.Ref, f *library.Field) object.Ref {
			return heap.Load(obj, heap.ClassOf(obj).LibraryField(f).Offset)
		}
		queue := object.Ref(heap.Get(object.Null, finalizer.LibraryField(library.FinalizerQueue)))
		// The last reference leads to itself.
		for last, next := object.Null, field(queue, library.QueueHead); next != object.Null && next != last; last, next = next, field(next, library.ReferenceNext) {
			if obj := field(next, library.Referent); obj != object.Null {
				counts[heap.ClassOf(obj).JavaName()]++
			}
		}
	})
	if len(counts) == 0 {
		r.line("No instances waiting for finalization found")
		return
	}
	r.line("Unreachable instances waiting for finalization\n#instances  class name\n-----------------------")
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
		r.line("%10d  %s", counts[name], name)
	}
}
