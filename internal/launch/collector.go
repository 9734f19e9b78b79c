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
