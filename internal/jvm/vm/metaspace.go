package vm

import (
	"errors"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
)

// chargeMetaspace collects at the threshold, and once more, clearing soft
// references, at the limit.
func (ld *Loading) chargeMetaspace(f class.Footprint) error {
	t := ld.t
	space := t.vm.Metaspace
	area := space.Charge(f, !t.vm.threads.booted.Load())
	for _, cause := range []world.Cause{world.CauseMetadataThreshold, world.CauseMetadataClearSoft} {
		if area == "" {
			break
		}
		if !t.vm.threads.booted.Load() {
			return errors.New("MaxMetaspaceSize is too small.")
		}
		t.Collect(cause)
		area = space.Charge(f, true)
	}
	if area != "" {
		return t.outOfMemory(area)
	}
	return nil
}
