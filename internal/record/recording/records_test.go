package recording_test

import (
	"testing"

	"github.com/tenure/tenure/internal/record/recording"
)

func TestWithin(t *testing.T) {
	for scope, want := range map[string]bool{
		"a": true, "a.b": true, "a.b.Outer": true, "a.b.Outer.Inner": true, "a.b.Outer$Inner": true, "a.b.Out": false, "b": false, "": false,
	} {
		if got := recording.Within("a.b", "Outer$Inner.run", scope); got != want {
			t.Errorf("within %q: %v", scope, got)
		}
	}
}
