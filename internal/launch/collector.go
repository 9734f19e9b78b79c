package launch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/core"
)

// nearestCollectors maps the flags that choose HotSpot's collectors to Tenure's.
// G1 and Parallel are generational; ZGC and Shenandoah are chosen for short pauses.
var nearestCollectors = []struct{ flag, collector string }{
	{"UseSerialGC", core.Generational},
	{"UseParallelGC", core.Generational},
	{"UseG1GC", core.Generational},
	{"UseZGC", "concurrent"},
	{"UseShenandoahGC", "concurrent"},
	{"UseEpsilonGC", "markcompact"}, // like Epsilon, until the heap is full
}

// settleCollector chooses the collector. -XX:Collector wins over HotSpot's
// flags, so that it can be added to any command line.
func (s *settings) settleCollector() error {
	chosen, named := &s.config.Heap.Collector, s.flag("Collector").origin != ""
	if !named {
		*chosen = core.Generational
	} else if !slices.Contains(core.Collectors(), *chosen) {
		return badOption("Unknown collector '%s'. Choose one of: %s", *chosen, strings.Join(core.Collectors(), ", "))
	}
	selected := ""
	for _, nearest := range nearestCollectors {
		f := s.flag(nearest.flag)
		if on := f.value.(*bool); *on && f.origin != "" {
			if selected != "" {
				return badStart("Multiple garbage collectors selected")
			}
			if selected, *on = f.name, false; !named {
				*chosen = nearest.collector
			}
		}
	}
	serial := s.flag("UseSerialGC")
	instead := fmt.Sprintf("Tenure runs its %s collector instead (see -XX:Collector)", *chosen)
	switch isSerial := *chosen == core.Generational; {
	case selected != "" && (selected != serial.name || !isSerial):
		s.warn("-XX:+"+selected, instead)
	case selected == "" && serial.origin != "" && !named:
		s.warn("-XX:-UseSerialGC", instead)
	}
	*serial.value.(*bool) = *chosen == core.Generational
	return nil
}
