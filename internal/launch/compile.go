package launch

import (
	"context"
	"os"
	"slices"
	"strconv"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/launch/source"
	"github.com/tenure/tenure/internal/platform/signals"
)

// runSource compiles the source file, and runs its first class ahead of the class path.
func (l *launcher) runSource() (status int, err error) {
	c, s := l.command, l.settings
	options := append(slices.Clip(s.compiler), "--class-path="+c.classPath)
	if c.release != "" {
		options = append(options, "--release="+c.release)
	} else if s.config.Classes.Preview {
		options = append(options, "--source="+strconv.Itoa(l.jdk.Feature))
	}
	ctx, stop := Interruptible()
	program, err := source.Compile(ctx, source.Request{
		Path: c.main.What, Encoding: c.encoding, Javac: l.jdk.Tool("javac"), Options: options, Diagnostics: os.Stderr,
	})
	if err == nil {
		defer program.Close()
	}
	if caught := stop(); caught != 0 {
		return 128 + int(caught), nil
	}
	if err != nil {
		return 0, &refusal{stderr: err.Error() + "\n"}
	}
	s.config.Library.PreferUTF8 = true // as javac did, when it named the class files
	c.classPath = program.Classes + pathSeparator + c.classPath
	return l.runVM(vm.Main{Mode: vm.LaunchClass, What: program.MainClass, Args: c.main.Args})
}

// Interruptible returns a context that a request to terminate cancels, in place
// of ending the process. Stop ends that, and returns the signal that came, or 0.
func Interruptible() (ctx context.Context, stop func() signals.Signal) {
	received, caught := make(chan os.Signal, 1), make(chan signals.Signal)
	for _, sig := range signals.Terminations() {
		if !signals.Ignored(sig) { // as under nohup
			signals.Catch(received, sig)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		sig, _ := (<-received).(signals.Signal)
		cancel()
		caught <- sig
	}()
	return ctx, func() signals.Signal {
		signals.Release(received)
		close(received)
		return <-caught
	}
}
