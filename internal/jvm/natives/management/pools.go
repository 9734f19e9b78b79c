package management

import (
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A pool is a part of the heap, of metaspace or of the code cache, at one moment.
type pool struct {
	world.PoolUsage
	heap         bool
	hasThreshold bool // of usage; it would mean nothing where every minor collection empties the pool
}

// A manager is a collector, or the manager of metaspace or code.
type manager struct {
	name      string
	pools     []int
	collector bool
	count     uint64
	time      time.Duration
}

// A survey is all of a VM's memory at one moment: the heap's pools and
// collectors first, under the heap's own indexes, and then the others.
type survey struct {
	pools    []pool
	managers []manager
}

// Outside the heap there are the pools of metaspace, of which the first includes
// the second as in HotSpot, and then the code cache if there is a compiler.
const metaspacePools, mostCodePools = 2, 3

func measureNonHeap(machine *vm.VM) []world.PoolUsage {
	m := machine.Metaspace
	u := m.Usage()
	pools := []world.PoolUsage{
		{Name: "Metaspace", MemoryUsage: world.MemoryUsage{Used: u.Used, Committed: u.Committed, Max: m.Limit}},
		{Name: "Compressed Class Space", MemoryUsage: world.MemoryUsage{Used: u.ClassUsed, Committed: u.ClassCommitted, Max: m.ClassLimit}},
	}
	if compiler := machine.Compiler(); compiler != nil {
		pools = append(pools, codePools(compiler.Usage(), machine.Library().SegmentedCodeCache)...)
	}
	return pools
}

// codePools has HotSpot's three segments share the one cache. No compiled code gathers a profile.
func codePools(code vm.CodeUsage, segmented bool) []world.PoolUsage {
	pool := func(name string, used, committed, most uint64) world.PoolUsage {
		return world.PoolUsage{Name: name, MemoryUsage: world.MemoryUsage{Used: used, Committed: committed, Max: most}}
	}
	if !segmented {
		return []world.PoolUsage{pool("CodeCache", code.Used, code.Committed, code.Max)}
	}
	return []world.PoolUsage{
		pool("CodeHeap 'non-nmethods'", code.Stubs, code.Stubs, code.Stubs),
		pool("CodeHeap 'profiled nmethods'", 0, 0, 0),
		pool("CodeHeap 'non-profiled nmethods'", code.Used-code.Stubs, code.Committed-code.Stubs, code.Max-code.Stubs),
	}
}

func newSurvey(heap world.Usage, nonHeap []world.PoolUsage) survey {
	var s survey
	for _, p := range heap.Pools {
		s.pools = append(s.pools, pool{PoolUsage: p, heap: true, hasThreshold: !p.Role.Young()})
	}
	for _, c := range heap.Collectors {
		if c.Role != world.StepCollector {
			s.managers = append(s.managers, manager{name: c.Name, pools: c.Pools, collector: true, count: c.Count, time: c.Time})
		}
	}
	metaspace, code := manager{name: "Metaspace Manager"}, manager{name: "CodeCacheManager"}
	for i, p := range nonHeap {
		if i < metaspacePools {
			metaspace.pools = append(metaspace.pools, len(s.pools))
		} else {
			code.pools = append(code.pools, len(s.pools))
		}
		s.pools = append(s.pools, pool{PoolUsage: p, hasThreshold: true})
	}
	if s.managers = append(s.managers, metaspace); code.pools != nil {
		s.managers = append(s.managers, code)
	}
	return s
}

func sumOf(pools []world.PoolUsage) (sum world.MemoryUsage) {
	for _, p := range pools {
		sum.Initial, sum.Used, sum.Committed = sum.Initial+p.Initial, sum.Used+p.Used, sum.Committed+p.Committed
		sum.Max += min(p.Max, world.NoMax-sum.Max)
	}
	return sum
}

func newUsage(t *native.Thread, u world.MemoryUsage) (native.Handle, error) {
	return t.Construct("java/lang/management/MemoryUsage", "(JJJJ)V",
		vm.Long(int64(u.Initial)), vm.Long(int64(u.Used)), vm.Long(int64(u.Committed)), vm.Long(int64(u.Max)))
}
