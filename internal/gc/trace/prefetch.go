package trace

import "github.com/tenure/tenure/internal/gc/object"

// Prefetch starts loading the first bytes of some objects into the cache, for a walk other than a collector's.
func Prefetch(m object.Memory, refs []object.Ref) { prefetch(m.Base(), refs) }
