package misc

import (
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	scopedAccess = "jdk/internal/misc/ScopedMemoryAccess"
	session      = "Ljdk/internal/foreign/MemorySessionImpl;"
)

var scopes = native.Class(scopedAccess,
	native.Func3("closeScope0(L"+scopedAccess+"$Scope;L"+scopedAccess+"$Scope$ScopedAccessError;)Z",
		func(t *native.Thread, _, _, _ native.Handle) (bool, error) { return true, outlastAccesses(t) }),
	native.Func2("closeScope0("+session+")Z", func(t *native.Thread, _, _ native.Handle) (bool, error) { return true, outlastAccesses(t) }),
	native.Proc3("closeScope0("+session+"L"+scopedAccess+"$ScopedAccessError;)V",
		func(t *native.Thread, _, _, _ native.Handle) error { return outlastAccesses(t) }),
)

// outlastAccesses makes it safe to free the memory of a shared arena that has been
// marked closed. An access checks that mark first, so only one that is under way can
// still touch the memory: each thread must be seen outside all accesses once.
func outlastAccesses(t *native.Thread) error {
	var inside []*native.Thread // at every look so far
	for {
		t.StopOthers(func() {
			inside = slices.DeleteFunc(t.VM().Threads(), func(other *native.Thread) bool {
				return inside != nil && !slices.Contains(inside, other) || !inAccess(other)
			})
		})
		if len(inside) == 0 {
			return nil
		}
		select {
		case <-t.VM().Done():
			return vm.ErrHalted
		default:
			t.Blocking(func() { time.Sleep(100 * time.Microsecond) })
		}
	}
}

func inAccess(t *native.Thread) bool {
	for f := range t.Walker.Frames() {
		if f.Method.Class.Name == scopedAccess && strings.HasSuffix(f.Method.Name, "Internal") {
			return true
		}
	}
	return false
}
