//go:build !linux || !amd64

package clock

import "time"

// UnixMilli is the time of day.
func UnixMilli() int64 { return time.Now().UnixMilli() }
