package report

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// Generational reports whether the run's heap had an old generation. The recording
// itself says so, since its collector may be one that this build does not have.
func (r *Report) Generational() bool { return slices.Contains(r.Run.Spaces, world.OldPool.String()) }

// Mixed counts the young collections that also emptied old regions.
func (r *Report) Mixed() (n int) {
	for _, gc := range r.Collections {
		if gc.Variant == recording.VariantMixed {
			n++
		}
	}
	return n
}

// StandIn says that the run had another collector than was asked for, or is "".
func (r *Report) StandIn() string {
	if r.Run.StandsInFor == "" {
		return ""
	}
	return r.Sprintf("This describes another collector: Tenure ran its %s one in place of -XX:+%s.", r.Run.Collector, r.Run.StandsInFor)
}

// JavasChoice says that java would have run another collector, or is "".
func (r *Report) JavasChoice() string {
	flag := r.Run.JavaChooses
	if flag == "" {
		return ""
	}
	return r.Sprintf("java would choose %s on this machine; add -XX:+%s to explain that collector.", strings.TrimSuffix(strings.TrimPrefix(flag, "Use"), "GC"), flag)
}
