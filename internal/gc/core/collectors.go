package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/collector/epsilon"
	"github.com/tenure/tenure/internal/gc/collector/g1"
	"github.com/tenure/tenure/internal/gc/collector/parallel"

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
		parallel.Describe(),
		g1.Describe(),
		semispace.Describe(),
		marksweep.Describe(),
		markcompact.Describe(),
		refcount.Describe(),
		concurrent.DescribeIncremental(),
		concurrent.Describe(),
		epsilon.Describe(),
	}
}

// Names returns those that Config.Collector can have, the default first.
func Names() (names []string) {
	for _, d := range Descriptions() {
		names = append(names, d.Name)
	}
	return names
}

// Collectors is Names without any that never collects, and so cannot run every program.
func Collectors() []string {
	return slices.DeleteFunc(Names(), func(name string) bool {
		d, _ := Describe(name)
		return d.Motion == world.Never
	})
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
		return d, fmt.Errorf("unknown collector %q: choose one of %s", cfg.Collector, strings.Join(Names(), ", "))
	}
	o := &d.Operations
	o.ForAllocation, o.Requested, o.Step = cmp.Or(o.ForAllocation, "GenCollectForAllocation"), cmp.Or(o.Requested, "GenCollectFull"), cmp.Or(o.Step, "MarkCycleStep")
	if !d.Generational {
		cfg.NewSize, cfg.MaxNewSize, cfg.OldSize = 0, 0, 0
	}
	if d.Settle != nil {
		return d, d.Settle(cfg)
	}
	return d, nil
}
