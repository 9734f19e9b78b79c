package main

import (
	"flag"
	"testing"

	"github.com/tenure/tenure/internal/suite"
)

var withProjects = flag.Bool("projects", false, "run the cases of testdata/projects, whose jars scripts/need artifacts fetches")

// TestProjects runs released libraries, plainly and under stress.
func TestProjects(t *testing.T) {
	if !*withProjects {
		t.Skip("make test-apps runs this")
	}
	t.Parallel()
	all := func(*suite.Case) bool { return true }
	runCases(t, []way{
		{"plain", nil, all},
		{"stress", []string{"-XX:+VerifyAfterGC", "-XX:StressGC=20011"}, all},
	}, nil, "projects/*")
}
