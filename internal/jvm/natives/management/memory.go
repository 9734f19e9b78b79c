package management

import (
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	poolBean    = "java/lang/management/MemoryPoolMXBean"
	managerBean = "java/lang/management/MemoryManagerMXBean"
	poolImpl    = "sun/management/MemoryPoolImpl"
	factory     = "sun/management/ManagementFactoryHelper"
	getPools    = "getMemoryPools0()[L" + poolBean + ";"
	getManagers = "getMemoryManagers0()[L" + managerBean + ";"
	ofUsage     = "Ljava/lang/management/MemoryUsage;"
)

var memorySets = []native.Set{
	native.Class("sun/management/MemoryImpl",
		native.Func0(getPools, func(t *native.Thread) (native.Handle, error) { return poolBeans(t, surveyNow(t).pools) }),
		native.Func0(getManagers, func(t *native.Thread) (native.Handle, error) { return managerBeans(t, surveyNow(t).managers) }),
		native.Func2("getMemoryUsage0(Z)"+ofUsage, totalUsage),
	),
	native.Class(poolImpl,
		poolGetter("getUsage0", func(p pool) (world.MemoryUsage, bool) { return p.MemoryUsage, true }),
		poolGetter("getPeakUsage0", func(p pool) (world.MemoryUsage, bool) { return p.Peak, true }),
		poolGetter("getCollectionUsage0", func(p pool) (world.MemoryUsage, bool) { return p.AfterCollection, p.heap }),
		native.Proc1("resetPeakUsage0()V", resetPeak),
		native.Func1(getManagers, func(t *native.Thread, this native.Handle) (native.Handle, error) {
			s, index := findPool(t, this)
			return managerBeans(t, slices.DeleteFunc(s.managers, func(m manager) bool { return !slices.Contains(m.pools, index) }))
		}),
	),
	native.Class("sun/management/MemoryManagerImpl",
		native.Func1(getPools, func(t *native.Thread, this native.Handle) (native.Handle, error) {
			s, m := findManager(t, this)
			return arrayOf(t, poolBean, m.pools, func(i int) (native.Handle, error) { return beanOfPool(t, s.pools[i]) })
		}),
	),
	native.Class("sun/management/GarbageCollectorImpl",
		native.Func1("getCollectionCount()J", func(t *native.Thread, this native.Handle) (int64, error) {
			_, m := findManager(t, this)
			return int64(m.count), nil
		}),
		native.Func1("getCollectionTime()J", func(t *native.Thread, this native.Handle) (int64, error) {
			_, m := findManager(t, this)
			return m.time.Milliseconds(), nil
		}),
	),
}

// nonHeapPeaks keeps what the heap keeps for its own pools. The others shrink
// only in a collection, so it is enough to measure before each and when asked.
type nonHeapPeaks struct {
	mu    sync.Mutex
	peaks [metaspacePools + mostCodePools]world.MemoryUsage
}

func nonHeapNow(m *vm.VM) []world.PoolUsage {
	history := vm.State[nonHeapPeaks](m)
	history.mu.Lock()
	defer history.mu.Unlock()
	pools := measureNonHeap(m)
	for i := range pools {
		p, peak := &pools[i], &history.peaks[i]
		*peak = world.MemoryUsage{Used: max(p.Used, peak.Used), Committed: max(p.Committed, peak.Committed), Max: p.Max}
		p.Peak = *peak
	}
	return pools
}

func surveyNow(t *native.Thread) survey { return newSurvey(t.VM().Heap.Usage(), nonHeapNow(t.VM())) }

// nameOf returns the name of a pool's or a manager's bean. Only the VM makes
// those, so a survey always has it.
func nameOf(t *native.Thread, bean native.Handle) string {
	return t.GoString(t.Field(bean, library.BeanName).Handle())
}

func findPool(t *native.Thread, bean native.Handle) (s survey, index int) {
	s, name := surveyNow(t), nameOf(t, bean)
	return s, slices.IndexFunc(s.pools, func(p pool) bool { return p.Name == name })
}

