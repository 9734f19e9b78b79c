//go:build !linux || !amd64

package clock

import "time"

func unixMilli() int64 { return time.Now().UnixMilli() }
