//go:build amd64 || arm64

package backend

//go:noescape
func enter(c *Context, stub uintptr)
