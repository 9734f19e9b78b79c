// Package code holds machine code in memory that can be executed.
//
// Invariant: no page is writable at the address at which it is executed.
package code
