package world

import "math"

// This file has the settings that only some collectors read, under the names of HotSpot's flags.

// Goals are what a collector that sizes itself aims at.
type Goals struct {
	MaxGCPauseMillis uint64
	GCTimeRatio      uint64 // of the program's time to the collector's
}

// noGoal is a pause that none exceeds.
const noGoal = math.MaxUint64

func defaultGoals() Goals { return Goals{MaxGCPauseMillis: noGoal - 1, GCTimeRatio: 99} }

// Adaptive steers the adaptive size policy.
type Adaptive struct {
	UseAdaptiveSizePolicy, UseAdaptiveSizePolicyWithSystemGC bool
	UsePSAdaptiveSurvivorSizePolicy                          bool
	ScavengeBeforeFullGC, UseMaximumCompactionOnSystemGC     bool

	InitialTenuringThreshold               uint64
	InitialSurvivorRatio, MinSurvivorRatio uint64 // of the young generation to one survivor space
	MaxGCMinorPauseMillis                  uint64

	// A generation grows by its increment, in percent, and shrinks by that divided by the factor.
	YoungGenerationSizeIncrement, TenuredGenerationSizeIncrement uint64
	AdaptiveSizeDecrementScaleFactor                             uint64
	AdaptiveSizePolicyWeight, AdaptiveTimeWeight                 uint64 // of the newest sample, in percent
	PromotedPadding, SurvivorPadding                             uint64 // deviations

	UseGCOverheadLimit           bool
	GCTimeLimit, GCHeapFreeLimit uint64 // percent
}

func defaultAdaptive() Adaptive {
	return Adaptive{
		UseAdaptiveSizePolicy: true, UsePSAdaptiveSurvivorSizePolicy: true, ScavengeBeforeFullGC: true, UseMaximumCompactionOnSystemGC: true,
		InitialTenuringThreshold: 7, InitialSurvivorRatio: 8, MinSurvivorRatio: 3, MaxGCMinorPauseMillis: noGoal,
		YoungGenerationSizeIncrement: 20, TenuredGenerationSizeIncrement: 20, AdaptiveSizeDecrementScaleFactor: 4,
		AdaptiveSizePolicyWeight: 10, AdaptiveTimeWeight: 25, PromotedPadding: 3, SurvivorPadding: 3,
		UseGCOverheadLimit: true, GCTimeLimit: 98, GCHeapFreeLimit: 2,
	}
}

// Regions steers a heap of regions.
type Regions struct {
	G1HeapRegionSize                      uint64 // 0 follows from the heap's size
	G1NewSizePercent, G1MaxNewSizePercent uint64
	G1ReservePercent, G1ConfidencePercent uint64
	G1ExpandByPercentOfAvailable          uint64
	GCPauseIntervalMillis                 uint64 // 0 is just above the pause goal
	G1UsePreventiveGC                     bool
	G1EagerReclaimHumongousObjects        bool

	InitiatingHeapOccupancyPercent   uint64
	G1UseAdaptiveIHOP                bool
	G1AdaptiveIHOPNumInitialSamples  uint64
	ClassUnloadingWithConcurrentMark bool
	ExplicitGCInvokesConcurrent      bool

	G1MixedGCLiveThresholdPercent, G1HeapWastePercent     uint64
	G1MixedGCCountTarget, G1OldCSetRegionThresholdPercent uint64
	G1RSetUpdatingPauseTimePercent                        uint64

	G1PeriodicGCInterval            uint64 // in ms; 0 is off
	G1PeriodicGCInvokesConcurrent   bool
	G1PeriodicGCSystemLoadThreshold float64 // 0 is off

	UseStringDeduplication          bool
	StringDeduplicationAgeThreshold uint64
}

func defaultRegions() Regions {
	return Regions{
		G1NewSizePercent: 5, G1MaxNewSizePercent: 60, G1ReservePercent: 10, G1ConfidencePercent: 50, G1ExpandByPercentOfAvailable: 20,
		G1UsePreventiveGC: true, G1EagerReclaimHumongousObjects: true,
		InitiatingHeapOccupancyPercent: 45, G1UseAdaptiveIHOP: true, G1AdaptiveIHOPNumInitialSamples: 3, ClassUnloadingWithConcurrentMark: true,
		G1MixedGCLiveThresholdPercent: 85, G1HeapWastePercent: 5, G1MixedGCCountTarget: 8, G1OldCSetRegionThresholdPercent: 10,
		G1RSetUpdatingPauseTimePercent: 10, G1PeriodicGCInvokesConcurrent: true, StringDeduplicationAgeThreshold: 3,
	}
}

// Elastic steers a heap that is never collected.
type Elastic struct {
	EpsilonMaxTLABSize, EpsilonMinHeapExpand, EpsilonPrintHeapSteps uint64
	EpsilonElasticTLAB                                              bool
	EpsilonTLABElasticity                                           float64
}

func defaultElastic() Elastic {
	return Elastic{
		EpsilonMaxTLABSize: 4 << 20, EpsilonMinHeapExpand: 128 << 20, EpsilonPrintHeapSteps: 20,
		EpsilonElasticTLAB: true, EpsilonTLABElasticity: 1.1,
	}
}
