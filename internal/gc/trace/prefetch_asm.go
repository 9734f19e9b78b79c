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
