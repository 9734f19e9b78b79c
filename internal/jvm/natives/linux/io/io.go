//go:build linux

// Package io has the natives of java.io: streams over descriptors, files by
// their names, and the console.
package io

// Sets are the package's natives.
var Sets = append(transfers.Sets(),
	fileDescriptor, fileCleanable, fileInputStream, fileOutputStream, randomAccessFile, fileSystem, console, consoleImpl,
)
