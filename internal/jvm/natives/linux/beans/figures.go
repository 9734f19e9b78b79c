//go:build linux

package beans

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func hostMemory() memorySizes {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return memorySizes{-1, -1, -1, -1}
	}
	bytes := func(units uint64) int64 { return int64(units) * int64(info.Unit) }
	return memorySizes{bytes(info.Totalram), bytes(info.Freeram), bytes(info.Totalswap), bytes(info.Freeswap)}
}

func virtualMemory() int64 {
	text, _ := os.ReadFile("/proc/self/statm") // without it, the scan fails
	var pages int64
	if _, err := fmt.Sscan(string(text), &pages); err != nil {
		return -1
	}
	return pages * int64(os.Getpagesize())
}

func openDescriptors() int64 {
	entries, _ := os.ReadDir("/proc/self/fd")
	return int64(len(entries)) - 1 // the one that reads the list
}

func descriptorLimit() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil {
		return -1
	}
	return int64(limit.Cur)
}

func configuredProcessors() int32 {
	names, _ := filepath.Glob("/sys/devices/system/cpu/cpu[0-9]*") // the pattern is valid
	return int32(max(len(names), len(processorTimes())-1))
}

// processorTimes returns the times of each online processor, and of allProcessors.
func processorTimes() map[int]processorTime {
	text, _ := os.ReadFile("/proc/stat") // without it, there are none
	return parseProcessorTimes(string(text))
}

func parseProcessorTimes(stat string) map[int]processorTime {
	// The columns are user, nice, system, idle, iowait, irq, softirq and steal;
	// later ones are parts of those.
	const tick, idle, iowait, steal = 10 * time.Millisecond, 3, 4, 7
	times := map[int]processorTime{}
	for line := range strings.Lines(stat) {
		name, columns, _ := strings.Cut(line, " ")
		number, isProcessor := strings.CutPrefix(name, "cpu")
		if !isProcessor {
			continue
		}
		var sum processorTime
		for i, column := range strings.Fields(columns) {
			ticks, err := strconv.ParseInt(column, 10, 64)
			if err != nil || i > steal {
				break
			}
			sum.Total += time.Duration(ticks) * tick
			if i != idle && i != iowait && i != steal {
				sum.Busy += time.Duration(ticks) * tick
			}
		}
		processor, err := strconv.Atoi(number)
		if err != nil {
			processor = allProcessors
		}
		times[processor] = sum
	}
	return times
}

func loadAverage(l native.Leaf, _, array object.Ref, n int32) int32 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return -1
	}
	for i, load := range info.Loads[:n] {
		vm.Elements[float64](l, array)[i] = float64(load) / (1 << unix.SI_LOAD_SHIFT)
	}
	return n
}
