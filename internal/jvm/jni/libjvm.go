//go:build linux || (windows && amd64)

package jni

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/platform/cabi"
	"github.com/tenure/tenure/internal/platform/files"
)

// provideLibJVM stands in for HotSpot's library, which some others are linked to: the JDK's
// own, and those that ask for the VM. They get the invocation interface and a few helpers.
// The rest of what the JDK's libraries import from it serves natives that are written in Go.
func provideLibJVM(javaHome string) error {
	handlers := map[string]func(*cabi.Frame){
		"JNI_GetCreatedJavaVMs": createdVMs,
		"JNI_CreateJavaVM":      func(f *cabi.Frame) { f.Out[0] = exists },
		"JNI_GetDefaultJavaVMInitArgs": func(f *cabi.Frame) {
			if all, version := process.all(), *cabi.At[uint32](f.Int[0]); len(all) == 0 || version == version1 || !all[0].supports(version) {
				f.Out[0] = failure
			}
		},
		"jio_vsnprintf": boundedPrint,
		"jio_vfprintf":  func(f *cabi.Frame) { f.Out[0] = uint64(cabi.Print(f.Int[0], f.Int[1], f.Int[2])) },
	}
	for _, library := range []string{"java", "net", "nio", "awt"} {
		for _, name := range cabi.Imports(libraryOfJDK(javaHome, library)) {
			if strings.HasPrefix(name, "JVM_") {
				handlers[name] = func(*cabi.Frame) { process.fatal("native code calls " + name + ", which only HotSpot has") }
			}
		}
	}
	handlers["JVM_IsStaticallyLinked"] = func(*cabi.Frame) {}
	addSystemExports(handlers)
	addresses := map[string]uint64{}
	for name, handler := range handlers {
		address, err := cabi.NewCallback(handler)
		if err != nil {
			return err
		}
		addresses[name] = address
	}
	return cabi.Provide(files.Library("jvm"), "SUNWprivate_1.1", addresses)
}

// createdVMs gives a Java thread its own VM alone: C asks for one, and expects no more.
func createdVMs(f *cabi.Frame) {
	all := process.all()
	if i := slices.IndexFunc(all, func(b *bridge) bool { return b.current() != nil }); i >= 0 {
		all = all[i : i+1]
	}
	for i, b := range all {
		if i < int(int32(f.Int[1])) {
			*cabi.At[uint64](f.Int[0] + 8*uint64(i)) = b.javaVM
		}
	}
	if count := cabi.At[int32](f.Int[2]); count != nil {
		*count = int32(len(all))
	}
}

// boundedPrint is vsnprintf, except that it fails if the text does not fit.
func boundedPrint(f *cabi.Frame) {
	f.Out[0] = failure
	if size := int64(f.Int[1]); size > 0 {
		if n := cabi.Format(f.Int[0], f.Int[1], f.Int[2], f.Int[3]); int64(n) < size {
			f.Out[0] = uint64(n)
		}
	}
}
