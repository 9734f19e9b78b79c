//go:build !amd64 && !arm64

package backend

func enter(*Context, uintptr) { panic("backend: there is none for this processor") }
