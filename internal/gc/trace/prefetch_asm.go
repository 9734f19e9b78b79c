//go:build amd64 && !purego

package trace

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
)

// prefetch starts loading the first bytes of each object into the cache.
//
//go:noescape
func prefetch(base unsafe.Pointer, refs []object.Ref)

// prefetchLines starts loading n cache lines, where n is positive.
//
//go:noescape
func prefetchLines(p unsafe.Pointer, n int)
