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

// Descriptions lists the collectors, the default first.
func Descriptions() []world.Description {
	return []world.Description{
		generational.Describe(),
		semispace.Describe(),
		marksweep.Describe(),
		markcompact.Describe(),
		refcount.Describe(),
		concurrent.DescribeIncremental(),
		concurrent.Describe(),
	}
}

// Collectors returns the names that Config.Collector can have, the default first.
func Collectors() (names []string) {
	for _, d := range Descriptions() {
		names = append(names, d.Name)
	}
	return names
}

// Describe finds a collector by its name.
func Describe(name string) (world.Description, bool) {
	for _, d := range Descriptions() {
		if d.Name == name {
			return d, true
		}
	}
	return world.Description{}, false
}

// chooseCollector resolves cfg.Collector, and drops the sizes that it has no use for.
func chooseCollector(cfg *world.Config) (world.Description, error) {
	if cfg.Collector == "" {
		cfg.Collector = Descriptions()[0].Name
	}
	d, ok := Describe(cfg.Collector)
	if !ok {
		return d, fmt.Errorf("unknown collector %q: choose one of %s", cfg.Collector, strings.Join(Collectors(), ", "))
	}
	if !d.Generational {
		cfg.NewSize, cfg.MaxNewSize, cfg.OldSize = 0, 0, 0
	}
	return d, nil
}
