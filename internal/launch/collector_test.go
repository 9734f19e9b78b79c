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

func TestAggressiveHeap(t *testing.T) {
	for line, want := range map[string][3]uint64{ // as java gives them
		"-XX:+AggressiveHeap -Xmx1g Main":         {1 << 30, 384 << 20, 384 << 20},
		"-Xmn10m -Xmx1g -XX:+AggressiveHeap Main": {1 << 30, 10 << 20, 10 << 20},
	} {
		_, s, err := parse(line, nil)
		if err != nil {
			t.Fatal(err)
		}
		if h := s.config.Heap; h.Collector != "parallel" || h.ScavengeBeforeFullGC || [3]uint64{h.MaxHeapSize, h.NewSize, h.MaxNewSize} != want {
			t.Errorf("%s: got %+v", line, h)
		}
	}
	if _, _, err := parse("-XX:+AggressiveHeap -XX:+UseSerialGC Main", nil); err == nil {
		t.Error("two collectors were accepted")
	}
}

func TestACollectorsDefaultsComeBeforeTheChecks(t *testing.T) {
	for collector, accepted := range map[string]bool{"-XX:+UseParallelGC": true, "-XX:+UseSerialGC": false} {
		for _, ratio := range []string{" -XX:MaxHeapFreeRatio=30", " -XX:MinHeapFreeRatio=80"} {
			if _, _, err := parse(collector+ratio+" Main", nil); (err == nil) != accepted {
				t.Errorf("%s%s: %v", collector, ratio, err)
			}
		}
	}
}
