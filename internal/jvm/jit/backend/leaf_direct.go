//go:build amd64 || arm64

package backend

// callLeaf is [Target.ServeLeaf] for machine code, which jumps to it with Go's stack as enter found it.
//
//go:noescape
func callLeaf(c *Context, resuming uintptr) //nolint:unused // Go needs the declaration to scan its arguments

// LeafCaller returns the address of Go's code for a leaf, or 0 if this processor has none.
func LeafCaller() uintptr
