//go:build !linux

package mem

import "runtime"

// limits returns none: these systems do not count what is only mapped.
func limits(usage) []limit { return nil }

// Processors returns how many processors the process may run on.
func Processors() int { return runtime.NumCPU() }

// Load returns the average number of runnable threads over the last minute, if the system says.
func Load() (load float64, known bool) { return 0, false }
