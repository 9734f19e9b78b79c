//go:build !linux

package alarm

import "time"

// An Alarm has nothing to do here: on Windows and macOS, Go's idle runtime sleeps with a fine timeout.
type Alarm struct{}

// Set does nothing.
func (*Alarm) Set(time.Duration) {}

// Close does nothing.
func (*Alarm) Close() error { return nil }
