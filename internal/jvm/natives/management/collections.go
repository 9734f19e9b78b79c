package management

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	collectorImpl = "com/sun/management/internal/GarbageCollectorExtImpl"
	infoBuilder   = "com/sun/management/internal/GcInfoBuilder"
	gcInfo        = "com/sun/management/GcInfo"
	ofCollector   = "Ljava/lang/management/GarbageCollectorMXBean;"
)

var collectionSets = []native.Set{
	native.Class(infoBuilder,
		native.Constant("getNumGcExtAttributes("+ofCollector+")I", vm.Int(1)),
		native.Proc6("fillGcAttributeInfo("+ofCollector+"I[Ljava/lang/String;[C[Ljava/lang/String;)V", describeThreadCount),
		// The library's arrays are only scratch space for C code.
		native.Func7("getLastGcInfo0("+ofCollector+"I[Ljava/lang/Object;[C["+ofUsage+"["+ofUsage+")L"+gcInfo+";",
			func(t *native.Thread, builder, collector native.Handle, _ int32, _, _, _, _ native.Handle) (native.Handle, error) {
				if c := historyOf(t.VM(), nameOf(t, collector)).last.Load(); c != nil {
					return c.info(t, builder)
				}
				return native.Null, nil
			}),
	),
	native.Class(collectorImpl,
		native.Proc3("setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V",
			func(t *native.Thread, this, _ native.Handle, on bool) error {
				historyOf(t.VM(), nameOf(t, this)).subscribed.Store(on)
				return startNotifier(t)
			}),
	),
}

// A collection is one that has ended. It never changes.
type collection struct {
	collector     manager // with this collection counted
	full          bool
	cause         world.Cause
	start, end    time.Time
	before, after []pool
}

func newCollection(e world.CollectionEnded, before, after survey) *collection {
	c := &collection{full: e.Full, cause: e.Cause, start: e.Start, end: e.Start.Add(e.Pause), before: before.pools, after: after.pools}
	for i, m := range after.managers {
		if m.count != before.managers[i].count {
			c.collector = m
		}
	}
	return c
}

// history holds a collectorHistory for each collector's name.
type history struct{ sync.Map }

type collectorHistory struct {
	last       atomic.Pointer[collection]
	subscribed atomic.Bool
}

func historyOf(m *vm.VM, collector string) *collectorHistory {
	h, _ := vm.State[history](m).LoadOrStore(collector, new(collectorHistory))
	return h.(*collectorHistory)
}

func record(m *vm.VM, c *collection) {
	h := historyOf(m, c.collector.name)
	h.last.Store(c)
	if h.subscribed.Load() {
		notify(m, c.announce)
	}
}

// describeThreadCount names the one attribute that a GcInfo has beyond the standard ones.
func describeThreadCount(t *native.Thread, _, _ native.Handle, _ int32, names, types, descriptions native.Handle) error {
	for _, array := range [...]native.Handle{names, types, descriptions} {
		if err := checkRoom(t, array, 1); err != nil {
			return err
		}
	}
	texts, err := t.NewStrings([]string{"GcThreadCount", "Number of GC threads"})
	if err != nil {
		return err
	}
	t.SetElement(names, 0, t.Element(texts, 0))
	t.SetElement(descriptions, 0, t.Element(texts, 1))
	t.SetElement(types, 0, vm.Int('I'))
	return nil
}

func (c *collection) info(t *native.Thread, builder native.Handle) (native.Handle, error) {
	m := t.VM()
	args := []vm.Value{
		builder.Value(), vm.Long(int64(c.collector.count)),
		vm.Long(c.start.Sub(m.Started).Milliseconds()), vm.Long(c.end.Sub(m.Started).Milliseconds()),
	}
	for _, pools := range [...][]pool{c.before, c.after} {
		usages, err := arrayOf(t, "java/lang/management/MemoryUsage", pools, func(p pool) (native.Handle, error) {
			return newUsage(t, p.MemoryUsage)
		})
		if err != nil {
			return native.Null, err
		}
		args = append(args, usages.Value())
	}
	threads := 1
	if c.full || m.Heap.Description().CopiesInParallel {
		threads = int(m.Heap.Config().ParallelGCThreads)
	}
	extra, err := arrayOf(t, "java/lang/Object", []int{threads}, func(n int) (native.Handle, error) { return t.Box(class.Int, vm.Int(n)) })
	if err != nil {
		return native.Null, err
	}
	return t.Construct(gcInfo, "(L"+infoBuilder+";JJJ["+ofUsage+"["+ofUsage+"[Ljava/lang/Object;)V", append(args, extra.Value())...)
}

// announce tells the listeners of the collector's bean.
func (c *collection) announce(t *native.Thread) error {
	bean, err := beanOfManager(t, c.collector)
	if err != nil {
		return err
	}
	builder, err := t.CallLibrary(collectorImpl, "getGcInfoBuilder", bean.Value())
	if err != nil {
		return err
	}
	info, err := c.info(t, builder.Handle())
	if err != nil {
		return err
	}
	action := "end of minor GC"
	if c.full {
		action = "end of major GC"
	}
	texts, err := t.NewStrings([]string{c.collector.name, action, c.cause.String()})
	if err != nil {
		return err
	}
	_, err = t.CallLibrary(collectorImpl, "createGCNotification", bean.Value(), vm.Long(c.end.UnixMilli()),
		t.Element(texts, 0), t.Element(texts, 1), t.Element(texts, 2), info.Value())
	return err
}
