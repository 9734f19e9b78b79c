//go:build !amd64 || purego

package trace

import (
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
)

// prefetch loads a word of each object. The loads do not depend on each other,
// so their misses overlap; being atomic, they are not optimised away.
func prefetch(base unsafe.Pointer, refs []object.Ref) {
	for _, r := range refs {
		atomic.LoadUint64((*uint64)(unsafe.Add(base, r.Offset())))
	}
}
