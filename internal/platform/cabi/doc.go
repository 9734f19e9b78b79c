// Package cabi calls C and is called by it, without cgo. A program that imports it
// is linked to the system's C library.
//
// On Linux, package purego makes Go's threads fit to run C, and opens libraries; on Windows Go
// does both itself. Their calls cannot pass any number of words, or set the registers of a variadic call,
// and their callbacks are few and go by reflection. So calls in both directions are made here,
// through one picture of the calling convention, the [Frame].
//
// C has one address space and one set of signal handlers, so the table of callbacks
// and the watch for crashes belong to the process.
package cabi
