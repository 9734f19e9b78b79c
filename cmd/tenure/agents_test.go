package main

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/suite"
)

// TestAgents runs the cases that change classes, in each way that has its own part in that.
func TestAgents(t *testing.T) {
	t.Parallel()
	all := func(*suite.Case) bool { return true }
	isAgent := func(c *suite.Case) bool { return strings.HasPrefix(c.Name, "interop/Agent") }
	ways := []way{
		{"plain", nil, all},
		{"interpreted", []string{"-Xint"}, isAgent},
		{"compiled", []string{"-Xcomp", "-XX:+VerifyCompiler", "-XX:+VerifyAfterGC", "-XX:StressGC=20011"}, isAgent},
		{"recorded", []string{"-XX:Record=recording"}, all},
	}
	for _, name := range core.Collectors()[1:] {
		ways = append(ways, way{name, []string{"-XX:Collector=" + name, "-XX:+VerifyAfterGC", "-XX:StressGC=20011"}, func(c *suite.Case) bool {
			return c.Name == "interop/AgentOldFrames" || c.Name == "interop/AgentSizes"
		}})
	}
	runCases(t, ways, nil, "interop/Agent*", "interop/SelfAttach")
}