func findManager(t *native.Thread, bean native.Handle) (survey, manager) {
	s, name := surveyNow(t), nameOf(t, bean)
	return s, s.managers[slices.IndexFunc(s.managers, func(m manager) bool { return m.name == name })]
}

func poolGetter(name string, figure func(pool) (u world.MemoryUsage, defined bool)) native.Method {
	return native.Func1(name+"()"+ofUsage, func(t *native.Thread, this native.Handle) (native.Handle, error) {
		s, index := findPool(t, this)
		if u, defined := figure(s.pools[index]); defined {
			return newUsage(t, u)
		}
		return native.Null, nil
	})
}

func totalUsage(t *native.Thread, _ native.Handle, heap bool) (native.Handle, error) {
	if !heap {
		pools := nonHeapNow(t.VM())
		return newUsage(t, sumOf(pools))
	}
	u := t.VM().Heap.Usage()
	return newUsage(t, world.MemoryUsage{Initial: u.Initial, Used: u.Used, Committed: u.Committed, Max: u.Max})
}

func resetPeak(t *native.Thread, this native.Handle) error {
	s, index := findPool(t, this)
	if s.pools[index].heap {
		t.VM().Heap.ResetPeak(index)
		return nil
	}
	history := vm.State[nonHeapPeaks](t.VM())
	history.mu.Lock()
	defer history.mu.Unlock()
	history.peaks[index-slices.IndexFunc(s.pools, func(p pool) bool { return !p.heap })] = world.MemoryUsage{}
	return nil
}

// beanTable holds the beans of pools and managers, by their beanKey.
type beanTable struct{ sync.Map }

// A beanKey tells a pool from a collector of the same name.
type beanKey struct{ kind, name string }

// beanNamed returns a bean, and calls create if there is none. Of two threads
// that race to make it, the first to finish wins.
func beanNamed(t *native.Thread, kind, name string, create func(name vm.Value) (vm.Value, error)) (native.Handle, error) {
	table := vm.State[beanTable](t.VM())
	root, ok := table.Load(beanKey{kind, name})
	if !ok {
		text, err := t.NewString(name)
		if err != nil {
			return native.Null, err
		}
		bean, err := create(text.Value())
		if err != nil {
			return native.Null, err
		}
		made := t.NewGlobal(bean.Handle(), "the bean "+name)
		if root, ok = table.LoadOrStore(beanKey{kind, name}, made); ok {
			made.Release()
		}
	}
	return t.Local(root.(*world.Global)), nil
}

func beanOfPool(t *native.Thread, p pool) (native.Handle, error) {
	threshold := func(supported bool) vm.Value { return vm.Long(vm.Bool(supported).Long() - 1) } // off, or unsupported
	return beanNamed(t, poolBean, p.Name, func(name vm.Value) (vm.Value, error) {
		return t.CallLibrary(factory, "createMemoryPool", name, vm.Bool(p.heap), threshold(p.hasThreshold), threshold(p.heap))
	})
}

func beanOfManager(t *native.Thread, m manager) (native.Handle, error) {
	return beanNamed(t, managerBean, m.name, func(name vm.Value) (vm.Value, error) {
		if !m.collector {
			return t.CallLibrary(factory, "createMemoryManager", name)
		}
		maker := factory
		if c, err := t.Loading.FindClass(t.VM().Classes.Boot, collectorImpl); err != nil {
			return 0, err
		} else if c != nil { // jdk.management is among the modules
			maker = collectorImpl
		}
		return t.CallLibrary(maker, "createGarbageCollector", name, native.Null.Value())
	})
}

func poolBeans(t *native.Thread, pools []pool) (native.Handle, error) {
	return arrayOf(t, poolBean, pools, func(p pool) (native.Handle, error) { return beanOfPool(t, p) })
}

func managerBeans(t *native.Thread, managers []manager) (native.Handle, error) {
	return arrayOf(t, managerBean, managers, func(m manager) (native.Handle, error) { return beanOfManager(t, m) })
}
