package mem

import (
	"fmt"
	"math"
)

// A usage is what a mapping counts as.
type usage int

const (
	addresses usage = 1 << iota // any mapping
	data                        // one that is private and writable
)

// A limit bounds what the process may map, whether or not it touches it.
type limit struct {
	option      string // of the shell's ulimit
	bytes, used uint64 // the latter with the headroom
}

func (l limit) room() uint64 { return l.bytes - min(l.bytes, l.used) }

func (l limit) String() string {
	return fmt.Sprintf("the process's limit on memory (ulimit %s %d) leaves %dK", l.option, l.bytes>>10, l.room()>>10)
}

// A LimitError says that a limit on the process leaves no room for a region.
type LimitError struct {
	limit limit
	size  uint64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%v, and %dK are needed", e.limit, (e.size+1023)>>10)
}

// tightest returns the limit that leaves the least room, if there is any.
func tightest() (least limit, found bool) {
	for _, l := range limits(addresses | data) {
		if !found || l.room() < least.room() {
			least, found = l, true
		}
	}
	return least, found
}

// Room returns how much more the process may map, which is [math.MaxUint64] unless it has a limit.
func Room() uint64 {
	if l, ok := tightest(); ok {
		return l.room()
	}
	return math.MaxUint64
}

// Limit names the limit behind [Room] for a message, or returns "".
func Limit() string {
	if l, ok := tightest(); ok {
		return l.String()
	}
	return ""
}

// Share returns the size for a reservation whose real need is unknown: as much as is
// wanted, but under a limit only one part in so many of the [Room], and at least 4 MiB.
func Share(wanted, parts uint64) uint64 {
	return min(wanted, max(AlignDown(Room()/parts, HugePage), 2*HugePage))
}

// CheckAddresses returns a [*LimitError] if there is no room to map a file of this size.
func CheckAddresses(size uintptr) error { return check(size, addresses) }

func check(size uintptr, uses usage) error {
	for _, l := range limits(uses) {
		if uint64(size) > l.room() {
			return &LimitError{l, uint64(size)}
		}
	}
	return nil
}
