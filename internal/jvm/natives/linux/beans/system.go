//go:build linux

package beans

import (
	"sync"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/mem"
)

// These describe the machine; the library itself applies a container's limits.
var systemSets = []native.Set{
	native.Class("com/sun/management/internal/OperatingSystemImpl",
		native.Nothing("initialize0()V"),
		systemGetter("getCommittedVirtualMemorySize0()J", virtualMemory),
		systemGetter("getTotalMemorySize0()J", func() int64 { return hostMemory().total }),
		systemGetter("getFreeMemorySize0()J", func() int64 { return hostMemory().free }),
		systemGetter("getTotalSwapSpaceSize0()J", func() int64 { return hostMemory().totalSwap }),
		systemGetter("getFreeSwapSpaceSize0()J", func() int64 { return hostMemory().freeSwap }),
		systemGetter("getOpenFileDescriptorCount0()J", openDescriptors),
		systemGetter("getMaxFileDescriptorCount0()J", descriptorLimit),
		systemGetter("getHostConfiguredCpuCount0()I", configuredProcessors),
		systemGetter("getHostOnlineCpuCount0()I", func() int32 { return int32(len(processorTimes()) - 1) }),
		systemGetter("getProcessCpuTime0()J", func() int64 { return int64(processTime()) }),
		systemGetter("getHostTotalCpuTicks0()J", func() int64 {
			if all, ok := processorTimes()[allProcessors]; ok {
				return int64(all.total)
			}
			return -1
		}),
		loadGetter("getCpuLoad0()D", allProcessors),
		loadGetter("getProcessCpuLoad0()D", thisProcess),
		native.Leaf2("getSingleCpuLoad0(I)D", func(l native.Leaf, _ object.Ref, processor int32) float64 { return load(l.VM(), int(processor)) }),
	),
	native.Class("jdk/internal/misc/Unsafe", native.Leaf3("getLoadAverage0([DI)I", loadAverage)),
	native.Class("jdk/internal/platform/CgroupMetrics",
		native.Constant("isUseContainerSupport()Z", vm.Bool(true)),
		native.Leaf0("isContainerized0()Z", func(native.Leaf) bool {
			return int64(mem.Physical()) < hostMemory().total || mem.Processors() < len(processorTimes())-1
		}),
		native.Leaf0("getTotalMemorySize0()J", func(native.Leaf) int64 { return hostMemory().total }),
		native.Leaf0("getTotalSwapSize0()J", func(native.Leaf) int64 { return hostMemory().totalSwap }),
	),
}

func systemGetter[R native.Raw](signature string, f func() R) native.Method {
	return native.Leaf1(signature, func(native.Leaf, object.Ref) R { return f() })
}

func loadGetter(signature string, whose int) native.Method {
	return native.Leaf1(signature, func(l native.Leaf, _ object.Ref) float64 { return load(l.VM(), whose) })
}

type memorySizes struct{ total, free, totalSwap, freeSwap int64 }

// Whose processor time is meant, besides a processor's own number.
const (
	allProcessors = -1
	thisProcess   = -2
)

type processorTime struct{ busy, total time.Duration }

func processTime() time.Duration {
	user, system := mem.CPUTime()
	return user + system
}

// loadSamples holds the times that load last saw.
type loadSamples struct{ sync.Map }

// load returns the busy share of the time since it was last asked, or at first
// since the machine started.
func load(m *vm.VM, whose int) float64 {
	now, ok := processorTimes()[max(whose, allProcessors)]
	if !ok {
		return -1
	}
	if whose == thisProcess {
		now.busy = processTime()
	}
	last, _ := vm.State[loadSamples](m).Swap(whose, now)
	before, _ := last.(processorTime)
	if now.total <= before.total {
		return 0
	}
	return min(max(float64(now.busy-before.busy)/float64(now.total-before.total), 0), 1)
}
