package main

import (
	"strings"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/suite"
)

func TestFiguresOfARun(t *testing.T) {
	got := figuresOf(suite.Result{Wall: 2 * time.Second, PeakRSS: 3 << 20, Stderr: "stall 7.5ms\n", Log: `[gc] Using Serial
[gc] GC(0) Pause Young (Allocation Failure) 8M->0M(19M) 1.500ms
[gc] GC(1) Concurrent Mark Cycle 90.000ms
[gc] GC(2) Pause Full (System.gc()) 8M->0M(19M) 4.000ms
`})
	if want := (figures{2000, 5.5, 4, 2, 3, 7.5}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTableGivesRatiosOfMediansAndTheirMean(t *testing.T) {
	var out strings.Builder
	table := newTable(&out, []string{"Serial"})
	table.add("a", median([]figures{{900}, {100}, {200}}), []figures{{100}})
	table.add("b", median([]figures{{700}, {900}}), []figures{{100}})
	table.finish()
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{"a Tenure 200 -", "Serial 100 2.00x", "Serial 100 8.00x", "geometric mean Serial 4.00x"} {
		if !strings.Contains(got, want) {
			t.Errorf("the table lacks %q:\n%s", want, &out)
		}
	}
}

func TestSmallestHeapRoundsUpToAStep(t *testing.T) {
	for needed, want := range map[int]string{1: "8", 100: "104", 256: "256", 257: "over 256"} {
		if got := smallestHeap(func(megabytes int) bool { return megabytes >= needed }); got != want {
			t.Errorf("for a need of %dM, got %s, want %s", needed, got, want)
		}
	}
}
