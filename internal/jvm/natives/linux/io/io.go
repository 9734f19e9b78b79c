//go:build linux

// Package io has the natives of java.io: streams over descriptors, files by
// their names, and the console.
//
// The heap may move while a thread waits for the system, so bytes travel
// through a Go buffer, a piece at a time.
package io

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the package's natives.
var Sets = []native.Set{
	fileDescriptor, fileCleanable, fileInputStream, fileOutputStream, randomAccessFile,
	fileSystem, console, consoleImpl, objectStreamClass,
}

var objectStreamClass = native.Class("java/io/ObjectStreamClass",
	native.Nothing("initNative()V"),
	native.Func1("hasStaticInitializer(Ljava/lang/Class;)Z", hasStaticInitializer),
)

// hasStaticInitializer also initialises the class, as it does under java.
func hasStaticInitializer(t *native.Thread, mirror native.Handle) (bool, error) {
	c := t.FromMirror(mirror)
	if c == nil {
		return false, vm.NullPointer()
	}
	return c.DeclaredMethod("<clinit>", "()V") != nil, t.Linking.Initialize(c)
}
