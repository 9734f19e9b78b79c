package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/platform/mem"
)

// Config holds the heap's settings under the names of HotSpot's flags. Start
// from DefaultConfig. Sizes are in bytes.
type Config struct {
	Collector string // its name; "" is the default

	// These are computed from the machine and from each other when 0.
	MaxHeapSize, InitialHeapSize, MinHeapSize uint64
	NewSize, MaxNewSize, OldSize              uint64
	TLABSize                                  uint64

	// The heap's sizes are computed from these. MaxRAM, unless 0, stands for the machine's memory.
	MaxRAM, ErgoHeapSizeLimit              uint64
	MaxRAMPercentage, InitialRAMPercentage float64
	MinRAMPercentage                       float64 // in place of MaxRAMPercentage on a small machine

	PretenureSizeThreshold uint64 // 0 is off
	MinHeapDeltaBytes      uint64
	MinTLABSize            uint64
	NewSizeThreadIncrease  uint64 // added to young's desired size for each non-daemon thread

	NewRatio, SurvivorRatio            uint64
	MaxTenuringThreshold               uint64
	TargetSurvivorRatio                uint64
	MinHeapFreeRatio, MaxHeapFreeRatio uint64
	MarkSweepDeadRatio                 uint64
	MarkSweepAlwaysCompactCount        uint64
	SoftRefLRUPolicyMSPerMB            uint64
	ParallelGCThreads                  uint64 // workers in a pause; 0 is one per processor
	StressGC                           uint64 // collect at every Nth allocation; 0 is off

	ActiveProcessorCount int64 // unless it is positive, the system is asked

	ShrinkHeapInSteps             bool
	UseTLAB, ResizeTLAB           bool
	ClassUnloading                bool
	CollectCycles                 bool // reference counting has a backup trace
	VerifyBeforeGC, VerifyAfterGC bool
	VerifyGCStartAt               uint64 // the collections before the one with this number, from 1, are not verified
	AlwaysPreTouch                bool

	Goals
	Adaptive
	Regions
	Elastic

	// Given names the flags that the user set. Collectors differ in their defaults for some.
	Given []string

	Listeners []Listener
	Watcher   Watcher  // nil unless the run is recorded
	Pauses    PauseLog // may be nil
	// AroundFull, if not nil, runs before and after each full collection. It may read the heap.
	AroundFull func(after bool)
}

// DefaultConfig returns HotSpot's defaults. The heap's sizes are left unset.
func DefaultConfig() Config {
	return Config{
		MaxRAMPercentage:            25,
		InitialRAMPercentage:        100.0 / 64,
		MinRAMPercentage:            50,
		NewSizeThreadIncrease:       5320,
		MinHeapDeltaBytes:           192 << 10,
		MinTLABSize:                 2 << 10,
		NewRatio:                    2,
		SurvivorRatio:               8,
		MaxTenuringThreshold:        15,
		TargetSurvivorRatio:         50,
		MinHeapFreeRatio:            40,
		MaxHeapFreeRatio:            70,
		MarkSweepDeadRatio:          5,
		MarkSweepAlwaysCompactCount: 4,
		SoftRefLRUPolicyMSPerMB:     1000,
		ActiveProcessorCount:        -1,
		ShrinkHeapInSteps:           true,
		UseTLAB:                     true,
		ResizeTLAB:                  true,
		ClassUnloading:              true,
		CollectCycles:               true,
		Goals:                       defaultGoals(),
		Adaptive:                    defaultAdaptive(),
		Regions:                     defaultRegions(),
		Elastic:                     defaultElastic(),
	}
}

// Default sets a setting, unless the user has given the flag of that name.
func (c *Config) Default(flag string, setting *uint64, value uint64) {
	if !c.IsGiven(flag) {
		*setting = value
	}
}

// IsGiven reports whether the user set a flag.
func (c *Config) IsGiven(flag string) bool { return slices.Contains(c.Given, flag) }

// Manage takes over the settings that may change while the program runs.
func (c *Config) Manage(from *Config) {
	c.MinHeapFreeRatio, c.MaxHeapFreeRatio = from.MinHeapFreeRatio, from.MaxHeapFreeRatio
	c.G1PeriodicGCInterval, c.G1PeriodicGCSystemLoadThreshold = from.G1PeriodicGCInterval, from.G1PeriodicGCSystemLoadThreshold
}

// Processors returns how many processors the program is to count on just now.
func (c *Config) Processors() int {
	if c.ActiveProcessorCount > 0 {
		return int(c.ActiveProcessorCount)
	}
	return mem.Processors()
}

// A FlagError refuses a configuration in HotSpot's words.
type FlagError string

func (e FlagError) Error() string { return string(e) }

// Validate refuses settings that are wrong whatever the heap's size.
func (c *Config) Validate() error {
	if c.NewRatio == 0 || c.SurvivorRatio == 0 {
		return FlagError("Invalid young gen ratio specified")
	}
	if c.MarkSweepAlwaysCompactCount == 0 {
		return errors.New("MarkSweepAlwaysCompactCount must be at least 1")
	}
	for _, flag := range []struct {
		name        string
		value, most uint64
	}{
		{"MaxTenuringThreshold", c.MaxTenuringThreshold, 16},
		{"TargetSurvivorRatio", c.TargetSurvivorRatio, 100},
		{"MaxHeapFreeRatio", c.MaxHeapFreeRatio, 100},
		{"MinHeapFreeRatio", c.MinHeapFreeRatio, c.MaxHeapFreeRatio},
		{"MarkSweepDeadRatio", c.MarkSweepDeadRatio, 100},
	} {
		if flag.value > flag.most {
			return fmt.Errorf("%s=%d is outside the allowed range [ 0 ... %d ]", flag.name, flag.value, flag.most)
		}
	}
	return nil
}
