// Package files does with files and pipes what package os cannot do on every system.
//
// Invariant: a child process inherits no file of this package's, unless it is
// shared with it by name.
package files
