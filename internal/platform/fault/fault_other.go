//go:build !linux || !(amd64 || arm64)

package fault

// Catch returns nil: here, no fault is caught.
func Catch([]byte, uintptr) (release func()) { return nil }
