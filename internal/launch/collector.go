package launch

import (
	"fmt"
	"slices"
	"strings"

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
			return badOption("Unknown collector '%s'. Choose one of: %s", s.config.Heap.Collector, strings.Join(core.Collectors(), ", "))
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
	// Of HotSpot's collectors only this one reads the initial threshold, and so checks it.
	if initial, most := s.flag("InitialTenuringThreshold"), s.config.Heap.MaxTenuringThreshold; selected == "UseParallelGC" && initial.given() && *initial.value.(*uint64) > most {
		return badOption("MaxTenuringThreshold (%[2]d) must be greater than or equal to InitialTenuringThreshold (%[1]s)\n"+
			"InitialTenuringThreshold (%[1]s) must be less than or equal to MaxTenuringThreshold (%[2]d)", format(initial.value), most)
	}
	disabled := func(name string) bool { return s.flag(name).given() }
	if selected == "" && !named && disabled(chosen.Flag) && !slices.ContainsFunc(chosen.StandsInFor, func(name string) bool { return !disabled(name) }) {
		return badStart("Garbage collector not selected (default collector explicitly disabled)")
	}
	if soft := s.flag("SoftMaxHeapSize"); soft.given() && chosen.Flag == "" {
		s.warn("-XX:SoftMaxHeapSize="+format(soft.value), noEffect)
	}
	instead := fmt.Sprintf("Tenure runs its %s collector instead (see -XX:Collector)", chosen.Name)
	switch {
	case selected != "" && selected != chosen.Flag:
		s.warn("-XX:+"+selected, instead)
	case selected == "" && !named && s.flag(chosen.Flag).origin != "":
		s.warn("-XX:-"+chosen.Flag, instead)
	}
	s.config.Heap.Collector = chosen.Name
	for name := range byFlag {
		*s.flag(name).value.(*bool) = name == chosen.Flag
	}
	return nil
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
