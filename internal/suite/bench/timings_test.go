package main

import (
	"strings"
	"testing"
)

func TestTimingsAreMediansSideBySide(t *testing.T) {
	var ours, theirs timings
	for _, mean := range []string{"900.0", "100.0", "300.0"} {
		ours.add("wait idle,yield " + mean + "us\nnoise\nwait busy,yield 2.0us\n")
		theirs.add("wait idle,yield 200.0us\nwait busy,yield 8.0us\n")
	}
	var out strings.Builder
	printTimings(&out, ours, theirs)
	const want = "Tenure us HotSpot us idle,yield 300.0 200.0 1.50x busy,yield 2.0 8.0 0.25x"
	if got := strings.Join(strings.Fields(out.String()), " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
