package signals

import (
	"os"
	"os/signal"
)

// No VM runs on macOS, so Go's own dispositions serve.

// Ignored reports whether the process ignores a signal.
func Ignored(s Signal) bool { return signal.Ignored(s) }

// Ignore makes the process ignore a signal.
func Ignore(s Signal) { signal.Ignore(s) }

// Default gives a signal the outcome that it has in a Go program.
func Default(s Signal) { signal.Reset(s) }

// Catch sends a signal to a channel.
func Catch(c chan<- os.Signal, s Signal) { signal.Notify(c, s) }

// Adopt changes nothing.
func Adopt() {}
