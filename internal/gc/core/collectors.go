package core

import (
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/gc/collector/concurrent"
	"github.com/tenure/tenure/internal/gc/collector/generational"
	"github.com/tenure/tenure/internal/gc/collector/markcompact"
	"github.com/tenure/tenure/internal/gc/collector/marksweep"
	"github.com/tenure/tenure/internal/gc/collector/refcount"
	"github.com/tenure/tenure/internal/gc/collector/semispace"
	"github.com/tenure/tenure/internal/gc/world"
)

// Generational names the default collector, and the only one with generations.
const Generational = "generational"

type collectorEntry struct {
	name  string
	build func(*world.World) (world.Collector, error)
}

func collectorTable() []collectorEntry {
	return []collectorEntry{
		entry(Generational, generational.New),
		entry("semispace", semispace.New),
		entry("marksweep", marksweep.New),
		entry("markcompact", markcompact.New),
		entry("refcount", refcount.New),
		entry("incremental", concurrent.NewIncremental),
		entry("concurrent", concurrent.New),
	}
}

func entry[C world.Collector](name string, build func(*world.World) (C, error)) collectorEntry {
	return collectorEntry{name, func(w *world.World) (world.Collector, error) { return build(w) }}
}

// Collectors returns the names that Config.Collector can have, the default first.
func Collectors() (names []string) {
	for _, e := range collectorTable() {
		names = append(names, e.name)
	}
	return names
}

// chooseCollector resolves cfg.Collector, and drops the sizes that it has no use for.
func chooseCollector(cfg *world.Config) (func(*world.World) (world.Collector, error), error) {
	if cfg.Collector == "" {
		cfg.Collector = Generational
	} else if cfg.Collector != Generational {
		cfg.NewSize, cfg.MaxNewSize = 0, 0
	}
	for _, e := range collectorTable() {
		if e.name == cfg.Collector {
			return e.build, nil
		}
	}
	return nil, fmt.Errorf("unknown collector %q: choose one of %s", cfg.Collector, strings.Join(Collectors(), ", "))
}
