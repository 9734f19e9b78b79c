package launch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/platform/mem"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
)

// collectorsByFlag gives the collector to run for each flag that chooses one of HotSpot's.
func collectorsByFlag(all []world.Description) map[string]world.Description {
	byFlag := map[string]world.Description{}
	for _, d := range all {
		for _, name := range d.StandsInFor {
			byFlag[name] = d
		}
	}
	for _, d := range all {
		if d.Flag != "" {
			byFlag[d.Flag] = d
		}
	}
	return byFlag
}

// settleCollector chooses the collector. -XX:Collector wins over HotSpot's
// flags, so that it can be added to any command line.
func (s *settings) settleCollector() error {
	all := core.Descriptions()
	chosen, named := all[0], s.flag("Collector").origin != ""
	if named {
		var known bool
		if chosen, known = core.Describe(s.config.Heap.Collector); !known {
			return badOption("Unknown collector '%s'. Choose one of: %s", s.config.Heap.Collector, strings.Join(core.Names(), ", "))
		}
	}
	byFlag, selected := collectorsByFlag(all), ""
	for name, nearest := range byFlag {
		if f := s.flag(name); *f.value.(*bool) && f.origin != "" {
			if selected != "" {
				return badStart("Multiple garbage collectors selected")
			}
			if selected = name; !named {
				chosen = nearest
			}
		}
	}
	if selected == "" && !named && s.flag(chosen.Flag).given() { // it was turned off
		i := slices.IndexFunc(all, func(d world.Description) bool { return d.ServerDefault && !s.flag(d.Flag).given() })
		if i < 0 {
			return badStart("Garbage collector not selected (default collector explicitly disabled)")
		}
		chosen, selected = all[i], all[i].Flag
	}
	if threads := s.flag("ParallelGCThreads"); chosen.CopiesInParallel && threads.given() && s.config.Heap.ParallelGCThreads == 0 {
		return badStart(fmt.Sprintf("The flag -XX:+%s can not be combined with -XX:ParallelGCThreads=0", chosen.Flag))
	}
	if !s.flag("ExitOnOutOfMemoryError").given() && chosen.Motion == world.Never {
		s.config.OutOfMemory.Exit = true // nothing that the program lets go of would help
	}
	if !s.flag("SegmentedCodeCache").given() { // the order in which the beans list a heap's pools depends on the number of the others
		s.config.Library.SegmentedCodeCache = chosen.Flag != "" && chosen.Name != all[0].Name
	}
	if soft := s.flag("SoftMaxHeapSize"); soft.given() && chosen.Flag == "" {
		s.warn("-XX:SoftMaxHeapSize="+format(soft.value), noEffect)
	}
	if selected != "" && selected != chosen.Flag {
		s.warn("-XX:+"+selected, fmt.Sprintf("Tenure runs its %s collector instead (see -XX:Collector)", chosen.Name))
		s.record.standsInFor = selected
	} else if selected == "" && !named {
		s.record.javaChooses = javaWouldChoose(all, &s.config.Heap)
	}
	s.config.Heap.Collector = chosen.Name
	for name := range byFlag {
		*s.flag(name).value.(*bool) = name == chosen.Flag
	}
	return nil
}

// serverMemory is the least memory, with two processors, that makes a machine a server to java.
const serverMemory = 1792 << 20

// javaWouldChoose returns the flag of the collector that java runs on this machine if none is chosen, or "" if that is Tenure's too.
func javaWouldChoose(all []world.Description, cfg *world.Config) string {
	i := slices.IndexFunc(all, func(d world.Description) bool { return d.ServerDefault })
	if cfg.Processors() < 2 || mem.Physical() < serverMemory {
		return ""
	}
	return all[i].Flag
}

// collectorAfter returns the option that succeeds one of a collector that is gone, or "".
func collectorAfter(option string) string {
	for _, d := range core.Descriptions() {
		if slices.Contains(d.Succeeds, option) {
			return "-XX:Collector=" + d.Name
		}
	}
	return ""
}
