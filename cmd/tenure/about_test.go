package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	output := func(args ...string) string {
		text, err := exec.CommandContext(t.Context(), binary(), args...).Output()
		if err != nil {
			t.Fatalf("tenure %v: %v", args, err)
		}
		return string(text)
	}
	commands, _, _ := strings.Cut(output("__complete", ""), "\n:")
	for line := range strings.Lines(commands) {
		name, _, _ := strings.Cut(line, "\t")
		if _, examples, _ := strings.Cut(output("help", name), "Examples:\n"); !strings.Contains(examples, "tenure "+name) {
			t.Errorf("tenure help %s shows no example", name)
		}
	}
}
