// Package clock times what may be shorter than a millisecond, such as a pause.
//
// Invariant: a time from [Now] is compared only with others from it. It can be
// ahead of package time's by one tick of the system's scheduler.
package clock

import "time"

// Since is [time.Since] for this clock.
func Since(t time.Time) time.Duration { return since(t) }

// Now is [time.Now], as fine as the system can tell it.
func Now() time.Time { return now() }

// UnixMilli is the time of day, as package time gives it.
func UnixMilli() int64 { return unixMilli() }
