package jni

import (
	"path/filepath"

	"github.com/tenure/tenure/internal/platform/cabi"
)

func libraryOfJDK(javaHome, name string) string { return filepath.Join(javaHome, "bin", name+".dll") }

// prepareSystem adds to the stand-in for HotSpot's library what only this system's has. It also loads the
// JDK's copies of Visual C++'s libraries, which any library finds beside java.exe.
func prepareSystem(javaHome string, handlers map[string]func(*cabi.Frame)) {
	for name, fixed := range map[string]int{"snprintf": 3, "fprintf": 2} {
		withList := handlers["jio_v"+name]
		handlers["jio_"+name] = func(f *cabi.Frame) {
			f.Int[fixed] = f.ListAfter(fixed)
			withList(f)
		}
	}
	for _, name := range []string{"vcruntime140", "vcruntime140_1", "msvcp140"} {
		_, _ = cabi.Open(libraryOfJDK(javaHome, name)) // without one, the system's serves
	}
}

// withHelpers returns the handle through which a library's helpers in the JDK are found.
func withHelpers(uint64) uint64 { return cabi.Loaded("java.dll") }

// partlyBuiltIn names the library for those of a module's natives that are not written in Go, if it has one.
func partlyBuiltIn(module string) string {
	return map[string]string{"jdk.crypto.mscapi": "sunmscapi", "jdk.security.auth": "jaas"}[module]
}
