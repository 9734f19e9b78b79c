//go:build windows

// Package io has the natives of java.io: streams over handles, files by
// their names, and the console.
package io

import (
	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
)

// Sets are the package's natives.
var Sets = append(transfers.Sets(),
	fileDescriptor, fileCleanable, fileInputStream, fileOutputStream, randomAccessFile, fileSystem, console, consoleImpl, errorMode,
)

// The library turns off the dialog that asks for a missing disk. That is the host's choice, if there is one.
var errorMode = native.Class("sun/io/Win32ErrorMode", native.Leaf1("setErrorMode(J)J", func(l native.Leaf, mode int64) int64 {
	if !native.OwnsProcess(l.VM()) {
		return mode
	}
	before := windows.SetErrorMode(uint32(mode))
	windows.SetErrorMode(before | uint32(mode)) // Go's runtime has set some bits too
	return int64(before)
}))
