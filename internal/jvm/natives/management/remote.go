package management

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
)

// remoteSets serve RMI.
var remoteSets = []native.Set{
	native.Class("sun/rmi/transport/GC", native.Leaf0("maxObjectInspectionAge()J", sinceFullCollection)),
}

// sinceFullCollection returns the milliseconds since the whole heap was last traced.
func sinceFullCollection(l native.Leaf) int64 {
	latest := l.VM().Started
	for _, h := range vm.State[history](l.VM()).Range {
		if c := h.(*collectorHistory).last.Load(); c != nil && c.full && c.end.After(latest) {
			latest = c.end
		}
	}
	return clock.Since(latest).Milliseconds()
}
