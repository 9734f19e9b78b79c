package launch

import (
	"fmt"
	"os"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/monitor/diagnostic"
	"github.com/tenure/tenure/internal/monitor/hprof"
	"github.com/tenure/tenure/internal/monitor/perfdata"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/signals"
)

// toolFlags are the settings that concern the JDK's tools.
type toolFlags struct {
	dumper                   hprof.Dumper
	perfData, noSharedMemory bool
	noAttach, listenAtStart  bool
}

// newCounters adds the counters to the configuration, or returns nil if none are wanted.
func (s *settings) newCounters() *perfdata.Counters {
	if !s.tools.perfData {
		return nil
	}
	counters := new(perfdata.Counters)
	s.config.Heap.Listeners, s.config.Hooks.Counters = append(s.config.Heap.Listeners, counters), counters
	return counters
}

// serveTools opens a VM to the JDK's tools, until stop removes its files.
func (l *launcher) serveTools(machine *vm.VM, counters *perfdata.Counters) (stop func()) {
	s := l.settings
	service := &diagnostic.Service{VM: machine, JDK: l.jdk.Version, PrintFlags: s.printFinalFlags, Explain: l.explain}
	server := newToolServer(service)
	listen := func() {
		if err := server.Listen(); err != nil {
			fmt.Fprintf(os.Stderr, "Tenure warning: tools cannot attach: %v\n", err)
		}
	}
	// Without a handler, a tool's signal would end the process.
	if !s.tools.noAttach && (attachable && (s.reduceSignals || !signalsToAttach) || s.tools.listenAtStart) {
		listen()
	}
	if !s.reduceSignals {
		// The signal is claimed before any tool can learn of the process.
		onQuit(machine.Done(), func() {
			if !s.tools.noAttach && server.Requested() {
				listen()
			} else {
				_, _ = os.Stdout.Write(service.Quit())
			}
		})
	}
	if counters != nil {
		counters.Serve(machine, attachable && !s.tools.noAttach)
	}
	if counters != nil && !s.tools.noSharedMemory {
		// As on HotSpot, a program runs without comment where the file cannot be made.
		_ = counters.Publish(files.SharedTemp())
	}
	return func() {
		if server.Close(); counters != nil {
			counters.Close()
		}
	}
}

// onQuit calls f for each [signals.Dump]. The signal stays claimed after done, so that a
// late tool cannot change the exit status.
func onQuit(done <-chan struct{}, f func()) {
	quit := make(chan os.Signal, 1)
	signals.Catch(quit, signals.Dump)
	go func() {
		for {
			select {
			case <-quit:
				f()
			case <-done:
				return
			}
		}
	}()
}
