package launch

import (
	"testing"

	"github.com/tenure/tenure/internal/gc/world"
)

func TestACollectorsOwnFlagWinsOverAStandIn(t *testing.T) {
	near, real := world.Description{Name: "near", StandsInFor: []string{"UseA", "UseB"}}, world.Description{Name: "real", Flag: "UseA"}
	for _, all := range [][]world.Description{{near, real}, {real, near}} {
		if byFlag := collectorsByFlag(all); len(byFlag) != 2 || byFlag["UseA"].Name != "real" || byFlag["UseB"].Name != "near" {
			t.Errorf("got %+v", byFlag)
		}
	}
}
