// Package natives gathers the class library's native methods, which lie in a
// package for each area.
package natives

import (
	"github.com/tenure/tenure/internal/jvm/native"
)

// Registry returns the natives of every area.
func Registry() *native.Registry {
	return native.NewRegistry()
}
