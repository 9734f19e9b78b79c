//go:build !amd64 && !arm64

package backend

// LeafCaller returns the address of Go's code for a leaf, or 0 if this processor has none.
func LeafCaller() uintptr { return 0 }
