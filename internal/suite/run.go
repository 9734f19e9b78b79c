package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/process"
)

// timeout ends a case that hangs.
const timeout = 5 * time.Minute

// A Runner runs compiled cases.
type Runner struct {
	JDK     jdk.JDK
	Classes string // an absolute path
}

// A Result is what one run did.
type Result struct {
	Status              int
	Stdout, Stderr, Log string
	Wall                time.Duration
	PeakRSS             int64 // in bytes; 0 if the system does not say
}

// Run runs a case in an empty folder, on the JVM whose command line is vm. It
// logs what the case's directives need, or else what log selects, if anything.
func (r Runner) Run(ctx context.Context, c *Case, vm []string, log string) (Result, error) {
	dir, err := os.MkdirTemp("", "tenure-case-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	if len(c.log)+len(c.noLog) > 0 {
		log = "gc*,gc+age=trace"
	}
	if log != "" {
		vm = append(slices.Clip(vm), "-Xlog:"+log+":file=gc.log::filecount=0")
	}
	if c.isAgent {
		vm = append(slices.Clip(vm), "-javaagent:"+c.agentJar(r.Classes))
	}
	if c.library != "" {
		vm = append(slices.Clip(vm), "-Djava.library.path="+r.Classes)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	classPath := strings.Join(append([]string{r.Classes}, c.jars...), string(os.PathListSeparator))
	cmd := exec.CommandContext(ctx, vm[0], slices.Concat(vm[1:], c.flags, []string{"-cp", classPath, path.Base(c.Name)}, c.args)...)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, Environment(r.JDK), &stdout, &stderr, 10*time.Second
	start := time.Now()
	err = cmd.Run()
	result := Result{Wall: time.Since(start), Stdout: lines(stdout.String()), Stderr: lines(stderr.String())}
	if ctx.Err() != nil {
		return result, fmt.Errorf("no answer in %v", result.Wall.Round(time.Second))
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return result, err
	}
	result.Status = cmd.ProcessState.ExitCode()
	result.PeakRSS, _ = process.PeakMemory(cmd.ProcessState)
	text, _ := os.ReadFile(filepath.Join(dir, "gc.log")) // Check misses it where it matters
	result.Log = string(text)
	return result, nil
}

// lines ends a program's lines as those of a case's output end.
func lines(output string) string {
	if runtime.GOOS == "windows" {
		return strings.ReplaceAll(output, "\r\n", "\n")
	}
	return output
}

// Check says how a run differs from HotSpot's, or returns nil.
func (c *Case) Check(r Result) error {
	var problems []error
	complain := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	if r.Status != c.exit {
		complain("exit status %d, want %d", r.Status, c.exit)
	}
	if r.Stdout != c.output {
		got, want := append(slices.Collect(strings.Lines(r.Stdout)), ""), append(slices.Collect(strings.Lines(c.output)), "")
		line := 0
		for got[line] == want[line] {
			line++
		}
		complain("output line %d is %q, want %q", line+1, got[line], want[line])
	}
	for _, pattern := range c.stderr {
		if !pattern.MatchString(r.Stderr) {
			complain("standard error lacks /%s/", pattern)
		}
	}
	for _, pattern := range c.log {
		if !pattern.MatchString(r.Log) {
			complain("the GC log lacks /%s/", pattern)
		}
	}
	for _, pattern := range c.noLog {
		if r.Log == "" {
			complain("no GC log was written")
		} else if pattern.MatchString(r.Log) {
			complain("the GC log has /%s/", pattern)
		}
	}
	if problems != nil && r.Stderr != "" {
		complain("standard error begins:\n%.3000s", r.Stderr)
	}
	return errors.Join(problems...)
}
