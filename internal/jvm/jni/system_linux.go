package jni

import (
	"path/filepath"

	"github.com/tenure/tenure/internal/platform/cabi"
)

func libraryOfJDK(javaHome, name string) string {
	return filepath.Join(javaHome, "lib", "lib"+name+".so")
}

// addSystemExports has nothing to add to the stand-in for HotSpot's library.
func addSystemExports(map[string]func(*cabi.Frame)) {}

// loadRuntime has nothing to do, since the JDK uses the system's C library.
func loadRuntime(string) {}

// withHelpers returns the handle through which a library's helpers in the JDK are found.
func withHelpers(handle uint64) uint64 { return handle }

// partlyBuiltIn names the library for those of a module's natives that are not written in Go, if it has one.
func partlyBuiltIn(string) string { return "" }
