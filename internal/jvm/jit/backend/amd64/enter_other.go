//go:build !amd64

package amd64

// Supported reports whether this processor can run the code.
func Supported() bool { return false }

func enter(*Context, uintptr) { panic("amd64: another processor") }
