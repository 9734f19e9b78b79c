package report

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/world"
)

// Generational reports whether the run's heap had an old generation. The recording
// itself says so, since its collector may be one that this build does not have.
func (r *Report) Generational() bool { return slices.Contains(r.Run.Spaces, world.OldPool.String()) }
