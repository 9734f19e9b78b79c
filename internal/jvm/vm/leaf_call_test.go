package vm_test

import (
	"runtime"
	"testing"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// A leaf may take any time, so it must not count as just one of the thousands of steps to a poll.
func TestAPauseWaitsForOneLeafOnly(t *testing.T) {
	onMainThread(t, func(th *vm.Thread) {
		running, ended, calls := make(chan struct{}), make(chan struct{}), 0
		leaf := must(th.Loading.InitializedClass("java/lang/System")).MethodNamed("nanoTime")
		check(th.StartService("caller", func(other *vm.Thread) error {
			defer close(ended)
			for close(running); !other.PauseWanted(); {
				runtime.Gosched()
			}
			for ; calls < 10; calls++ {
				must(other.Call(leaf))
			}
			return nil
		}))
		check(th.Await(running))
		th.StopOthers(func() {
			if calls > 1 {
				t.Errorf("the pause began after %d calls", calls)
			}
		})
		check(th.Await(ended))
	})
}
