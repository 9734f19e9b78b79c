//go:build amd64 || arm64

package fault

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/platform/signals"
)

// A span is some code, and where it goes on after a fault.
type span struct{ start, end, landing uintptr }

var (
	mu sync.Mutex
	// spans is the first of a list that ends in a zero one. A list is replaced, never changed.
	spans    atomic.Pointer[span]
	current  []span
	previous uintptr // the handler that was there before

	handlerAddress uintptr // set by the assembly
)

const infoCode = 8 //nolint:unused // for the assembly: in a siginfo_t, and above 0 if the processor raised it

// interpose reports whether the handler is there to stay, as it is unless C has taken Go's away.
var interpose = sync.OnceValue(func() bool {
	signals.Interpose(unix.SIGBUS, handlerAddress, &previous)
	return previous != 0
})

// Catch makes a bus error in some code into a call of landing, whose return address is the
// instruction that faulted. No other register changes. It returns how to end that, or nil if it cannot be done.
func Catch(code []byte, landing uintptr) (release func()) {
	if !interpose() {
		return nil
	}
	start := uintptr(unsafe.Pointer(unsafe.SliceData(code)))
	own := span{start, start + uintptr(len(code)), landing}
	change(func(list []span) []span { return append(list, own) })
	return func() {
		change(func(list []span) []span { return slices.DeleteFunc(list, func(s span) bool { return s == own }) })
	}
}

func change(edit func([]span) []span) {
	mu.Lock()
	defer mu.Unlock()
	current = edit(current)
	spans.Store(&slices.Concat(current, []span{{}})[0])
}
