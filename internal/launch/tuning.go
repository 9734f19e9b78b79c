package launch

import (
	"math"

	"github.com/tenure/tenure/internal/gc/world"
)

// tuningFlags are those that only some collectors read. As on HotSpot, the others accept them in silence.
func tuningFlags(h *world.Config) []flag {
	return []flag{
		number("MaxGCPauseMillis", "uintx", &h.MaxGCPauseMillis, 1, math.MaxUint64-1),
		number("GCTimeRatio", "uintx", &h.GCTimeRatio, 0, math.MaxUint64),

		toggle("UseAdaptiveSizePolicy", &h.UseAdaptiveSizePolicy),
		toggle("UseAdaptiveSizePolicyWithSystemGC", &h.UseAdaptiveSizePolicyWithSystemGC),
		toggle("UsePSAdaptiveSurvivorSizePolicy", &h.UsePSAdaptiveSurvivorSizePolicy),
		toggle("ScavengeBeforeFullGC", &h.ScavengeBeforeFullGC),
		toggle("UseMaximumCompactionOnSystemGC", &h.UseMaximumCompactionOnSystemGC),
		number("InitialTenuringThreshold", "uintx", &h.InitialTenuringThreshold, 0, 16),
		number("InitialSurvivorRatio", "uintx", &h.InitialSurvivorRatio, 0, math.MaxUint64),
		number("MinSurvivorRatio", "uintx", &h.MinSurvivorRatio, 3, math.MaxUint64),
		number("MaxGCMinorPauseMillis", "uintx", &h.MaxGCMinorPauseMillis, 0, math.MaxUint64),
		percent("YoungGenerationSizeIncrement", &h.YoungGenerationSizeIncrement),
		percent("TenuredGenerationSizeIncrement", &h.TenuredGenerationSizeIncrement),
		number("AdaptiveSizeDecrementScaleFactor", "uintx", &h.AdaptiveSizeDecrementScaleFactor, 1, math.MaxUint64),
		percent("AdaptiveSizePolicyWeight", &h.AdaptiveSizePolicyWeight),
		percent("AdaptiveTimeWeight", &h.AdaptiveTimeWeight),
		number("PromotedPadding", "uintx", &h.PromotedPadding, 0, math.MaxUint32),
		number("SurvivorPadding", "uintx", &h.SurvivorPadding, 0, math.MaxUint32),
		toggle("UseGCOverheadLimit", &h.UseGCOverheadLimit),
		percent("GCTimeLimit", &h.GCTimeLimit),
		percent("GCHeapFreeLimit", &h.GCHeapFreeLimit),

		number("G1HeapRegionSize", "size_t", &h.G1HeapRegionSize, 0, 32<<20),
		percent("G1NewSizePercent", &h.G1NewSizePercent),
		percent("G1MaxNewSizePercent", &h.G1MaxNewSizePercent),
		number("G1ReservePercent", "uintx", &h.G1ReservePercent, 0, 50),
		percent("G1ConfidencePercent", &h.G1ConfidencePercent),
		number("G1ExpandByPercentOfAvailable", "intx", &h.G1ExpandByPercentOfAvailable, 0, 100),
		number("GCPauseIntervalMillis", "uintx", &h.GCPauseIntervalMillis, 0, math.MaxUint64),
		toggle("G1UsePreventiveGC", &h.G1UsePreventiveGC),
		toggle("G1EagerReclaimHumongousObjects", &h.G1EagerReclaimHumongousObjects),
		percent("InitiatingHeapOccupancyPercent", &h.InitiatingHeapOccupancyPercent),
		toggle("G1UseAdaptiveIHOP", &h.G1UseAdaptiveIHOP),
		number("G1AdaptiveIHOPNumInitialSamples", "size_t", &h.G1AdaptiveIHOPNumInitialSamples, 1, math.MaxInt64),
		toggle("ClassUnloadingWithConcurrentMark", &h.ClassUnloadingWithConcurrentMark),
		toggle("ExplicitGCInvokesConcurrent", &h.ExplicitGCInvokesConcurrent),
		percent("G1MixedGCLiveThresholdPercent", &h.G1MixedGCLiveThresholdPercent),
		percent("G1HeapWastePercent", &h.G1HeapWastePercent),
		number("G1MixedGCCountTarget", "uintx", &h.G1MixedGCCountTarget, 0, math.MaxUint64),
		percent("G1OldCSetRegionThresholdPercent", &h.G1OldCSetRegionThresholdPercent),
		number("G1RSetUpdatingPauseTimePercent", "intx", &h.G1RSetUpdatingPauseTimePercent, 0, 100),
		managed(number("G1PeriodicGCInterval", "uintx", &h.G1PeriodicGCInterval, 0, math.MaxUint64)),
		toggle("G1PeriodicGCInvokesConcurrent", &h.G1PeriodicGCInvokesConcurrent),
		managed(flag{name: "G1PeriodicGCSystemLoadThreshold", kind: "double", value: &h.G1PeriodicGCSystemLoadThreshold, max: math.MaxUint64}),
		toggle("UseStringDeduplication", &h.UseStringDeduplication),
		number("StringDeduplicationAgeThreshold", "uint", &h.StringDeduplicationAgeThreshold, 1, 15),

		number("EpsilonMaxTLABSize", "size_t", &h.EpsilonMaxTLABSize, 1, math.MaxInt64),
		number("EpsilonMinHeapExpand", "size_t", &h.EpsilonMinHeapExpand, 1, math.MaxInt64),
		number("EpsilonPrintHeapSteps", "size_t", &h.EpsilonPrintHeapSteps, 0, math.MaxInt64),
		toggle("EpsilonElasticTLAB", &h.EpsilonElasticTLAB),
		{name: "EpsilonTLABElasticity", kind: "double", value: &h.EpsilonTLABElasticity, min: 1, max: math.MaxUint32},
	}
}
