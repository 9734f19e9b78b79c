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
		if r != object.Null {
			atomic.LoadUint64((*uint64)(unsafe.Add(base, r.Offset())))
		}
	}
}

// prefetchLines loads a word from each of n cache lines.
func prefetchLines(p unsafe.Pointer, n int) {
	for i := range n {
		atomic.LoadUint32((*uint32)(unsafe.Add(p, i*cacheLine)))
	}
}
