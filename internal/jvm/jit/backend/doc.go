// Package backend has a folder for each processor that the compiler has code for.
//
// A back end gives package regalloc its registers, turns an allocated graph into
// code, writes the routines that package intrinsic lists, emits the barrier that
// package barrier describes, and enters and leaves its code without calling Go.
// On a processor without one, the VM only interprets.
package backend
