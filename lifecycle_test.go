package tenure_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/heap"
)

// endless are the methods of Guest that never return.
var endless = []string{"spin", "chatter", "allocate", "sleep", "sleepOn", "await", "take", "read", "accept", "enter"}

// silence returns an input that stays empty.
func silence(tb testing.TB) io.Reader {
	r, w := io.Pipe()
	tb.Cleanup(func() { w.Close() })
	return r
}

// cancelled calls a method, cancels it after a while, and returns how long it then took.
func cancelled(tb testing.TB, vm *tenure.VM, method string, after time.Duration) time.Duration {
	ctx, cancel := context.WithTimeout(tb.Context(), after)
	defer cancel()
	if _, err := vm.Call(ctx, "Guest", method); !errors.Is(err, context.DeadlineExceeded) {
		tb.Errorf("%s: error = %v, want the context's", method, err)
	}
	deadline, _ := ctx.Deadline()
	return time.Since(deadline)
}

func TestCancel(t *testing.T) {
	vm := boot(t, tenure.Config{Stdin: silence(t)})
	cancelled(t, vm, "initialize", 100*time.Millisecond)
	expect(t, vm, int32(7), "initializeQuickly")
	expect(t, vm, "yes", "stillWorks")
	for _, method := range endless {
		cancelled(t, vm, method, 100*time.Millisecond)
		expect(t, vm, "yes", "stillWorks")
		expect(t, vm, true, "seesClassPath")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := vm.RunMain(ctx, "Guest", "spin"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("RunMain: error = %v, want the context's", err)
	}
}

func BenchmarkCancel(b *testing.B) {
	vm := boot(b, tenure.Config{Stdin: silence(b)})
	for _, method := range endless {
		b.Run(method, func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				longest = max(longest, cancelled(b, vm, method, 100*time.Millisecond))
				if _, err := vm.Call(b.Context(), "Guest", "stillWorks"); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(longest.Seconds()*1000, "max-ms")
		})
	}
}

func TestCloseEndsCalls(t *testing.T) {
	inNative := make(chan struct{})
	vm := boot(t, tenure.Config{Stdin: silence(t), Natives: map[string]any{
		"Guest.unbound": func(ctx context.Context) error {
			close(inNative)
			<-ctx.Done()
			return ctx.Err()
		},
	}})
	var calls sync.WaitGroup
	for _, method := range append([]string{"unbound", "swallow"}, endless...) {
		calls.Go(func() {
			if _, err := vm.Call(t.Context(), "Guest", method); !errors.Is(err, tenure.ErrClosed) {
				t.Errorf("%s: error = %v, want ErrClosed", method, err)
			}
		})
	}
	<-inNative
	time.Sleep(200 * time.Millisecond) // the others must fail however far they have come
	if err := vm.Close(); err != nil {
		t.Error(err)
	}
	calls.Wait()
	if _, err := vm.Call(t.Context(), "Guest", "add", 1, 2); !errors.Is(err, tenure.ErrClosed) || vm.Stats() != (heap.Stats{}) {
		t.Errorf("after Close: %v, %+v", err, vm.Stats())
	}
}

func TestEightAtOnce(t *testing.T) {
	var vms sync.WaitGroup
	for i := range 8 {
		vms.Go(func() {
			var output strings.Builder
			collector := heap.Collectors()[i%len(heap.Collectors())]
			vm, err := tenure.New(t.Context(), tenure.Config{
				ClassPath: []string{classes}, Collector: collector, MaxHeap: 8 << 20, Stdout: &output,
				Natives: map[string]any{"Guest.twice": func(x int) int { return 2*x + i }},
			})
			if err != nil {
				t.Error(err)
				return
			}
			var callers sync.WaitGroup
			for range 3 {
				callers.Go(func() {
					expect(t, vm, int64(1000*(999+i)), "churn", 1000)
					cancelled(t, vm, "sleep", 10*time.Millisecond)
					vm.Stats()
				})
			}
			callers.Wait()
			expect(t, vm, nil, "print", collector)
			if stats, err := vm.Stats(), vm.Close(); err != nil || stats.Collections == 0 || output.String() != collector {
				t.Errorf("%s: %v, %+v, output %q", collector, err, stats, &output)
			}
		})
	}
	vms.Wait()
}

// A footprint is what the process holds.
type footprint struct{ mappings, descriptors, goroutines, goBytes, mappedBytes int }

func measure(t *testing.T) (f footprint) {
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	f = askSystem(t)
	f.goroutines, f.goBytes = runtime.NumGoroutine(), int(stats.HeapAlloc)
	return f
}

func TestCyclesLeaveNothing(t *testing.T) {
	cycle := func(i int) {
		input, end := io.Pipe()
		defer end.Close()
		vm, err := tenure.New(t.Context(), tenure.Config{
			ClassPath: []string{classes}, Collector: heap.Collectors()[i%len(heap.Collectors())], Stdin: input, Stdout: io.Discard,
		})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, vm, nil, "leak", "go.mod")
		if err := vm.Close(); err != nil {
			t.Fatal(err)
		}
		if i%20 == 0 {
			TestBadConfig(t)
		}
	}
	for i := range len(heap.Collectors()) {
		cycle(i)
	}
	before := measure(t)
	for i := range 200 {
		cycle(i)
	}
	after := measure(t)
	for tries := 0; after.goroutines > before.goroutines && tries < 100; tries++ { // the last are on their way out
		time.Sleep(10 * time.Millisecond)
		after = measure(t)
	}
	// Go's runtime may have taken an arena or a few threads more. The least that a VM maps is a megabyte at a time.
	if after.descriptors > before.descriptors || after.goroutines > before.goroutines || after.mappings > before.mappings+50 ||
		after.goBytes > before.goBytes+1<<20 || after.mappedBytes > before.mappedBytes+190<<20 {
		t.Errorf("before: %+v\nafter:  %+v", before, after)
	}
	t.Logf("before: %+v, after: %+v", before, after)
}
