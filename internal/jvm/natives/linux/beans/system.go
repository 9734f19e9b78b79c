//go:build linux

package beans

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/management"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/mem"
)

// These describe the machine; the library itself applies a container's limits.
var systemSets = []native.Set{
	native.Class("com/sun/management/internal/OperatingSystemImpl",
		native.Nothing("initialize0()V"),
		management.SystemGetter("getCommittedVirtualMemorySize0()J", virtualMemory),
		management.SystemGetter("getTotalMemorySize0()J", func() int64 { return hostMemory().total }),
		management.SystemGetter("getFreeMemorySize0()J", func() int64 { return hostMemory().free }),
		management.SystemGetter("getTotalSwapSpaceSize0()J", func() int64 { return hostMemory().totalSwap }),
		management.SystemGetter("getFreeSwapSpaceSize0()J", func() int64 { return hostMemory().freeSwap }),
		management.SystemGetter("getOpenFileDescriptorCount0()J", openDescriptors),
		management.SystemGetter("getMaxFileDescriptorCount0()J", descriptorLimit),
		management.SystemGetter("getHostConfiguredCpuCount0()I", configuredProcessors),
		management.SystemGetter("getHostOnlineCpuCount0()I", func() int32 { return int32(len(processorTimes()) - 1) }),
		management.SystemGetter("getProcessCpuTime0()J", func() int64 { return int64(management.ProcessTime()) }),
		management.SystemGetter("getHostTotalCpuTicks0()J", func() int64 {
			if all, ok := processorTimes()[allProcessors]; ok {
				return int64(all.Total)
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

func loadGetter(signature string, whose int) native.Method {
	return native.Leaf1(signature, func(l native.Leaf, _ object.Ref) float64 { return load(l.VM(), whose) })
}

type memorySizes struct{ total, free, totalSwap, freeSwap int64 }

// Whose processor time is meant, besides a processor's own number.
const (
	allProcessors = -1
	thisProcess   = -2
)

type processorTime = management.ProcessorTime

func load(m *vm.VM, whose int) float64 {
	now, ok := processorTimes()[max(whose, allProcessors)]
	if !ok {
		return -1
	}
	if whose == thisProcess {
		now.Busy = management.ProcessTime()
	}
	return management.Load(m, whose, now)
}
