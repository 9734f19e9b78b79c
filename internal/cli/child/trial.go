package child

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/platform/process"
)

// A Trial is a run that is to be compared with others.
type Trial struct {
	Result
	// Took is the time of the load, if a command made one, or else of the program.
	Took     time.Duration
	Output   [sha256.Size]byte // a digest of its standard output
	Messages string            // the beginning of both its streams
	// Fault says what went wrong with the load. Status is 0 if the program bore it and was then stopped.
	Fault string
}

// Try runs a program, and keeps none of its output. All trials get the same input: standard input if it is a file, or else none.
// Drive, unless it is empty, is a shell command that starts with the program, which is stopped when that ends.
func Try(ctx context.Context, r Request, drive string) (t Trial, err error) {
	digest := sha256.New()
	var stdout, stderr head
	r.Stdout, r.Stderr, r.Without = io.MultiWriter(digest, &stdout), &stderr, []string{"JDK_JAVA_OPTIONS"}
	if info, err := os.Stdin.Stat(); err == nil && info.Mode().IsRegular() {
		r.Stdin = io.NewSectionReader(os.Stdin, 0, info.Size())
	}
	if drive == "" {
		t.Result, err = Run(ctx, r)
		t.Took = t.Result.Took
	} else {
		t, err = driven(ctx, r, drive)
	}
	if digest.Sum(t.Output[:0]); t.Recording == nil {
		stderr = append(stderr, stdout...) // where the VM says why it cannot start
	}
	t.Messages = stderr.text()
	return t, err
}

// farewell is how long a load may outlast the program, which it may have told to end.
const farewell = 2 * time.Second

func driven(ctx context.Context, r Request, drive string) (t Trial, err error) {
	program, stopProgram := context.WithCancel(ctx)
	load, stopLoad := context.WithCancel(ctx)
	defer stopLoad()
	var said head
	var fault error
	var took time.Duration
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer stopProgram()
		start := time.Now()
		fault = process.RunShell(load, drive, &said)
		took = time.Since(start)
	}()
	t.Result, err = Run(program, r)
	select {
	case <-done:
	case <-time.After(farewell):
		stopLoad()
		<-done
	}
	if t.Took = took; t.Stopped && ctx.Err() == nil {
		t.Status, err = 0, nil
	}
	switch {
	case load.Err() != nil:
		t.Fault = "the program ended before --drive did"
	case fault != nil && !errors.Is(fault, exec.ErrWaitDelay):
		t.Fault = strings.TrimSuffix(fmt.Sprintf("--drive failed (%v): %s", fault, strings.Join(strings.Fields(said.text()), " ")), ": ")
	case t.Stopped && r.Java == "" && (t.Recording == nil || !t.Recording.ReachedProgram()):
		t.Fault = "--drive ended before the program had started; it must wait for the program"
	}
	return t, err
}

// A head keeps the beginning of a stream.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const limit = 8 << 10
	*h = append(*h, data[:min(len(data), max(limit-len(*h), 0))]...)
	return len(data), nil
}

func (h head) text() string { return string(bytes.TrimSpace(h)) }
