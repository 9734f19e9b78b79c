package world

import (
	"errors"
	"fmt"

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
	ParallelGCThreads                  uint64 // workers in a full collection; 0 is one per processor
	StressGC                           uint64 // collect at every Nth allocation; 0 is off

	ActiveProcessorCount int64 // unless it is positive, the system is asked

	ShrinkHeapInSteps             bool
	UseTLAB, ResizeTLAB           bool
	ClassUnloading                bool
	CollectCycles                 bool // reference counting has a backup trace
	VerifyBeforeGC, VerifyAfterGC bool
	VerifyGCStartAt               uint64 // the collections before the one with this number, from 1, are not verified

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
	}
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
