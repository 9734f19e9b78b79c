//go:build unix

package tenure_test

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/tenure/tenure"
)

func TestSignalsStayTheHosts(t *testing.T) {
	vm, received := boot(t, tenure.Config{}), make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGTERM)
	defer signal.Stop(received)
	if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	<-received
	expect(t, vm, int32(3), "add", 1, 2)
	threads, err := vm.Call(t.Context(), "java.lang.Thread", "getAllStackTraces")
	if err == nil {
		threads, err = threads.(*tenure.Object).Call(t.Context(), "toString")
	}
	if text, _ := threads.(string); !strings.Contains(text, "Finalizer") || strings.Contains(text, "Signal Dispatcher") {
		t.Errorf("threads = %v, %v", threads, err)
	}
}

func askSystem(t *testing.T) (f footprint) {
	maps, err1 := os.ReadFile("/proc/self/maps")
	descriptors, err2 := os.ReadDir("/proc/self/fd")
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(maps)) {
		var start, end int
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil {
			f.mappings++
			f.mappedBytes += end - start
		}
	}
	f.descriptors = len(descriptors)
	return f
}
