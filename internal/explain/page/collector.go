package page

import (
	"cmp"

	"github.com/tenure/tenure/internal/gc/core"
)

// collectorData is what the script must know of a run's collector. It joins the run's own data there.
type collectorData struct {
	RegionSize uint64 `json:"regionSize,omitempty"`
	Adaptive   bool   `json:"adaptive,omitempty"`
	Other      string `json:"otherCollector,omitempty"`
}

func collectorOf(v *runView) *collectorData {
	description, _ := core.Describe(v.Run.Collector)
	d := &collectorData{RegionSize: v.Run.RegionSize, Adaptive: description.Adaptive()}
	if v.Lesson == nil { // a lesson is about the collector that it runs
		d.Other = cmp.Or(v.StandIn(), v.JavasChoice())
	}
	return d
}
