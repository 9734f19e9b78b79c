package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/platform/process"
)

// runOnOutOfMemory gives the shell each command of -XX:OnOutOfMemoryError in turn, and waits for it.
func (s *settings) runOnOutOfMemory(message string) {
	streams := s.config.Streams
	fmt.Fprintf(streams.Stdout, "#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", message, s.onOutOfMemory)
	expand := strings.NewReplacer("%%", "%", "%p", strconv.Itoa(os.Getpid()))
	for line := range strings.SplitSeq(s.onOutOfMemory, ";") {
		if line = expand.Replace(strings.TrimLeft(line, " ")); line == "" {
			continue
		}
		fmt.Fprintf(streams.Stdout, "#   Executing %s \"%s\"...\n", process.ShellName, line)
		command := process.Shell(context.Background(), line)
		command.Stdin, command.Stdout, command.Stderr = streams.Stdin, streams.Stdout, streams.Stderr
		err := command.Run()
		if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
			fmt.Fprintf(streams.Stderr, "Tenure warning: -XX:OnOutOfMemoryError: %v\n", err)
		}
	}
}
