// Package child runs a Java program in a Tenure process of its own, and reads
// its recording. Runs that are compared or shown one after another so share
// nothing, and one that hangs can be stopped.
//
// Invariant: when [Run] returns, the process has ended and its recording is removed.
// Neither outlives this process, even if that is killed.
package child

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
	"github.com/tenure/tenure/internal/record/recording"
)

// grace is how long a program that was told to stop has for its shutdown hooks.
const grace = 5 * time.Second

// The statuses after SIGTERM and SIGKILL.
const terminated, killed = 128 + 15, 128 + 9

// A Request is a command line for tenure run, and the program's streams, which may be nil.
type Request struct {
	Options, Program []string
	Java             string   // if set, the java that runs it in Tenure's place; the recording is then that of its GC log
	Without          []string // the environment variables to leave out

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A Result is how a run ended.
type Result struct {
	Status    int                  // as a shell gives it: 128 and the number, after a signal
	Recording *recording.Recording // nil if the program never started
	// Took is the process's time, without the reading of its recording.
	Took time.Duration
	// Stopped says that it was told to end while it ran, and ended as one does that is told so.
	Stopped bool
}

// Run runs a program until it ends or ctx is done.
func Run(ctx context.Context, r Request) (Result, error) {
	self, err := os.Executable()
	if err != nil {
		return Result{}, err
	}
	dir, err := files.NewScratch()
	if err != nil {
		return Result{}, err
	}
	defer dir.Remove()
	file := filepath.Join(dir.Path, "recording")
	args, read := slices.Concat([]string{self, "run"}, r.Options, []string{"-XX:Record=" + file}, r.Program), recording.ReadFile
	if r.Java != "" {
		args = slices.Concat([]string{r.Java}, r.Options, []string{`-Xlog:gc*:file="` + file + `"::filecount=0`}, r.Program)
		read = func(name string) (*recording.Recording, error) { return input.Read([]string{name}, input.Options{}) }
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Stdin, r.Stdout, r.Stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(r.Without, name)
	})
	var told atomic.Bool
	cmd.Cancel, cmd.WaitDelay = func() error {
		err := process.Terminate(cmd.Process)
		told.Store(err == nil)
		return err
	}, grace
	start := time.Now()
	if err := process.RunTied(cmd); cmd.ProcessState == nil {
		return Result{}, err
	}
	result := Result{Status: process.Status(cmd.ProcessState), Took: time.Since(start)}
	result.Stopped = told.Load() && slices.Contains([]int{0, terminated, killed}, result.Status)
	switch rec, err := read(file); {
	case err != nil && result.Status == 0 && !errors.Is(err, os.ErrNotExist):
		return result, err
	case err == nil && (result.Status != 1 || rec.ReachedProgram()): // a launch fails with 1
		result.Recording = rec
	}
	return result, nil
}
