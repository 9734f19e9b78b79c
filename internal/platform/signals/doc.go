// Package signals says which signals the system has, and what each means to a JVM.
// Package os/signal delivers them.
package signals
