package clock

import (
	"testing"
	"time"
)

func TestReadingsRiseInSmallSteps(t *testing.T) {
	least, last := time.Hour, Now()
	for steps := 0; steps < 100; {
		next := Now()
		step := next.Sub(last)
		if last = next; step < 0 {
			t.Fatalf("the clock went back by %v", -step)
		} else if step > 0 {
			least, steps = min(least, step), steps+1
		}
	}
	if least > 100*time.Microsecond {
		t.Errorf("the least of 100 steps is %v", least)
	}
}

func TestUnixMilliIsTheTimeOfDay(t *testing.T) {
	before := time.Now().UnixMilli()
	got := UnixMilli()
	if after := time.Now().UnixMilli(); got < before || got > after {
		t.Errorf("got %d, want from %d to %d", got, before, after)
	}
}
