package jni

import (
	"path/filepath"

	"github.com/tenure/tenure/internal/platform/cabi"
)

func libraryOfJDK(javaHome, name string) string { return filepath.Join(javaHome, "bin", name+".dll") }

// addSystemExports adds to the stand-in for HotSpot's library what only this system's has.
func addSystemExports(handlers map[string]func(*cabi.Frame)) {
	for name, fixed := range map[string]int{"snprintf": 3, "fprintf": 2} {
		withList := handlers["jio_v"+name]
		handlers["jio_"+name] = func(f *cabi.Frame) {
			f.Int[fixed] = f.ListAfter(fixed)
			withList(f)
		}
	}
	handlers["JVM_EnqueueOperation"] = enqueueOperation
}

// ServeTools loads the stand-in, whose function jcmd and its kin call from a thread that they start in the process.
func ServeTools(javaHome string, enqueue Enqueuer) error {
	process.tools.Store(&enqueue)
	return process.provideOnce(javaHome)
}

func enqueueOperation(f *cabi.Frame) {
	const disabled, illegalArgument = 100, 102 // as the tools word them
	text := func(i int) string { return cabi.String(f.Int[i]) }
	if enqueue := process.tools.Load(); enqueue == nil {
		f.Out[0] = disabled
	} else if !(*enqueue)(text(0), [3]string{text(1), text(2), text(3)}, text(4)) {
		f.Out[0] = illegalArgument
	}
}

// loadRuntime loads the JDK's copies of Visual C++'s libraries, which any library finds beside java.exe.
func loadRuntime(javaHome string) {
	for _, name := range []string{"vcruntime140", "vcruntime140_1", "msvcp140"} {
		_, _ = cabi.Open(libraryOfJDK(javaHome, name)) // without one, the system's serves
	}
}

// withHelpers returns the handle through which a library's helpers in the JDK are found.
func withHelpers(uint64) uint64 { return cabi.Loaded("java.dll") }

// partlyBuiltIn names the library for those of a module's natives that are not written in Go, if it has one.
func partlyBuiltIn(module string) string {
	return map[string]string{"jdk.attach": "attach", "jdk.crypto.mscapi": "sunmscapi", "jdk.security.auth": "jaas"}[module]
}
