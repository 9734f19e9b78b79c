// Package fault lets generated code survive an access to a mapped file that is no longer there.
//
// Go's runtime would turn that into a panic, by which time the registers are lost. So a handler
// in assembly comes before Go's. It takes only a bus error that the processor raises in
// code that has been named to it, and passes every other on as it came; so a host's own
// handlers, in Go or in C, see all that they did.
//
// The process has one handler, so this package has one list of code.
package fault
