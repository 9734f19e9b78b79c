package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/suite"
)

// debianRepository is where Debian's Java packages put themselves for Maven.
const debianRepository = "/usr/share/maven-repo"

// TestMavenRecipe runs the commands of docs/ci.md on a project whose test leaks 50 MB.
func TestMavenRecipe(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(debianRepository + "/org/apache/maven/plugins/maven-surefire-plugin"); err != nil {
		t.Skip("Debian's Surefire is missing; scripts/need maven installs it")
	}
	doc, err := os.ReadFile("../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```.*```text\n(.*?)```").FindStringSubmatch(string(doc))
	project := t.TempDir()
	if err := os.CopyFS(project, os.DirFS("testdata/maven")); err != nil {
		t.Fatal(err)
	}
	// Maven writes to its local repository, so it gets a copy.
	repository := filepath.Join(t.TempDir(), "repository")
	shell := func(script string) (string, int) {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = project, append(suite.Environment(findJDK(t)), "PATH="+built+":"+os.Getenv("PATH"), "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
		output, _ := cmd.CombinedOutput() // the status tells
		return string(output), cmd.ProcessState.ExitCode()
	}
	offline := fmt.Sprintf(`cp -RL %s "%s"; mkdir .mvn; printf '%%s\n' --offline --batch-mode "-Dmaven.repo.local=%[2]s" >.mvn/maven.config;`, debianRepository, repository)

	output, status := shell(offline + blocks[1])
	for _, want := range []string{"Tests run: 1, Failures: 0, Errors: 0", "BUILD SUCCESS", "No collection ran"} {
		if !strings.Contains(output, want) {
			t.Fatalf("no %q in:\n%s", want, output)
		}
	}
	if _, failure, _ := strings.Cut(output, "\ntenure: "); status != 1 || !alike(blocks[2], "tenure: "+failure) {
		t.Errorf("status %d, want 1 with the failure that the docs show:\n%s", status, output)
	}
	if page, err := os.ReadFile(filepath.Join(project, "target/tenure.html")); err != nil || !strings.Contains(string(page), "receipts.add(receipt)") {
		t.Errorf("the page is missing, or lacks the source: %v", err)
	}
	if output, status := shell("tenure report --max-live 60m target/*.tenure"); status != 0 {
		t.Errorf("status %d under a limit that is not reached:\n%s", status, output)
	}
}
