//go:build linux

package beans

import (
	"maps"
	"testing"
	"time"
)

func TestParseProcessorTimes(t *testing.T) {
	for _, tt := range []struct {
		name, stat string
		want       map[int]processorTime
	}{
		{"no file", "", nil},
		{
			"guests are not counted twice, and processor 0 is offline",
			"cpu  100 200 300 1000 2000 100 100 400 50 50\ncpu1 100 0 0 100 0 0 0 0 0 0\nintr 5 6\n",
			map[int]processorTime{allProcessors: {Busy: 8 * time.Second, Total: 42 * time.Second}, 1: {Busy: time.Second, Total: 2 * time.Second}},
		},
	} {
		if got := parseProcessorTimes(tt.stat); !maps.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}
