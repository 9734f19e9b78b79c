package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/suite"
)

// TestProjectsWithAgents runs the recipe of docs/ci.md on a project with JUnit 5, Mockito and JaCoCo.
func TestProjectsWithAgents(t *testing.T) {
	if !*withProjects {
		t.Skip("make test-apps runs this")
	}
	t.Parallel()
	doc, err := os.ReadFile("../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(doc), 2)
	recipe := regexp.MustCompile("(?m)^mvn .*\n").ReplaceAllLiteralString(blocks[0][1], blocks[1][1])
	build := func(script string, env ...string) (output, coverage string, status int) {
		project := t.TempDir()
		if err := os.CopyFS(project, os.DirFS("testdata/mocked")); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("sh", "-ec", "mkdir .mvn; printf '%s\\n' --batch-mode --strict-checksums >.mvn/maven.config;"+script)
		env = append(env, "PATH="+built+":"+os.Getenv("PATH"), "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
		cmd.Dir, cmd.Env = project, append(suite.Environment(findJDK(t)), env...)
		printed, _ := cmd.CombinedOutput() // the status tells
		report, err := os.ReadFile(filepath.Join(project, "target/site/jacoco/jacoco.xml"))
		if err != nil || !strings.Contains(string(printed), "Tests run: 6, Failures: 0, Errors: 0") {
			t.Fatalf("the tests failed, or left no report: %v\n%s", err, printed)
		}
		return string(printed), regexp.MustCompile("<sessioninfo [^>]*>").ReplaceAllString(string(report), ""), cmd.ProcessState.ExitCode()
	}
	_, want, _ := build("mvn verify")
	output, got, status := build(recipe)
	if got != want || !regexp.MustCompile(`<counter type="BRANCH" missed="[1-9]" covered="[1-9]`).MatchString(got) {
		t.Errorf("the coverage is\n%s\nand on HotSpot\n%s", got, want)
	}
	leak := regexp.MustCompile(`\ntenure: --max-live 20m: .* 50 × byte\[\] from Checkout.java:29, held by static Checkout.receipts .*\n$`)
	if status != 1 || !leak.MatchString(output) || strings.Count(output, "\ntenure: ") != 1 {
		t.Errorf("status %d, want 1 for the leak alone:\n%s", status, output)
	}
	mended, _, status := build(recipe, "SHOP_MENDED=1")
	if status != 0 {
		t.Errorf("status %d without the leak:\n%s", status, mended)
	}
	for _, output := range []string{output, mended} {
		_, explanation, _ := strings.Cut(output, "BUILD SUCCESS")
		if blamed := regexp.MustCompile(`(?i).*(mock|bytebuddy|jacoco).*`).FindString(explanation); blamed != "" {
			t.Errorf("the explanation names an agent: %s", blamed)
		}
	}
}
