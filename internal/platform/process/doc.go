// Package process asks about this process and its children, and ends them, where
// package os has no way that suits every system.
package process
