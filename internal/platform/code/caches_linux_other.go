//go:build linux && !arm64

package code

// synchronize has nothing to do on x86-64, whose instruction fetch sees every write.
func synchronize([]byte) {}
